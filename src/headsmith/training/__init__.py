"""Fits, tunes and exports models. Runs on a bare GPU box: no KFP, DVC, MLflow or BentoML."""
