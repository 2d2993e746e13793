"""Use an installed kula-log from an empty folder: replay, index, SQL, a report, the dashboard."""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from playwright.sync_api import expect

from benchmarks.driving import chromium


def main(programs: Path, folder: Path) -> None:
    def run(program: str, *arguments: str) -> str:
        return subprocess.check_output([programs / program, *arguments], cwd=folder, text=True)

    where = "from kula_log.support.files import samples_folder; print(samples_folder())"
    samples = Path(run("python", "-c", where).strip())
    assert samples.is_relative_to(programs.parent), f"{samples} is not in the installed package"

    log = str(samples / "first-steps.kula")
    assert json.loads(run("kula", "replay", log, "--json"))["winners"] == ["Ana"]
    run("kula", "index", log)
    winners = run("kula", "sql", "SELECT player FROM players WHERE won", "--format", "json")
    assert json.loads(winners) == [{"player": "Ana"}]
    assert run("kula", "ask")
    run("kula", "report", log, "-o", "report.html")
    assert "<svg" in (folder / "report.html").read_text()

    command = [programs / "kula", "dashboard", "--no-browser", "--port", "0"]
    env = os.environ | {"KULA_STATE_DIR": str(folder)}
    with subprocess.Popen(command, cwd=folder, env=env, stdout=subprocess.PIPE) as server:
        try:
            said = server.stdout.readline().decode() or sys.exit("The dashboard did not start.")
            see_the_replay(said.split()[-1])
        finally:
            server.terminate()
    print(f"The install in {programs.parent} works.")


def see_the_replay(address: str) -> None:
    with chromium() as browser:
        page = browser.new_page()
        page.goto(address)
        page.get_by_role("button", name="Flows").click(timeout=120_000)
        expect(page.locator(".vp-side .row").first).to_be_visible(timeout=120_000)
        expect(page.get_by_test_id("stException")).to_have_count(0)


if __name__ == "__main__":
    os.environ.pop("PYTHONPATH", None)  # it leads to the checkout, which the install must not see
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(sys.argv[1]), Path(scratch))
