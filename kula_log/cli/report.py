EXAMPLES = ("kula report",)


def command() -> None:
    """Not built yet."""
    raise NotImplementedError
