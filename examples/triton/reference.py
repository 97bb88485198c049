"""What the kernels should give, in NumPy's doubles."""

from typing import Any

import numpy as np
import numpy.typing as npt

Array = npt.NDArray[Any]


def softmax(x: Array) -> Array:
    weights: Array = np.exp(x.astype("f8") - x.max(-1, keepdims=True))
    weights /= weights.sum(-1, keepdims=True)
    return weights


def attention(q: Array, k: Array, v: Array, scale: float) -> Array:
    scores = q.astype("f8") @ k.astype("f8").swapaxes(1, 2) * scale
    out: Array = softmax(np.where(np.tri(q.shape[1]), scores, -np.inf)) @ v
    return out
