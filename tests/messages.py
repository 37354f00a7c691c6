"""The strings that the source marks for translation. Run it to list those that lack one."""

import ast
from pathlib import Path

import polib

from explorer.model.base.language import CATALOGUE


def marked():
    found = {}
    for path in sorted((Path(__file__).parents[1] / "explorer").rglob("*.py")):
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.Call) and getattr(node.func, "id", "") in (
                "_",
                "N_",
                "ngettext",
            ):
                found |= {each.value: path for each in node.args if isinstance(each, ast.Constant)}
    return list(found)


def translated():
    return {each.msgid: each.msgstr for each in polib.pofile(str(CATALOGUE)) if each.msgstr}


if __name__ == "__main__":
    known = translated()
    for message in marked():
        if message not in known:
            print(polib.POEntry(msgid=message))
