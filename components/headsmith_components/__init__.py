"""One thin Kubeflow component per pipeline step."""
