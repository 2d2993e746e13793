EXAMPLES = ("kula record",)


def command() -> None:
    """Not built yet."""
    raise NotImplementedError
