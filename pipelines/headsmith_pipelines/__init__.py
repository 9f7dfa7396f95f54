"""The Kubeflow pipelines, and the ways to run them."""
