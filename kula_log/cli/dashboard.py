EXAMPLES = ("kula dashboard",)


def command() -> None:
    """Not built yet."""
    raise NotImplementedError
