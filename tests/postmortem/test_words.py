import pytest
from hypothesis import given

import kula_log
from kula_log.archive import temporary_archive
from kula_log.render.document import EVENT, Columns, Highlights, Notice, Table
from kula_log.reports.postmortem import comparison, story
from kula_log.reports.postmortem.comparison import like_games
from kula_log.reports.postmortem.page import sections
from tests.strategies import played_games

HEADER = "players Ana, Ben, Cy\nrules advanced, opening_passes 0\n"


def notices(result):
    return [(b.tone, b.text) for b in sections(result, "")[0].blocks if isinstance(b, Notice)]


@pytest.mark.parametrize(
    ("totals", "said"),
    [
        (  # 60 against 50
            "Ana +20 vp +20 prestige, Ben +25 vp +19 prestige",
            "10 behind, with 5 VP more but a multiplier of 2: prestige decided it.",
        ),
        (  # 40 against 30
            "Ana +20 vp +10 prestige, Ben +10 vp +20 prestige",
            "Ben came second, 10 behind: a multiplier of 3 did not make up for 10 VP less.",
        ),
        (
            "Ana +20 vp +11 prestige, Ben +20 vp +10 prestige",
            "Ben had the same score, and lost the tie on prestige.",
        ),
        (
            "Ana +20 vp +10 prestige, Ben +20 vp +10 prestige",
            "Ana and Ben finished level on score and on prestige, each with 20 VP",
        ),
        (
            "Ana +20 vp +2 prestige, Ben +1 prestige, Cy +21 vp",
            "Cy had the best score, 21 against 20, but was eliminated for having the least",
        ),
        ("Ana -2 vp, Ben -5 vp, Cy -6 vp", "Ben came second, 3 behind, with the same multiplier"),
    ],
)
def test_why_the_winner_won(play, totals, said):
    assert said in story.how_it_was_won(play(f"{HEADER}adjust {totals}\nrot\nend"))


def test_when_the_lead_settled(play):
    lines = "adjust Ben +9 vp\nrot\nadjust Ana +2 vp\nrot\nadjust Ana +8 vp\nrot\nrot\nend"
    assert story.answers(play(HEADER + lines))["When the lead settled"] == (
        "In turn 3 of 4: Ana never ended a turn behind again. At a turn's end, Ana was at most 9"
        " behind the leader in projected score. From one turn to the next, the lead changed hands"
        " once."
    )


def test_a_winner_who_trails_within_the_last_turn_is_seen_to_regain_the_lead(play):
    lines = "adjust Ana +5 vp\nrot\nadjust Ben +6 vp\nadjust Ana +2 vp\nrot\nend"
    said = story.answers(play(HEADER + lines))["When the lead settled"]
    assert "But Ben was ahead during the last turn, until event 4." in said


@pytest.mark.parametrize(
    ("bonus", "said"),
    [
        (9, "In the last turn: Ben was still behind at the end of turn 1 of 2."),
        (1, "Ana was never behind at the end of a turn, from turn 1 to turn 2."),
    ],
)
def test_points_booked_after_the_last_rot_are_no_turn_of_their_own(play, bonus, said):
    result = play(f"{HEADER}adjust Ana +3 vp\nrot\nrot\nadjust Ben +{bonus} vp\nend")
    assert story.answers(result)["When the lead settled"].startswith(said)


def test_an_unfinished_game_names_no_winner_but_says_who_fed_whom(play):
    result = play(
        "Ana delivers to Tonga\nAna gives Ben bought large shell\nBen returns bought small fish"
    )
    answers = story.answers(result)
    assert list(answers) == ["Who fed whom"]
    assert story.how_it_was_won(result).startswith("If the game ended here, Ben would win, with 5")
    assert answers["Who fed whom"] == (
        "Only the gifts that were recorded can be counted."  # the log begins in turn 3
        " The largest flow was 5 VP from Ana to Ben, who gave 1 back."
    )


def test_a_rule_sets_own_clauses_are_not_taken_for_gifts(play):
    result = play(
        f"{HEADER}clause tax: on gift, to recipient, vp -5\nclause tip: on gift, to giver, vp 9\n"
        "Ben explores Fiji > Tonga\nAna delivers to Tonga\nAna gives Ben bought small fish\nend"
    )
    answers = story.answers(result)
    assert "Ana gained 9 VP from tip." in answers["The winner's VP"]
    assert answers["Who fed whom"] == "Nobody gained VP from the gifts."
    assert "exchange" in [section.anchor for section in sections(result, "")]


def test_a_failed_check_comes_before_the_story(play):
    failed, trust = notices(play("adjust Ana +2 vp\ncheck Ana 3 vp\ncheck Ben 0 vp"))
    assert failed[0] == "warning"
    assert "Ana on 3 vp where the log gives 2" in failed[1]
    assert "1 of the 2 checks failed" in trust[1]


def test_a_check_of_untracked_fish_vouches_for_nothing(play):
    assert notices(play("check Ana 0 vp"))[0][0] == "success"
    assert notices(play("check Ana 3 fish"))[0][0] == "info"


@given(played_games(holes=True))
def test_any_game_is_told_with_whole_tables_and_links_to_its_own_events(game):
    result = kula_log.replay(game)
    blocks = [block for section in sections(result, "", notes=True) for block in section.blocks]
    tables = [block for block in blocks if isinstance(block, Table)]
    assert len({table.name for table in tables}) == len(tables)
    beside = [each for block in blocks if isinstance(block, Columns) for each in block.blocks]
    seqs = [each.seq for block in beside if isinstance(block, Highlights) for each in block.items]
    for table in tables:
        rows = [dict(zip(table.headings, row, strict=True)) for row in table.rows]
        seqs += [row[EVENT] for row in rows if row.get(EVENT) is not None]
    assert all(1 <= seq <= len(result.events) for seq in seqs)


def game(turns, header=HEADER, end="end", name=""):
    text = f"title {name}{turns}\n{header}adjust Ana +4 vp, Ben +3 vp\n" + "rot\n" * turns + end
    return kula_log.parse(text)[0]


@pytest.fixture(scope="module")
def archive():
    """Like games of 2 to 7 turns, and games of 20 that each differ from them in one way."""
    unlike = [
        game(20, HEADER + "origin invented\n"),
        game(20, HEADER.replace("Cy", "Cy, Di")),
        game(20, HEADER.replace("advanced", "advanced, prestige_end 39")),
        game(20, HEADER + "resume turn 1\n"),
        game(20, end=""),
        game(20, end="end\nrot"),
    ]
    with temporary_archive([*map(game, range(2, 8)), *unlike], jobs=1) as archive:
        yield archive


def compared(game, archive):
    result = kula_log.replay(game)
    return comparison.answers(result, like_games(result, archive))["Against like games"]


def test_only_whole_finished_games_of_the_same_kind_are_like_it(archive):
    like = like_games(kula_log.replay(game(3)), archive)
    turns = like.measures["turns"]
    assert like.count == 5  # 2, 4, 5, 6 and 7 turns: it is not like itself
    assert (turns.value, turns.least, turns.most, turns.lower, turns.higher) == (3, 2, 7, 1, 4)
    # The mean is 4.8 and the variance 3.7, so the interval is 2.7764 * sqrt(3.7 / 5) each way.
    assert (turns.mean.low, turns.mean.high) == pytest.approx((2.412, 7.188), abs=1e-3)
    assert like.measures["margin"].mean.value == 1 / 4
    assert "first_gift_turn" not in like.measures


def test_what_stands_out_is_said_with_the_sample_size(archive):
    assert compared(game(9), archive).startswith(
        "It took 9 turns, against a mean of 4.5 in 6 like games. It was longer than in 6 of 6."
    )
    assert compared(game(4, name="Another "), archive).endswith("No measure stands out.")


def test_few_like_games_or_none_are_not_passed_off_as_the_usual(archive):
    assert compared(game(5, HEADER + "origin invented\n"), archive) == (
        "It took 5 turns, against 20 in the only like game. That is too few to say what is usual."
    )
    assert "nothing to compare with" in compared(game(5, HEADER.replace(", Cy", "")), archive)
    assert compared(game(5, end=""), archive).startswith("Not compared")


def course(name, leaders, header=HEADER):
    """A game in which each turn ends with the named player ahead."""
    turns = (f"adjust {who} +{2**turn} vp\nrot\n" for turn, who in enumerate(leaders.split(), 1))
    return kula_log.parse(f"title {name}\n{header}{''.join(turns)}end")[0]


def test_the_nearest_games_are_found_by_their_course_whatever_their_rules():
    seesaw, other_rules = "Ana Ben Ana Ben", HEADER.replace("advanced", "beginner")
    own = course("Own", seesaw)
    games = [
        course("Procession", "Ana " * 9),
        course("Seesaw", seesaw, other_rules),
        course("Late pass", "Ana Ana Ana Ben"),
        course("Invented seesaw", seesaw, HEADER + "origin invented\n"),
        kula_log.branch(kula_log.replay(own), 3, keep=True, insert=True),
        game(4, end=""),
        own,
    ]
    with temporary_archive(games, jobs=1) as archive:
        result = kula_log.replay(own)
        (table,) = comparison.nearest(result, like_games(result, archive))
        holed = kula_log.replay(course("Holed", seesaw, HEADER + "resume turn 1\n"))
        like = like_games(holed, archive)
    titles = ["This game", "Seesaw", "Late pass", "Procession", "Invented seesaw"]
    assert [row[0] for row in table.rows] == titles
    # Ben has 4 + 16 VP and Ana 2 + 8, and he leads for good from the last turn.
    assert table.rows[0][1:5] == table.rows[1][1:5] == ("4", "3", "100%", "50%")
    assert table.rows[1][-1] == games[1].id
    assert (like.count, {game.name for game in like.nearest[:2]}) == (0, {"Own", "Seesaw"})
