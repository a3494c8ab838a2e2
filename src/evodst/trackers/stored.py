"""A tracker's settings and weights, checked as they come from a model file."""

from collections.abc import Mapping
from typing import Any, TypeVar

import msgspec
import numpy as np
from msgspec import Struct

from evodst.core.errors import ModelError
from evodst.numeric.arrays import Array, Params

_Settings = TypeVar("_Settings", bound=Struct)


def read_settings(settings: Mapping[str, Any], kind: type[_Settings]) -> _Settings:
    try:
        return msgspec.convert(settings, kind)
    except msgspec.ValidationError as error:
        raise ModelError(f"the tracker's settings are not valid: {error}") from None


def read_weights(tensors: Params, name: str, shape: tuple[int, ...]) -> Array:
    weights = tensors.get(name)
    if weights is None or weights.shape != shape or not np.isfinite(weights).all():
        raise ModelError(f"the tracker's weights are damaged: {name!r} should hold finite numbers in the shape {shape}")
    return weights.astype(float)
