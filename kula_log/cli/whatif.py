EXAMPLES = ("kula whatif",)


def command() -> None:
    """Not built yet."""
    raise NotImplementedError
