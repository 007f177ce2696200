"""Where the app's own files are."""

from pathlib import Path

_PACKAGE = Path(__file__).parents[1]
# A wheel carries app.py, pages/ and data/ inside the package; a clone has them beside it.
APP_FOLDER = _PACKAGE / "_app" if (_PACKAGE / "_app").is_dir() else _PACKAGE.parent
