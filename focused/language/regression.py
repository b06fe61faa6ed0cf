"""Ridge regression on sparse rows. Importing scikit-learn's would cost more than all the fits of a small crawl."""

import numpy as np
from scipy.sparse import csr_array

from focused.records.terms import Floats

_STEPS, _TOLERANCE = 40, 1e-4


def ridge(rows: csr_array, targets: Floats, penalty: float) -> Floats:
    """Conjugate gradients on the dual problem, which has one unknown for each row."""
    columns = rows.T
    dual, residual = np.zeros(len(targets)), targets.astype(np.float64)
    direction, error = residual.copy(), residual @ residual
    enough = error * _TOLERANCE
    for _ in range(_STEPS):
        if error <= enough:
            break
        image = rows @ (columns @ direction.astype(rows.dtype)) + penalty * direction
        step = error / (direction @ image)
        dual += step * direction
        residual -= step * image
        error, before = residual @ residual, error
        direction = residual + error / before * direction
    return np.asarray(columns @ dual, np.float64)
