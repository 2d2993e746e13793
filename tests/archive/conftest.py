import pytest

from kula_log.archive import Archive
from kula_log.support.files import samples_folder


@pytest.fixture
def logs(tmp_path):
    folder = tmp_path.resolve() / "logs"
    folder.mkdir()
    return folder


@pytest.fixture
def archive(tmp_path):
    """The archive that the `kula` fixture uses by default."""
    return Archive(tmp_path / "kula.duckdb")


@pytest.fixture(scope="session")
def samples(tmp_path_factory):
    archive = Archive(tmp_path_factory.mktemp("samples") / "samples.duckdb")
    archive.index(sorted(samples_folder().glob("*.kula")))
    return archive
