def earned(result, player, seq=None):
    """Return one player's rows for an event, the last by default, as {reason: amount}."""
    rows = result.rows_of(seq or len(result.events))
    return {
        r.reason: r.amount for r in rows if r.player == player and r.track in ("prestige", "vp")
    }


def hand(result, player):
    return [str(item) for item in result.state.players[player].kula]


def purse(result, player):
    standing = next(each for each in result.players if each.name == player)
    return standing.fish, standing.shells


def problems(result):
    return [(problem.seq, problem.severity, problem.code) for problem in result.problems]


def codes(result):
    return [problem.code for problem in result.problems]
