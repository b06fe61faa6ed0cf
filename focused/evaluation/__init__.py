"""Comparing and checking strategies without a network."""

from focused.evaluation.check import check_strategy

__all__ = ["check_strategy"]
