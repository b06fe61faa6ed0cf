"""What earlier crawls of other topics taught: how to weigh the evidence. It knows no word and no site."""

from functools import cache

import numpy as np

from focused.records.shipped import load_arrays
from focused.records.terms import Floats


class Prior:
    """A network with one hidden layer. models/links/train.py fits it."""

    def __init__(self, arrays: dict[str, Floats]) -> None:
        self.arrays = arrays
        self.usual = arrays["mean"]  # the inputs of an ordinary link

    def predict(self, inputs: Floats) -> tuple[Floats, Floats]:
        """The log odds that each URL is a page to keep, and the new relevant pages that it will reveal."""
        weights = self.arrays
        # It has learned nothing about values beyond those that it saw.
        scaled = (inputs.clip(weights["low"], weights["high"]) - weights["mean"]) / weights["scale"]
        hidden = (scaled @ weights["first"] + weights["first_bias"]).clip(min=0)
        odds, leads = (hidden @ weights["second"] + scaled @ weights["direct"] + weights["bias"]).clip(-20, 20).T
        return odds, np.exp(leads)

    def pages_left(self, prospects: Floats) -> float:
        """The sure pages of `Learning.prospects`, and a power law of the rest: links overlap in what they lead to."""
        return float(prospects[0] + max(np.expm1(np.log1p(prospects[1:]) @ self.arrays["left"]), 0))


@cache
def shipped_prior() -> Prior:
    return Prior(load_arrays("links"))
