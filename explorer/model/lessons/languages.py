"""A lesson's values by language, such as `{ en = "cat", zh = "猫" }`. zh is both scripts."""

from collections.abc import Mapping
from typing import Any

from explorer.model.base.language import LANGUAGES, in_traditional, language


def is_by_language(value: Any) -> bool:
    return isinstance(value, Mapping) and bool(value) and set(value) <= {*LANGUAGES, "zh"}


def localised(value: Any, code: str, converts: bool = True) -> Any:
    """Return a value, and any within it, in one language.

    Without `converts`, a zh value that stands in for Traditional Chinese is left as it is.
    """
    if is_by_language(value):
        key = _key_for(value, code)
        is_converted = converts and (key, code) == ("zh", "zh-Hant")
        value = _converted(value[key]) if is_converted else value[key]
    if isinstance(value, Mapping):
        return {key: localised(inner, code, converts) for key, inner in value.items()}
    return value


def by_language(versions: Mapping[str, Any]) -> Any:
    """Return the shortest value that gives each of these versions, which are by language code."""
    first, *others = versions.values()
    if all(other == first for other in others):
        return first
    if all(isinstance(v, dict) and v.keys() == first.keys() for v in versions.values()):
        return {key: by_language({c: v[key] for c, v in versions.items()}) for key in first}
    merged = dict(versions)
    if merged.get("zh-Hans") == merged.get("zh-Hant"):
        merged["zh"] = merged.pop("zh-Hans")
        del merged["zh-Hant"]
    return merged


def reworded(value: Any, new: Any) -> Any:
    """Return a value with another version for the interface's language, and its others intact."""
    code = language()
    if not is_by_language(value):
        return new
    if localised(value, code) == new:
        return value
    return {**value, "zh" if code == "zh-Hans" and code not in value else code: new}


def _key_for(value: Mapping[str, Any], code: str) -> str:
    wanted = (code, "en") if code == "en" else (code, "zh", "en")
    return next((key for key in wanted if key in value), next(iter(value)))


def _converted(value: Any) -> Any:
    if isinstance(value, list):
        return list(map(_converted, value))
    return in_traditional(value) if isinstance(value, str) else value
