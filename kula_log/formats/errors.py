"""The error that every reader raises."""

from engine.problems import KulaError


class UnreadableError(KulaError):
    """Text that cannot be read with certainty. The reader that catches it knows the line."""
