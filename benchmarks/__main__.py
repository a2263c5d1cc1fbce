"""Prints a Markdown table: `python -m benchmarks [PART ...]`."""

import argparse

from benchmarks import (
    alphabet,
    ceiling,
    checking,
    command_line,
    estimator,
    hall,
    library,
    mnist,
    pages,
    tables,
    training,
)
from benchmarks.timing import Row

PARTS = {
    "training": training.rows,
    "library": library.rows,
    "alphabet": alphabet.rows,
    "estimator": estimator.rows,
    "checking": checking.rows,
    "tables": tables.rows,
    "command-line": command_line.rows,
    "mnist": mnist.rows,
    "pages": pages.rows,
    "hall": hall.rows,
    "ceiling": ceiling.rows,
    "memory": hall.memory_rows,
}


def _time(seconds: float) -> str:
    return f"{seconds:.1f} s" if seconds >= 1 else f"{seconds * 1000:.3g} ms" if seconds else ""


def _line(row: Row) -> str:
    ratio = f"{row.peer_seconds / row.seconds:.3g}x" if row.peer_seconds else ""
    cells = (
        row.feature,
        row.interface,
        row.input,
        _time(row.seconds),
        row.peer,
        _time(row.peer_seconds),
        ratio,
        row.remark,
    )
    return f"| {' | '.join(cells)} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "parts", nargs="*", metavar="PART", help=f"{', '.join(PARTS)} (default: all)"
    )
    chosen = parser.parse_args().parts or list(PARTS)
    if unknown := set(chosen) - set(PARTS):
        parser.error(f"there is no part {', '.join(unknown)}")
    print("| Feature | Interface | Input | Time | Peer | Its time | Faster by | Remarks |")
    print("| --- " * 8 + "|")
    for part in chosen:
        for row in PARTS[part]():
            print(_line(row), flush=True)


if __name__ == "__main__":
    main()
