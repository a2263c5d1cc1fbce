"""A property that is worked out once for each object."""

from collections.abc import Callable
from typing import Any, Generic, TypeVar

T = TypeVar("T")


class cached_property(Generic[T]):
    """Python 3.11's own has one lock for all objects, so one visitor would wait for another."""

    def __init__(self, method: Callable[[Any], T]) -> None:
        self.method, self.__doc__ = method, method.__doc__

    def __get__(self, owner: Any, kind: object = None) -> T:
        if owner is None:
            return self  # type: ignore[return-value]
        value = vars(owner)[self.method.__name__] = self.method(owner)
        return value
