EXAMPLES = ("kula sql",)


def command() -> None:
    """Not built yet."""
    raise NotImplementedError
