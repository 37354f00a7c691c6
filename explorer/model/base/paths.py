"""Where the program finds its own files, and where it keeps the user's."""

import os
from pathlib import Path

import platformdirs

_PACKAGE = Path(__file__).resolve().parents[2]
# A wheel carries the resources inside the package; a checkout has them beside it.
RESOURCES = (_PACKAGE if (_PACKAGE / "resources").is_dir() else _PACKAGE.parent) / "resources"


def user_folder() -> Path:
    """The home of the default project, the preferences and the log."""
    return Path(
        os.environ.get("WORDSCOPE_HOME") or platformdirs.user_data_dir("Wordscope", appauthor=False)
    )


def cache_folder() -> Path:
    return platformdirs.user_cache_path("Wordscope", appauthor=False)


def bundle_folder() -> Path | None:
    """The top of a ready-made download, as its launcher names it."""
    named = os.environ.get("WORDSCOPE_BUNDLE")
    return Path(named) if named else None


def class_files() -> list[Path]:
    """What a teacher has put into that download."""
    bundle = bundle_folder()
    return sorted((bundle / "class").glob("[!.]*")) if bundle else []
