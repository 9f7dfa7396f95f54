"""Tervonen et al. 2021, on predicting headline effectiveness. Start at `study.py`."""
