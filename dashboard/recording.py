"""The recording screen's routes within the dashboard."""

from pathlib import Path
from typing import Final
from urllib.parse import urlencode

from starlette.routing import Mount

from dashboard import page_state
from engine.game import Game
from kula_log.recording.screen.access import Keys
from kula_log.recording.screen.app import LogsInFolder, screen_app

_KEYS: Final = Keys("record", "watch")  # no secrets, since the dashboard's own key guards these
ADDRESS: Final = f"/table/{_KEYS.record}/"


def folder() -> Path:
    """Return the one folder that is recorded into."""
    return page_state.folder() or Path.cwd()


def routes() -> Mount:
    logs = _OpenedLogs(folder(), deep=page_state.folder() is not None)
    return Mount("/table", screen_app(logs, _KEYS))


class _OpenedLogs(LogsInFolder):
    def study_address(self, path: Path, game: Game) -> str | None:
        library = page_state.library()
        if library.path is None or not path.is_relative_to(library.path):
            return None
        library.archive(now=True)
        return f"/postmortem?{urlencode({'game': game.id})}"
