import weakref

import kula_log


def test_a_replay_is_freed_as_soon_as_it_is_dropped():
    """A cycle would keep every game of a large archive in memory until a collection."""
    (game,) = kula_log.parse("players Ana, Ben\nAna has 3 prestige 4 vp\nend")
    result = kula_log.replay(game)
    assert result.winners == ["Ana"]
    left = weakref.ref(result)
    del result
    assert left() is None
