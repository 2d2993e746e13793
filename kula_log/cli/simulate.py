EXAMPLES = ("kula simulate",)


def command() -> None:
    """Not built yet."""
    raise NotImplementedError
