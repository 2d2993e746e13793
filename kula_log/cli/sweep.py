EXAMPLES = ("kula sweep",)


def command() -> None:
    """Not built yet."""
    raise NotImplementedError
