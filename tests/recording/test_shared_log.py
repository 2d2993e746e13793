"""What the screen's server does with a device's entries."""

import os
from itertools import count

import msgspec
import pytest

import kula_log as k
from kula_log.recording import locked_file
from kula_log.recording.screen.changes import Change, Entry
from kula_log.recording.screen.journal import VersionHistory
from kula_log.recording.screen.shared_log import SharedLog

HEADER = """# Friday
players Ana, Ben, Cy  # Cy came late
resume turn 3
Ana has route Fiji > Tonga
Ben has route Samoa > Tonga
"""
PLAY = """Ana delivers to Tonga  # slowly
Ana gives Ben bought large shell
Ben returns bought small fish
rot

turn 4  # after tea
Ben delivers to Tonga
Ben gives Ana stale large shell
"""
ROT = {"type": "rot"}
IDS = count()


@pytest.fixture
def log(tmp_path):
    path = tmp_path / "friday.kula"
    path.write_text(HEADER + PLAY)
    return path


@pytest.fixture
def shared(log):
    return SharedLog(log)


def entry(shared, do, device="phone", **change):
    view = shared.view("", 40)
    if offer := view.get("restore" if do == "dismiss" else do):
        change["of"] = offer["of"]
    fields = {"id": str(next(IDS)), "device": device, "change": {"do": do, **change}}
    return msgspec.convert(fields | {"base": view["base"]}, Entry)


def save(shared, do, **change):
    answer = shared.save(entry(shared, do, **change))
    assert "refusal" not in answer, answer
    return answer["notice"]


def preview(shared, do, **change):
    return shared.preview(msgspec.convert({"do": do, **change}, Change))


def edit(shared, at, removed=1, **change):
    expected = msgspec.to_builtins(shared.result().events[at])
    return {"at": at, "removed": removed, "expected": expected, **change}


def kinds(log):
    return [event.type for event in k.read(log).events]


def game(shared):
    return shared.view("", 40)["game"]


@pytest.mark.parametrize("stopped_in", ["the log's write", "the journal's", None])
def test_an_entry_is_saved_once_wherever_the_server_stops(shared, log, monkeypatch, stopped_in):
    def stop(*_, **__):
        raise KeyboardInterrupt

    sent = entry(shared, "add", events=[ROT])
    if stopped_in:
        broken = (k.Recorder, "append") if "log" in stopped_in else (VersionHistory, "finish")
        with monkeypatch.context() as patch:
            patch.setattr(*broken, stop)
            with pytest.raises(KeyboardInterrupt):
                shared.save(sent)
    for _ in range(2):
        assert SharedLog(log).save(sent) == {"notice": ""}
    assert kinds(log)[6:] == ["rot"]


def test_a_line_that_the_server_was_writing_does_not_count_if_it_is_cut_short(
    shared, log, monkeypatch
):
    sent = entry(shared, "add", line="Ana delivers to Tonga: +12 vp")
    with monkeypatch.context() as patch:
        patch.setattr(VersionHistory, "finish", lambda *_, **__: None)
        shared.save(sent)
    log.write_text(log.read_text().removesuffix("ga: +12 vp\n"))
    assert len(game(SharedLog(log))["history"]) == 6
    assert SharedLog(log).save(sent) == {"notice": ""}
    assert [event.path for event in k.read(log).events[6:]] == [("Tonga",)]


@pytest.mark.parametrize(
    ("came_in", "entered", "asks"),
    [
        ("rot", "Cy builds proa", True),
        ("gap", "Cy builds proa", True),
        ("Cy builds explorer", "Cy builds proa", True),
        ("Ben delivers to Samoa", "Ana returns bought small fish", True),
        ("Ana builds proa", "Cy builds proa", False),
        ("Ben delivers to Samoa", "Cy builds proa", False),
        ("note hm", "rot", False),
        ("rot", "note hm", False),
    ],
)
def test_an_entry_is_held_back_only_by_what_matters_to_it(shared, log, came_in, entered, asks):
    late = entry(shared, "add", line=entered)
    log.write_text(HEADER + PLAY + came_in + "\n")
    answer = SharedLog(log).save(late)
    assert answer.get("refusal", {}).get("cameIn") == ([came_in] if asks else None)
    assert len(kinds(log)) == (7 if asks else 8)


def test_save_anyway_holds_only_for_what_was_shown(shared, log):
    late = entry(shared, "add", "tablet", line="Cy builds proa")
    for line in ("rot", "Cy builds explorer"):
        save(shared, "add", line=line)
        refusal = shared.save(late)["refusal"]
        assert (refusal["cameIn"], refusal["mayInsist"]) == ([line], True)
        late = msgspec.structs.replace(late, base=refusal["base"], insist=True)
    shared.save(late)
    assert kinds(log)[6:] == ["rot", "build", "build"]


def test_ending_a_turn_in_which_nothing_was_played_asks_first(shared):
    save(shared, "add", events=[ROT])
    assert shared.save(entry(shared, "add", events=[ROT]))["refusal"]["mayInsist"]


def test_two_undos_of_one_screen_take_back_one_entry(shared, log):
    for each in [entry(shared, "undo", device) for device in ("phone", "tablet")]:
        answer = shared.save(each)
    assert "no longer the latest" in answer["refusal"]["message"]
    assert len(kinds(log)) == 5


def test_the_history_outlives_the_server_and_leaves_out_tidying(shared, log):
    before = k.read(log)
    save(shared, "edit", **edit(shared, 0))
    removed, queued = k.read(log), entry(shared, "undo")
    save(shared, "tidy")
    assert "Taken back: Remove: Ana delivers" in SharedLog(log).save(queued)["notice"]
    assert k.read(log) == before
    save(SharedLog(log), "redo")
    assert k.read(log) == removed


@pytest.mark.parametrize("with_journal", [False, True])
@pytest.mark.parametrize(
    "changes",
    [
        [("add", {"line": "rot"}), ("add", {"line": "Cy passes"})],
        [("undo", {})],
        [("rename", {"old": "Ben", "new": "Bo"})],
        [("setup", {"settings": {"large_price": "20"}})],
        [("begin", {"players": "Di, Eru"}), ("add", {"line": "note first"})],
    ],
)
def test_what_an_older_copy_lacks_can_be_put_back(shared, log, changes, with_journal):
    log.write_text(HEADER + PLAY + ("end\n" if changes[0][0] == "begin" else ""))
    game(shared)
    older = {path: path.read_bytes() for path in (log.parent.iterdir() if with_journal else [log])}
    for do, change in changes:
        shared.save(sent := entry(shared, do, **change))
    whole = list(k.read_games(log))
    for path, data in older.items():
        path.write_bytes(data)
    assert "taken it out" in shared.save(sent)["refusal"]["message"]
    save(SharedLog(log), "restore")
    assert list(k.read_games(log)) == whole
    assert shared.save(sent) == {"notice": ""}
    assert "restore" not in shared.view("", 40)


def test_a_deleted_log_is_offered_back_and_its_name_is_free(shared, log):
    save(shared, "add", line="Cy passes")
    log.unlink()
    assert shared.view("", 40)["restore"]["words"].endswith("Cy passes")
    save(shared, "dismiss")
    save(shared, "begin", players="Di, Eru")
    assert k.read(log).header.players == ("Di", "Eru")


@pytest.mark.parametrize(("last", "events"), [("+3 vp", 7), ("+3 secrets", 6)])
def test_looking_leaves_an_edited_last_line_alone(shared, log, last, events):
    save(shared, "add", line="Ana delivers to Tonga: +2 vp")
    log.write_text(edited := log.read_text().replace("+2 vp\n", last))
    assert "secrets" not in str(SharedLog(log).view("", 40, watching=True))
    view = shared.view("", 40)
    assert (len(view["game"]["history"]), "restore" in view) == (events, events == 6)
    assert log.read_text() == edited


def test_the_journal_is_one_for_every_spelling_and_as_private_as_the_log(shared, log, symlink):
    journal = log.with_name(".friday.kula.entries")
    journal.write_text('{"id":"1","device":"d","before":"a","after":"b","done":true}\n{"id')
    log.chmod(0o640)
    symlink(link := log.with_name("link.kula"), log)
    save(shared, "add", events=[ROT])
    by_link = SharedLog(link).view("", 40)
    assert (by_link["store"], by_link["undo"]["words"]) == (shared.view("", 40)["store"], "rot")
    assert os.name == "nt" or journal.stat().st_mode & 0o777 == 0o640


def test_undo_takes_back_an_enhanced_gift_whole_after_a_restart(shared, log):
    save(shared, "add", line="r ef")
    save(SharedLog(log), "undo")
    assert log.read_text() == HEADER + PLAY


def test_a_correction_says_what_it_does_to_later_lines(shared, log):
    change = edit(shared, 1, line="Ana gives Ben bought small shell")
    effects = preview(shared, "edit", **change)["effects"]
    assert 'Turn 4, "Ben gives Ana stale large shell" will be marked as a bent rule.' in effects
    assert effects[1].startswith("Ben: ")
    assert log.read_text() == HEADER + PLAY
    save(shared, "edit", **change)
    changed = PLAY.replace("bought large", "bought small").replace(
        "large shell", "large shell, stood"
    )
    assert log.read_text() == HEADER + changed
    save(shared, "undo")
    assert log.read_text() == HEADER + PLAY
    save(shared, "redo")
    assert log.read_text() == HEADER + changed


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1252"])
@pytest.mark.parametrize("like_windows", [False, True])
def test_comments_outlast_their_lines(shared, log, monkeypatch, encoding, like_windows):
    monkeypatch.setattr(locked_file, "_REPLACES_OPEN_FILES", not like_windows)
    log.write_text(HEADER + "# Zoë watched\n" + PLAY, encoding, newline="\r\n")
    save(shared, "edit", **edit(shared, 3))
    save(shared, "edit", **edit(shared, 0))
    rest = "# Zoë watched\n# slowly\n\n# after tea\nBen delivers to Tonga\n"
    expected = HEADER + rest + "Ben gives Ana stale large shell, stood\n"
    assert log.read_bytes().decode(encoding) == expected.replace("\n", "\r\n")


@pytest.mark.parametrize(
    ("line", "written"),
    [
        ("Cy delivers to Tonga", "Cy delivers to Tonga  # slowly\n"),
        ("note x", "note x\n# slowly\n"),
    ],
)
def test_a_comment_stays_on_its_line_unless_it_would_be_text_there(shared, log, line, written):
    save(shared, "edit", **edit(shared, 0, line=line))
    assert written in log.read_text()


@pytest.mark.parametrize("failing", ["replace_whole", "replace_end"])
def test_a_failed_write_leaves_the_old_file(shared, log, monkeypatch, failing):
    def full(*_):
        raise OSError(28, "No space left on device")

    sent = entry(shared, "edit", **edit(shared, 2))
    monkeypatch.setattr(locked_file, failing, full)
    answer = shared.save(sent)
    assert "No space left" in answer["refusal"]["message"]
    assert log.read_text() == HEADER + PLAY


def test_a_correction_of_an_event_that_has_moved_is_refused(shared):
    stale = edit(shared, 2)
    save(shared, "edit", **edit(shared, 0, 0, line="note first"))
    assert "changed or moved" in preview(shared, "edit", **stale)["refusal"]["message"]


@pytest.mark.parametrize("name", ["friday.kula", "friday.jsonl"])
def test_a_name_is_corrected_everywhere(log, name):
    path = log.with_name(name)
    if path != log:
        k.write(k.read(log), path)
    shared = SharedLog(path)
    assert "Two players" in preview(shared, "rename", old="Ben", new="ana")["refusal"]["message"]
    save(shared, "rename", old="Ben", new=" Māui  Jr ")
    assert k.read(path) == k.parse((HEADER + PLAY).replace("Ben", "Māui Jr"), "a.kula")[0]
    assert path != log or "# Cy came late" in log.read_text("utf-8")


def test_a_finished_game_is_reopened_and_a_shorter_track_is_played_past(shared, log):
    save(shared, "setup", settings={"prestige_end": "3"})
    assert "rules advanced, prestige_end 3\n" in log.read_text()
    assert "rot, stood\n" in log.read_text()
    for line in ("rot", "note close", "end"):
        save(shared, "add", line=line)
    assert game(shared)["verdict"]
    save(shared, "reopen")
    assert (game(shared)["verdict"], game(shared)["situation"]) == ([], "Turn 5")
    save(shared, "add", line="end")
    save(shared, "begin", players="Cy, Di")
    assert [each.header.rules.prestige_end for each in k.read_games(log)] == [3, 3]


def test_offers_show_a_designers_clause_and_what_a_gap_explains(shared, log):
    clause = 'clause big: on gift, to giver, when large, prestige 2, about "a grand gift"\n'
    log.write_text(HEADER + clause + "Ana delivers to Tonga\n")
    (to_ben,) = game(shared)["offers"]
    pays = {move["item"]: " / ".join(move["pays"]).split() for move in to_ben["moves"]}
    assert " ".join(pays["bought large shell"]) == (
        "Ana +5 prestige, -17 shells / Ben +5 VP / with a grand gift"
    )
    assert len(pays) == 4

    save(shared, "add", line="gap")
    save(shared, "add", line="Ana delivers to Tonga")
    groups = {(g["title"], g["doubtful"]): g["moves"] for g in game(shared)["offers"]}
    assert list(groups) == [
        ("Ana gives Ben", False),
        ("Ana gives Ben", True),
        ("Ana gives Cy", True),
    ]
    held = next(m for m in groups["Ana gives Cy", True] if m["item"] == "stale large fish")
    save(shared, "add", events=msgspec.to_builtins(held["events"]))
    assert "2 for a grand gift" in game(shared)["history"][0]["pegs"][0]
    assert not shared.result().problems


def test_a_group_keeps_its_map_and_islands_keep_their_places(shared, log):
    def places(of):
        return {each["name"]: (each["x"], each["y"]) for each in game(of)["map"]["islands"]}

    before = places(shared)
    save(shared, "add", line="Cy explores Fiji > Niue", places={"Niue": [340, 220]})
    assert places(SharedLog(log)) == before | {"Niue": (340, 220)}
    for name, players, islands in (("a.kula", "Di, Eru", 0), ("b.kula", "Cy, Flo", 4)):
        save(next_game := SharedLog(log.with_name(name)), "begin", players=players)
        assert len(places(next_game)) == islands


def test_a_new_game_takes_a_rule_file_but_reads_no_other_file(tmp_path):
    (games := tmp_path / "games").mkdir()
    (games / "house.toml").write_text('base = "beginner"\nlarge_price = 20\n')
    (tmp_path / "private.toml").write_text("small_price = 1\n")
    shared = SharedLog(games / "new.kula")
    assert shared.view("", 40)["ruleSets"] == ["advanced", "beginner", "house.toml"]
    for form in ({"rules": "../private.toml"}, {"upload": b'extends = "../private.toml"'}):
        assert "refusal" in preview(shared, "begin", players="Ana, Ben", **form)
    uploaded = preview(
        shared, "begin", players="Ana, Ben", upload="returns = false".encode("utf-16")
    )
    assert uploaded["rules"]["title"] == "advanced, returns false"
    form = {
        "rules": "house.toml",
        "settings": {"points.held": "2"},
        "more": "rules prestige_end 30",
    }
    save(shared, "begin", players="Ana, Ben", **form)
    rules = k.read(shared.path).header.rules
    assert rules.label == "beginner, large_price 20, prestige_end 30, points.held 2"
