"""Checking that what was read from JSON has the types that the program counts on."""

from typing import Any


def require_shape(value: Any, shape: Any) -> None:
    """Raise TypeError unless `value` has this shape. `understood` reports that as damage.

    A shape is a type; a frozenset of choices; `[shape]`, for a list of any length; a tuple of
    shapes, for a list of that length; or a dict, with a shape for each key that may occur, and
    under `str` one for any other.
    """
    if isinstance(shape, dict):
        require_shape(value, dict)
        for key, item in value.items():
            require_shape(item, shape.get(key, shape.get(str, object)))
    elif isinstance(shape, list | tuple):
        require_shape(value, list)
        shapes = shape * len(value) if isinstance(shape, list) else shape
        if len(shapes) != len(value):
            raise TypeError(f"not {len(shapes)} values")
        for item, its_shape in zip(value, shapes, strict=True):
            require_shape(item, its_shape)
    elif isinstance(shape, frozenset):
        if value not in shape:
            raise TypeError(f"{value!r} is no choice")
    elif not isinstance(value, shape):
        raise TypeError(f"{type(value).__name__} in place of {shape}")
