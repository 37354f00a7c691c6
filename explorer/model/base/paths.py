"""Where the program finds its own files, and where it keeps the user's."""

import os
from pathlib import Path

import platformdirs

_PACKAGE = Path(__file__).resolve().parents[2]
# A wheel carries the resources inside the package; a checkout has them beside it.
RESOURCES = (_PACKAGE if (_PACKAGE / "resources").is_dir() else _PACKAGE.parent) / "resources"


def user_folder() -> Path:
    """Return the folder that holds the default project, the preferences and the log."""
    return Path(
        os.environ.get("WORDSCOPE_HOME") or platformdirs.user_data_dir("Wordscope", appauthor=False)
    )


def cache_folder() -> Path:
    return platformdirs.user_cache_path("Wordscope", appauthor=False)


def bundle_folder() -> Path | None:
    """Return the top folder of a ready-made download, as its launcher names it, or else None."""
    named = os.environ.get("WORDSCOPE_BUNDLE")
    return Path(named) if named else None


def class_files() -> list[Path]:
    """Return the files that a teacher has put into a ready-made download's folder `class`."""
    bundle = bundle_folder()
    return sorted((bundle / "class").glob("[!.]*")) if bundle else []
