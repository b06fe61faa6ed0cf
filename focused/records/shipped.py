"""The arrays of a model that ships with the package."""

from importlib.resources import files
from typing import Any

import numpy as np
from numpy.typing import NDArray


def load_arrays(model: str) -> dict[str, NDArray[Any]]:
    with files("focused.models").joinpath(model, "weights.npz").open("rb") as file, np.load(file) as arrays:
        return dict(arrays)
