"""A trained model as a few lines of Python and of MATLAB that need no library."""

from typing import Any

import numpy as np
from jinja2 import Environment, PackageLoader

from perceptron.experiment.result import Result
from perceptron.experiment.scaling import products

FILES = ("predict.py", "perceptron_predict.m")


def programs(result: Result) -> dict[str, bytes]:
    """By file name. None for a model that is not made of weighted sums."""
    if (weights := result.model.weights) is None:
        return {}
    templates = Environment(
        loader=PackageLoader("perceptron.report"), trim_blocks=True, keep_trailing_newline=True
    )
    templates.filters.update(python=repr, matlab=_matlab)
    fill, offset, spread = (each.tolist() for each in result.problem.learners_scaling[:3])
    data = result.problem.data
    values = {
        "features": list(data.features),
        "categories": [list(column.categories) for column in data.columns],
        "classes": list(result.classes),
        "fill": fill,
        "offset": offset,
        "spread": spread,
        "products": np.column_stack(products(len(fill), result.problem.expand)).tolist(),
        "hidden": None if weights.hidden is None else weights.hidden.tolist(),
        "outputs": weights.outputs.tolist(),
        "pairs": None if weights.pairs is None else weights.pairs.tolist(),
        "above": ">=" if weights.output_at_zero > 0 else ">",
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
