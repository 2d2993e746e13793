EXAMPLES = ("kula rules",)


def command() -> None:
    """Not built yet."""
    raise NotImplementedError
