"""A program that renders one chat template in Jinja's sandbox. It reads and prints JSON.

The sandbox keeps a template away from files and from Python, but not from looping or growing for
ever. So this is a process of its own, which imports nothing of Wordscope and starts quickly. The
filters, functions and options are those that the transformers library gives its templates.
"""

import faulthandler
import json
import sys
from contextlib import suppress
from datetime import datetime
from typing import Any, NoReturn


def _raise_exception(message: str) -> NoReturn:
    raise ValueError(message)


def _tojson(value: Any, ensure_ascii: bool = False, indent: Any = None, **options: Any) -> str:
    return json.dumps(value, ensure_ascii=ensure_ascii, indent=indent, **options)


def _environment() -> Any:
    from jinja2.ext import Extension, loopcontrols
    from jinja2.sandbox import ImmutableSandboxedEnvironment

    class Generation(Extension):
        """The tag that marks the assistant's words for a training. It changes no text."""

        tags = {"generation"}  # noqa: RUF012

        def parse(self, parser: Any) -> Any:
            next(parser.stream)
            return parser.parse_statements(("name:endgeneration",), drop_needle=True)

    environment = ImmutableSandboxedEnvironment(
        trim_blocks=True, lstrip_blocks=True, extensions=[Generation, loopcontrols]
    )
    environment.filters["tojson"] = _tojson
    environment.globals["raise_exception"] = _raise_exception
    environment.globals["strftime_now"] = datetime.now().strftime
    return environment


def _answer(request: dict[str, Any]) -> dict[str, Any]:
    """Return the "text", or else the "limit" that was passed or the template's "error"."""
    environment = _environment()
    if sys.platform == "linux":  # elsewhere there is only the parent's watch on the memory
        import resource

        with suppress(ValueError, OSError):  # a lower limit is in force
            resource.setrlimit(resource.RLIMIT_AS, (4 * request["bytes"],) * 2)
    # This timer needs no GIL, so it also ends a single long operation, such as a huge power.
    faulthandler.dump_traceback_later(request["seconds"], exit=True, file=sys.stdout)
    text = ""
    try:
        for part in environment.from_string(request["template"]).generate(request["variables"]):
            text += part
            if len(text) > request["characters"]:
                return {"limit": "size"}
    except (MemoryError, OverflowError):
        return {"limit": "size"}
    except RecursionError:
        return {"limit": "depth"}
    except Exception as error:  # a template can cause any
        return {"error": str(error)[:200] or type(error).__name__}
    finally:
        faulthandler.cancel_dump_traceback_later()
    return {"text": text}


if __name__ == "__main__":
    print(json.dumps(_answer(json.load(sys.stdin.buffer))))
