"""The logistic function, for parsers and trackers alike."""

from evodst.numeric.arrays import Array, Namespace


def sigmoid(xp: Namespace, x: Array) -> Array:
    """Eq. 18 of Yu et al., in a form that can't overflow."""
    return 0.5 + 0.5 * xp.tanh(x / 2)
