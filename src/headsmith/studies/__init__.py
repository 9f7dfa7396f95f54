"""The papers' experiments, repeated on a workspace's own data."""
