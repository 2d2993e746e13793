"""Writing values and names into SQL, where it cannot take parameters."""

from functools import cache

import duckdb


def literal(text: str) -> str:
    """Return a string constant, which is all that ATTACH, COPY and COMMENT take."""
    return "'" + text.replace("'", "''") + "'"


def identifier(name: str) -> str:
    """Return the name of a table or a column as it must be typed: in quotes, if it needs them."""
    if name.isidentifier() and name.lower() not in _keywords():
        return name
    return '"' + name.replace('"', '""') + '"'


@cache
def _keywords() -> frozenset[str]:
    with duckdb.connect() as db:
        reserved = db.execute(
            "SELECT keyword_name FROM duckdb_keywords() WHERE keyword_category <> 'unreserved'"
        )
        return frozenset(word for (word,) in reserved.fetchall())


def expression(value: object) -> str:
    """Return a whole number, or else text with its control codes spelt out, fit to be printed."""
    if type(value) is int:
        return str(value)
    text = literal(str(value).encode(errors="replace").decode())
    spelt = "".join(c if c.isprintable() else f"' || chr({ord(c)}) || '" for c in text)
    return text if text.isprintable() else f"({spelt})"
