"""The HTML, CSS and JavaScript in `ui/web`, which the dashboard and saved players share."""

import re
from functools import cache
from pathlib import Path
from typing import Any

WEB = Path(__file__).parents[1] / "ui" / "web"
_IMPORT = re.compile(r'^import [^;]* from "\./(\w+\.js)";\n', re.MULTILINE)


@cache
def text_of(name: str) -> str:
    return (WEB / name).read_text("utf-8")


@cache
def _script(name: str) -> str:
    """A component is given as one module, so a file's imports are written out in front of it."""

    def with_imports(file: str) -> list[str]:
        imports = _IMPORT.findall(text_of(file))
        return [*(each for other in imports for each in with_imports(other)), file]

    whole = "".join(_IMPORT.sub("", text_of(file)) for file in dict.fromkeys(with_imports(name)))
    return re.sub(r"^export (?!default)", "", whole, flags=re.MULTILINE)


def parts_of(name: str) -> dict[str, Any]:
    css = text_of("controls.css") + text_of(f"{name}.css")
    return {"html": text_of(f"{name}.html"), "css": css, "js": _script(f"{name}.js")}
