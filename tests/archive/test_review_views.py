"""Win chances and decisions in SQL are the review's own, and only for the games asked about."""

import pytest

import kula_log
from kula_log import QueryError
from kula_log.archive import queries, review_views
from kula_log.reports.review.document import review_summary
from kula_log.support.files import samples_folder

GAME = kula_log.read(samples_folder() / "advanced-game.kula")


def test_the_tables_have_the_figures_of_the_review(samples):
    told = review_summary(kula_log.review(kula_log.replay(GAME)))
    chances = samples.sql("FROM chances WHERE game_id = ?", [GAME.id])
    assert chances.select("seq", "player", "chance").rows() == [
        (each["seq"], *player) for each in told["chances"] for player in each["players"].items()
    ]
    decisions = samples.sql("FROM decisions WHERE game_id = ?", [GAME.id])
    keys = ("seq", "turn", "player", "kind", "passed", "loss", "noise", "mistake")
    assert decisions.select(*keys, "better").rows() == [
        (*map(each.get, keys), "; ".join(each["better"]) or None) for each in told["decisions"]
    ]
    assert decisions["mistake"].any()
    assert kula_log.frames(GAME, "decisions")["decisions"].equals(decisions)
    assert "decisions" not in kula_log.frames(GAME)


def test_only_the_games_asked_about_are_reviewed(samples, monkeypatch):
    monkeypatch.setattr(review_views, "MOST_GAMES", 1)
    for source in (
        f"chances WHERE game_id = '{GAME.id}'",
        "games, chances(game_id) WHERE title = $t",
    ):
        query = f"SELECT round(sum(chance), 6) FROM {source} AND seq = 0"
        assert samples.sql(query, {"t": GAME.title} if "$t" in query else None).item() == 1
    with pytest.raises(QueryError, match="Choose the games first"):
        samples.sql("FROM chances")


def test_a_review_can_be_stopped_between_games(samples, monkeypatch):
    reviewed, views = [], []

    def replay(game):
        reviewed.append(game)
        while not views[0]._stopped:  # as a long review would, until the user gives up
            pass
        return kula_log.replay(game)

    def check():
        if reviewed:
            raise KeyboardInterrupt

    def made(*arguments):
        views.append(review_views.ReviewViews(*arguments))
        return views[0]

    monkeypatch.setattr(review_views, "replay", replay)
    monkeypatch.setattr(queries, "ReviewViews", made)
    with pytest.raises(KeyboardInterrupt):
        list(queries.parts(samples.path, "FROM chances", None, seconds=None, check=check))
    assert len(reviewed) == 1


def test_the_time_limit_holds(samples):
    with pytest.raises(QueryError, match="stopped after"):
        samples.sql("FROM decisions", seconds=0.02)
