"""Which spellings are one name, and the order of classes."""

import math
import unicodedata
from collections.abc import Iterable, Sequence

from perceptron.core.numbers import to_number


def folded(name: str, space: str = "", case: bool = False) -> str:
    """Without its spaces, its letter case, and the ways in which Unicode can write a letter."""
    return space.join(unicodedata.normalize("NFKC", name if case else name.casefold()).split())


def name_key(name: str) -> str | float:
    """What two spellings of one name share: 1, +1 and 1.0 agree, and so do "A b" and "a  B"."""
    try:
        number = to_number(name)
    except ValueError:
        number = math.nan
    return number if math.isfinite(number) else folded(name)


def find_name(name: str, names: Sequence[str]) -> int | None:
    """Where `name` stands: spelled exactly, or else in the one other spelling that fits."""
    if name in names:
        return names.index(name)
    key = name_key(name)
    matches = [i for i, other in enumerate(names) if name_key(other) == key]
    return matches[0] if len(matches) == 1 else None


def class_order(labels: Iterable[str]) -> tuple[str, ...]:
    """Sorted, numbers by value. Of 1/-1 or 1/0, 1 comes first, so that it is the +1 class."""
    keys = {label: name_key(label) for label in labels}
    ordered = sorted(keys, key=lambda label: (isinstance(keys[label], str), keys[label], label))
    return tuple(ordered[::-1] if set(keys.values()) in ({1, -1}, {1, 0}) else ordered)
