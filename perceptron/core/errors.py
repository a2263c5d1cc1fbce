"""The one error that users are meant to see."""


class InputError(ValueError):
    """Something the user gave cannot be used. The message names the cause, in one line."""

    def __init__(self, message: str, labels: tuple[str, ...] = ()) -> None:
        super().__init__(message)
        self.labels = labels  # where the question is which column is the label: the likeliest
        self.columns: tuple[str, ...] = ()  # of a table that was read that far


class BusyError(InputError):
    """The server cannot take this just now. The same input may do later."""


def quoted(value: object, limit: int = 60) -> str:
    """A user's value as it appears in a message: quoted, on one line, and short."""
    text = " ".join(str(value).split())
    return f'"{text[:limit]}…"' if len(text) > limit else f'"{text}"'


def listed(names: tuple[str, ...] | list[str], limit: int = 30) -> str:
    """Names as they appear in a message, cut off where there are many."""
    more = f" and {len(names) - limit} more" if len(names) > limit else ""
    return ", ".join(quoted(name)[1:-1] for name in names[:limit]) + more
