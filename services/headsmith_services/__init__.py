"""The HTTP service that every release carries."""
