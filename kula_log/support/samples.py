"""Where the bundled sample logs are."""

from pathlib import Path


def samples_folder() -> Path:
    """Return the samples inside the installed package, or those of a checkout."""
    package = Path(__file__).parent.parent
    bundled = package / "sample_logs"
    return bundled if bundled.is_dir() else package.parent / "sample_logs"
