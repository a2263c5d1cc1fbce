"""The results pack: everything about one experiment, as files."""

import io
import json
import zipfile
from pathlib import Path

import vl_convert

from perceptron.core.errors import InputError, listed, quoted
from perceptron.experiment.result import Result
from perceptron.report import tables
from perceptron.report.code import programs
from perceptron.report.document import charts_of, report
from perceptron.report.spreadsheet import to_csv


def pack(result: Result, link: str) -> dict[str, bytes]:
    """File names and their contents."""
    charts = charts_of(result)
    svgs = {name: vl_convert.vegalite_to_svg(chart.standalone()) for name, chart in charts.items()}
    sheets = {
        "epochs": result.epochs()
        and {**result.epochs(), "mistakes": tables.updates_by_epoch(result)},
        "pairs": tables.pairs(result),
        "weights": tables.weights(result),
        "hidden_weights": tables.hidden_weights(result),
        "confusion": tables.confusion(result.score, result.classes),
        "confusion_naive_bayes": tables.confusion(result.bayes_score, result.classes),
        "predictions": tables.predictions(result),
    }
    svg_files = {name: svg.encode() for name, svg in svgs.items()}
    return {
        "report.html": report(result, link, charts, svg_files),
        "result.json": json.dumps(result.to_dict(), indent=1, ensure_ascii=False).encode(),
        **{f"{name}.csv": to_csv(table) for name, table in sheets.items() if table},
        **{f"{name}.svg": svg for name, svg in svg_files.items()},
        **{f"{name}.png": vl_convert.svg_to_png(svg, scale=2) for name, svg in svgs.items()},
        **programs(result),
    }


def zipped(files: dict[str, bytes]) -> bytes:
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, file in files.items():
            archive.writestr(name, file)
    return content.getvalue()


def save(files: dict[str, bytes], folder: Path) -> None:
    """Writes nothing if any of the names is taken."""
    try:
        if taken := [name for name in files if (folder / name).exists()]:
            raise InputError(
                f"{quoted(folder)} already holds {listed(taken, 3)}. "
                "Choose another folder, or move them."
            )
        folder.mkdir(parents=True, exist_ok=True)
        for name, content in files.items():
            with (folder / name).open("xb") as file:
                file.write(content)
    except OSError as error:
        raise InputError(f"Cannot write to {quoted(folder)}: {error.strerror}.") from None
