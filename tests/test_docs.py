"""The README and the docs are run: their commands, programs, logs and SQL."""

import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import kula_log
from docs.reference.pages import FOLDER, pages
from kula_log.archive import temporary_archive

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", ROOT / "sample_logs/README.md", *sorted(ROOT.glob("docs/**/*.md"))]
FENCE = re.compile(r"^ *```(\w*)\n(.*?)^ *```", re.MULTILINE | re.DOTALL)
SERVERS = ("kula dashboard", "kula table")
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))


def blocks(page, *languages):
    found = FENCE.findall(page.read_text(encoding="utf-8"))
    return [(language, text) for language, text in found if language in languages]


@each_page
def test_examples_run(page, kula, tmp_path):
    """A page's blocks run in order, in a folder that holds the samples."""
    shutil.copytree(ROOT / "sample_logs", tmp_path / "sample_logs")
    program = ""
    for language, text in blocks(page, "sh", "python", "kula", "jsonl", "toml"):
        if language == "sh":
            for line in text.replace("\\\n", " ").splitlines():
                if line.startswith("kula ") and not line.startswith(SERVERS):
                    done = kula(*shlex.split(line, comments=True)[1:])
                    assert done.returncode == 0, f"{line}\n{done.stdout}\n{done.stderr}"
        elif language == "python":
            program += text
        elif language == "toml":
            name = re.match(r"# (\S+\.toml)\n", text)
            (path := tmp_path / (name[1] if name else "rules.toml")).write_text(text, "utf-8")
            kula_log.load_rules(path)
        else:
            for game in kula_log.parse(text, f"example.{language}"):
                result = kula_log.replay(game)
                assert result.status != "broken", result.problems
            if name := re.match(r"# (\S+\.kula)\n", text):
                (tmp_path / name[1]).write_text(text, encoding="utf-8")
    if program:
        (tmp_path / "example.py").write_text(program, encoding="utf-8")
        subprocess.run([sys.executable, "example.py"], cwd=tmp_path, check=True, timeout=300)


def test_sql_runs_on_the_samples():
    queries = [text for page in PAGES for _, text in blocks(page, "sql")]
    assert queries
    with temporary_archive([ROOT / "sample_logs"]) as archive:
        for query in queries:
            assert archive.sql(query).columns, query


@each_page
def test_links_lead_somewhere(page):
    prose = FENCE.sub("", page.read_text(encoding="utf-8"))
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)(?:#([^)]*))?\)", prose):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", linked.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in {re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings}


def test_reference_is_current():
    stale = [name for name, text in pages().items() if (FOLDER / name).read_text("utf-8") != text]
    assert not stale, "Run `make docs`."


def test_every_public_name_is_documented():
    page = (ROOT / "docs/python.md").read_text(encoding="utf-8")
    assert [name for name in kula_log.__all__ if f"`{name}" not in page] == []
