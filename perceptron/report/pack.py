"""The results pack: everything about one experiment, as files."""

import glob
import io
import json
import logging
import os
import shutil
import signal
import threading
import uuid
import zipfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from perceptron.core.errors import InputError, listed, quoted
from perceptron.experiment.result import Result
from perceptron.report import tables
from perceptron.report.catalogue import TABLES
from perceptron.report.code import programs
from perceptron.report.document import NO_CHARTS, charts_of, report
from perceptron.report.exporter import EXPORTER
from perceptron.report.spreadsheet import to_csv

_AS_THEY_ARE = (
    "pairs",
    "weights",
    "hidden_weights",
    "confusion",
    "confusion_naive_bayes",
    "predictions",
)


def pack(result: Result, link: str) -> dict[str, bytes]:
    """Paths and their contents. The report stands alone at the top."""
    charts = charts_of(result)
    drawn = EXPORTER.draw(chart.standalone() for chart in charts.values())
    if drawn is None:
        logging.getLogger(__name__).warning(NO_CHARTS)
    pictures = dict(zip(charts, drawn or (), strict=False))
    svgs = {name: svg for name, (svg, _) in pictures.items()}
    sheets = {
        "epochs": result.epochs()
        and {**result.epochs(), "mistakes": tables.updates_by_epoch(result)},
        **{name: TABLES[name](result) for name in _AS_THEY_ARE},
    }
    return {
        "report.html": report(result, link, charts, svgs),
        **{f"charts/{name}.svg": svg for name, svg in svgs.items()},
        **{f"charts/{name}.png": png for name, (_, png) in pictures.items()},
        **{f"tables/{name}.csv": to_csv(table) for name, table in sheets.items() if table},
        "model/result.json": json.dumps(result.to_dict(), indent=1, ensure_ascii=False).encode(),
        **{f"model/{name}": program for name, program in programs(result).items()},
    }


def zipped(files: dict[str, bytes]) -> bytes:
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, file in files.items():
            archive.writestr(name, file)
    return content.getvalue()


def save(files: dict[str, bytes], folder: Path) -> None:
    """Writes all the files or none, and none if any of the names is taken.

    They are written to a hidden draft first, so that a full disk or a kill cuts off only that.
    """
    try:
        is_new = not folder.exists()
        place, prefix = (folder.parent, f".{folder.name[:40]}") if is_new else (folder, "")
        prefix += ".unfinished-pack-"
        abandoned = list(place.glob(f"{glob.escape(prefix)}*"))
        present = [name for name in files if os.path.lexists(folder / name)]
        # A run that was killed while it moved its files in must not block the same run again.
        if taken := [n for n in present if not abandoned or (folder / n).read_bytes() != files[n]]:
            raise InputError(
                f"{quoted(folder)} already holds {listed(taken, 3)}. "
                "Choose another folder, or move them."
            )
        draft = place / f"{prefix}{uuid.uuid4().hex}"
        with _uninterrupted():
            try:
                for name, content in files.items():
                    (draft / name).parent.mkdir(parents=True, exist_ok=True)
                    (draft / name).write_bytes(content)
                if is_new:
                    draft.rename(folder)
                else:
                    _move_in([name for name in files if name not in present], draft, folder)
                for each in abandoned:
                    shutil.rmtree(each, ignore_errors=True)
            finally:
                shutil.rmtree(draft, ignore_errors=True)
    except OSError as error:
        raise InputError(f"Cannot write to {quoted(folder)}: {error.strerror}.") from None


def _move_in(names: list[str], draft: Path, folder: Path) -> None:
    """The first file, which is the one that people open, arrives last."""
    with ExitStack() as undo:
        for name in reversed(names):
            target = folder / name
            if not target.parent.exists():
                target.parent.mkdir()
                undo.callback(target.parent.rmdir)
            (draft / name).rename(target)
            undo.callback(target.unlink)
        undo.pop_all()


@contextmanager
def _uninterrupted() -> Iterator[None]:
    """Ctrl+C and a request to end take effect afterwards. Only the main thread can arrange that."""
    with ExitStack() as afterwards:
        later = afterwards.enter_context(ExitStack())
        if threading.current_thread() is threading.main_thread():
            for stop in (signal.SIGINT, signal.SIGTERM):
                usual = signal.signal(stop, lambda n, _: later.callback(signal.raise_signal, n))
                afterwards.callback(signal.signal, stop, usual)
        yield
