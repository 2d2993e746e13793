EXAMPLES = ("kula tournament",)


def command() -> None:
    """Not built yet."""
    raise NotImplementedError
