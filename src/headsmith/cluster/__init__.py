"""What Headsmith asks of Kubernetes: a lock round promotions, and the rollout of a release."""
