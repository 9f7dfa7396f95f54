"""Learn from your own readers which headlines get clicked and read."""

__version__ = "0.1.0"
