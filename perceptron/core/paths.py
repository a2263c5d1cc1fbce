"""Where the dashboard is. Its files are in the package once installed, beside it in a checkout."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parents[1]
APP_FOLDER = _PACKAGE / "_app" if (_PACKAGE / "_app").is_dir() else _PACKAGE.parent
DATA_FOLDER = APP_FOLDER / "data"
DEFAULT_PORT = 8501
LOCAL_SITE = f"http://localhost:{DEFAULT_PORT}/"
