"""The default strategy."""

from focused.strategies.learning.strategy import Learning

__all__ = ["Learning"]
