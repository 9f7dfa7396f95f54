"""The papers' experiments, repeated on a workspace's own data."""

from collections.abc import Callable
from pathlib import Path

from headsmith.tasks.labels import Labels

Build = Callable[[Labels, Path], Path]
"""Trains Headsmith's own model on these labels in this folder, and returns where the model is."""
