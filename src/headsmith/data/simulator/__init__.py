"""A simulated newsroom with known truth: articles, a click log, headline tests and posts."""

from headsmith.data.simulator.export import simulate
from headsmith.data.simulator.newsroom import Newsroom

__all__ = ["Newsroom", "simulate"]
