"""The screen's routes, and the logs that they can reach: one, or a folder's."""

import threading
from abc import ABC, abstractmethod
from collections.abc import Awaitable, Callable, Collection
from datetime import date
from itertools import islice
from pathlib import Path
from typing import Final, TypeVar, cast

import msgspec
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import FileResponse, HTMLResponse, RedirectResponse, Response
from starlette.routing import Route
from starlette.types import ASGIApp

from engine.game import Game
from engine.problems import KulaError
from kula_log.recording import log_folder
from kula_log.recording.screen.access import LOOPBACK, Guard, Keys
from kula_log.recording.screen.changes import Change, Entry
from kula_log.recording.screen.shared_log import SharedLog
from kula_log.recording.screen.view import Json

_MOST_OFFERED: Final = 20


class Logs(ABC):
    """`name` is the address's `log` parameter, or "" without one."""

    @abstractmethod
    def open(self, name: str) -> SharedLog: ...

    def choices(self, name: str) -> Json | None:
        """Return the logs to choose from, if one has yet to be chosen."""
        return None

    def study_address(self, path: Path, game: Game) -> str | None:
        """Return the address of a better post-mortem than the screen's own, if there is one."""
        return None


class OneLog(Logs):
    def __init__(self, path: Path) -> None:
        self._log = SharedLog(path)

    def open(self, name: str) -> SharedLog:
        return self._log


class LogsInFolder(Logs):
    """With `deep`, the logs in its subfolders are offered too."""

    def __init__(self, folder: Path, *, deep: bool) -> None:
        self._folder, self._deep = folder, deep
        self._opened: dict[Path, SharedLog] = {}
        self._lock = threading.Lock()

    def open(self, name: str) -> SharedLog:
        path = log_folder.log_in(self._folder, name)
        if not path.is_file():
            path = log_folder.new_log_in(self._folder, name)
        with self._lock:
            return self._opened.setdefault(path.resolve(), SharedLog(path))

    def choices(self, name: str) -> Json | None:
        if name:
            return None
        games = islice(log_folder.latest_games(self._folder, deep=self._deep), _MOST_OFFERED)
        return {
            "folder": str(self._folder),
            "freeName": log_folder.free_name(self._folder, date.today()),
            "logs": [
                {"name": path.relative_to(self._folder).as_posix(), "about": log_folder.about(game)}
                for path, game in games
            ],
        }


T = TypeVar("T")

MAX_REQUEST: Final = 512 << 10  # bytes; room for the largest rule file
_ROWS: Final = 40
_FILES: Final = {path.name: path for path in Path(__file__).with_name("static").iterdir()}
# Not left to the system's table, which on Windows may call a script plain text.
_MEDIA_TYPES: Final = {".html": "text/html", ".css": "text/css", ".js": "text/javascript"}


def screen_app(logs: Logs, keys: Keys, hosts: Collection[str] = LOOPBACK) -> ASGIApp:
    """Return the screen, which answers under /KEY/ and only at these hosts."""
    routes = [
        Route("/state", _state),
        Route("/preview", _preview, methods=["POST"]),
        Route("/save", _save, methods=["POST"]),
        Route("/postmortem", _postmortem),
        Route("/", _file),
        Route("/{name}", _file),
    ]
    handlers: dict[type[Exception], Callable[[Request, Exception], Awaitable[Response]]]
    handlers = {KulaError: _explain, ClientDisconnect: _explain}
    app = Starlette(routes=routes, exception_handlers=handlers, max_body_size=MAX_REQUEST)
    app.state.logs = logs
    return Guard(app, keys, hosts)


def _file(request: Request) -> Response:
    if (path := _FILES.get(request.path_params.get("name", "index.html"))) is None:
        raise HTTPException(404)
    return FileResponse(path, media_type=_MEDIA_TYPES.get(path.suffix))


def _state(request: Request) -> Response:
    view = _view(request, request.query_params.get("version", ""))
    return _json(view) if view else Response(status_code=204)


async def _preview(request: Request) -> Response:
    change = await _body(request, cast(type[Change], Change))
    return _json(
        await run_in_threadpool(lambda: _logs(request).open(_name(request)).preview(change))
    )


async def _save(request: Request) -> Response:
    entry = await _body(request, Entry)

    def save() -> Json:
        answer = _logs(request).open(_name(request)).save(entry)
        # The new state comes with the answer, which saves the screen a second trip.
        return answer if "refusal" in answer else answer | {"view": _view(request, "")}

    return _json(await run_in_threadpool(save))


def _postmortem(request: Request) -> Response:
    from kula_log.reports.postmortem.page import game_report

    log = _logs(request).open(_name(request))
    result = log.result()
    if address := _logs(request).study_address(log.path, result.game):
        return RedirectResponse(address)
    return HTMLResponse(game_report(result, "To compare it with other games, use kula report."))


def _view(request: Request, known: str) -> Json | None:
    logs, name = _logs(request), _name(request)
    if choices := logs.choices(name):
        return choices
    rows = request.query_params.get("rows", "")
    rows_shown = max(int(rows), 1) if rows.isdecimal() and len(rows) < 8 else _ROWS
    return logs.open(name).view(known, rows_shown, watching=request.scope["watching"])


async def _body(request: Request, kind: type[T]) -> T:
    if request.scope["watching"]:
        raise HTTPException(403, "This address is for watching only.")
    try:
        return msgspec.json.decode(await request.body(), type=kind)
    except (ValueError, RecursionError) as error:
        raise HTTPException(400, f"This cannot be saved: {error}") from None


async def _explain(request: Request, error: Exception) -> Response:
    # An error quotes the line at fault, which may be a note.
    for_watchers = "The log cannot be read just now. The recording screen says why."
    return _json({"fault": for_watchers if request.scope["watching"] else str(error)}, 409)


def _logs(request: Request) -> Logs:
    return cast(Logs, request.app.state.logs)


def _name(request: Request) -> str:
    return request.query_params.get("log", "")


def _json(content: Json, status: int = 200) -> Response:
    return Response(msgspec.json.encode(content), status, media_type="application/json")
