"""Writing values into SQL, where it cannot take parameters."""


def literal(text: str) -> str:
    """Return a string constant, which is all that ATTACH, COPY and COMMENT take."""
    return "'" + text.replace("'", "''") + "'"


def expression(value: object) -> str:
    """Return a whole number, or else text with its control codes spelt out, fit to be printed."""
    if type(value) is int:
        return str(value)
    text = literal(str(value).encode(errors="replace").decode())
    spelt = "".join(c if c.isprintable() else f"' || chr({ord(c)}) || '" for c in text)
    return text if text.isprintable() else f"({spelt})"
