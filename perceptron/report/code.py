"""A trained linear model as a few lines of Python and of MATLAB that need no library."""

from typing import Any

from jinja2 import Environment, PackageLoader

from perceptron.experiment.result import Result
from perceptron.learners.all_pairs import LinearModel

FILES = ("predict.py", "perceptron_predict.m")


def programs(result: Result) -> dict[str, bytes]:
    """By file name. None for a kernel, whose model is its training rows."""
    if not isinstance(result.model, LinearModel):
        return {}
    templates = Environment(
        loader=PackageLoader("perceptron.report"), trim_blocks=True, keep_trailing_newline=True
    )
    templates.filters.update(python=repr, matlab=_matlab)
    fill, offset, spread = result.problem.scaling.tolist()
    data = result.problem.data
    values = {
        "features": list(data.features),
        "categories": [list(column.categories) for column in data.columns],
        "classes": list(result.classes),
        "fill": fill,
        "offset": offset,
        "spread": spread,
        "pairs": list(zip(result.model.pairs.tolist(), result.model.weights.tolist(), strict=True)),
        "above": ">=" if result.settings.zero == "positive" else ">",
    }
    return {name: templates.get_template(f"{name}.j2").render(values).encode() for name in FILES}


def _matlab(value: Any) -> str:
    if isinstance(value, float):
        return repr(value)
    if isinstance(value, str):
        if value.isprintable():
            return "'" + value.replace("'", "''") + "'"
        # A line break would end the literal, so such text is spelled in bytes.
        return f"native2unicode(uint8({list(value.encode())}), 'UTF-8')"
    items = ", ".join(map(_matlab, value))
    return f"[{items}]" if value and isinstance(value[0], float) else f"{{{items}}}"
