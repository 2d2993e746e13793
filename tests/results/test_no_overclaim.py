"""Sentences that must say no more than the log shows."""

from msgspec import structs

import kula_log as k
from engine.selfplay.model import Model
from kula_log.archive.catalogue import overview
from kula_log.render.wording import outcome
from kula_log.reports.postmortem.page import breaches, game_report
from kula_log.reports.postmortem.story import how_it_was_won
from kula_log.reports.review.moments import closeness
from kula_log.reports.whatif_verdict import verdict
from kula_log.simulation.playing_on import Trial, run_trial
from kula_log.support.files import samples_folder

# Ana needs both of her gifts to reach the end at 4.
NEEDED = """
    rules advanced, prestige_end 4
    Ana delivers to Tonga: +30 vp
    Ana gives Ben bought small shell
    Ana gives Cy bought small shell
    rot
"""
CLAUSES = """players Ana, Ben
rules advanced, opening_passes 0
clause rich: on rot, when vp >= 2, ends turn, about getting rich
clause shy: on gift, when large, forbid true, about a large gift
clause tide: on rot, when turn > 5, prestige 1, about the late tide
Ana delivers to Tonga: +2 vp
rot
"""


def test_hindsight_names_no_winner_for_a_game_that_would_have_gone_on(play):
    said = closeness(k.review(play(NEEDED)))
    assert "needed every one to end when it did, so the log cannot tell who would have won" in said
    assert "none would" not in said


def test_a_clause_that_pays_nothing_is_not_called_dead():
    with k.temporary_archive(k.parse(CLAUSES, "a.kula")) as archive:
        labels = set(k.ask(archive, "clauses").frame()["label"])
    assert labels & {"getting rich", "a large gift", "the late tide"} == {"the late tide"}


def test_a_heading_casts_no_doubt_on_the_result():
    def report(text):
        return game_report(k.replay(k.parse(text, "a.kula")[0]), "")

    assert "may bear on" not in report(f"Tuesday at home\n{CLAUSES}")
    assert "1 hint that may bear on" in report(f"{CLAUSES}note Ben gets +3 vp")


def test_a_date_within_a_sheets_title_is_not_dropped_unsaid():
    def hints(title):
        (game,) = k.parse(f"{title}\nturn,Ana,Ben\n1,4|6,3|9\n2,20|16,38|19", "a.csv")
        return [hint.message for hint in k.replay(game).hints]

    assert "Date: " in hints("Playtest 10 March 2026")[0]
    assert hints("Playtest 10") == []


def test_stating_the_true_winner_changes_no_judgement():
    game = k.read(samples_folder() / "advanced-game.kula")
    plain = k.replay(game)
    stated = k.replay(k.Game(structs.replace(game.header, winners=(*plain.winners,)), game.events))
    assert k.review(stated).decisions == k.review(plain).decisions
    assert k.review(stated).mistakes
    trial = Trial(plain.end_of_turn(plain.turns - 1), range(3))
    played = (run_trial(each.game, [Model()], 1, trial) for each in (plain, stated))
    assert next(played) == next(played)


def test_playing_on_past_the_end_is_part_of_the_story(play):
    result = play("""
        rules advanced, prestige_end 4
        adjust Ana +4 prestige +9 vp, Ben +1 prestige
        rot, stood
        adjust Ben +4 prestige +20 vp
        Ana delivers to Tonga
        Ana gives Di bought small fish, stood
        rot
    """)
    assert outcome(result).endswith("The game ended in turn 4, past the Prestige Track's end at 4.")
    assert how_it_was_won(result).endswith(
        "ended the game in turn 3, but the table played on. The lead was then with Ana."
    )
    assert "1 move broke a rule and stood" in next(breaches(result)).text


def test_final_totals_get_no_caveat_on_chances(kula, tmp_path):
    (tmp_path / "a.csv").write_text("player,prestige,vp\nAna,38,20\nBen,9,35\n")
    said = kula("review", "a.csv").stdout
    assert "Ana wins" in said
    assert not any(word in said for word in ("chances", "Hindsight", "was ended"))


def test_a_close_result_after_a_gap_is_doubted_until_the_totals_are_given(play):
    def told(lead, last=""):
        totals = f"Ana has 5 prestige {lead} vp\nBen has 5 prestige 10 vp\n"
        others = "Cy has 0 prestige 0 vp\nDi has 0 prestige 0 vp\n"
        gift = "Ana delivers to Tonga\nAna gives Ben bought small fish\n"
        return how_it_was_won(play(f"rot\ngap\n{totals}{others}{gift}{last}end"))

    assert "Ben may really have won" in told(12)
    assert "may really" not in told(14) + told(12, "Ben has 11 vp\n")


def test_a_game_with_anothers_id_is_said_to_be_left_out(kula, tmp_path):
    for name, more in ("a", ""), ("b", "note again"):
        (tmp_path / f"{name}.kula").write_text(f"id friday\n{CLAUSES}{more}")
    said = " ".join(kula("ask", "length", ".").stdout.split())
    assert 'Left out: 1 same-id game. Two games have one "id" line' in said


def test_a_tie_that_decided_the_game_is_told(play):
    totals = "Ana +6 prestige +13 vp, Ben +4 prestige +13 vp, Cy +2 prestige, Di +20 vp"
    said = how_it_was_won(play(f"adjust {totals}\nend"))
    assert said.endswith("Ben had the same score, and lost the tie on prestige.")


def test_unknown_vp_are_not_blamed_for_an_end_that_is_not_reached(play):
    game = play(NEEDED.replace("+30 vp", "+? vp")).game
    assert "was not reached" in verdict(k.whatif(game, {"prestige_end": 12}))[0]


def test_the_catalogue_shows_a_game_with_only_a_warning():
    with k.temporary_archive(k.parse(f"{CLAUSES}check Ana 9 vp", "a.kula")) as archive:
        found = overview(archive, None)
    assert (found.warned, found.doubtful, len(found.examples)) == (1, 1, 1)
