"""Hypothesis strategies for odd rule sets, and for games played at random under them."""

from contextlib import suppress

from hypothesis import strategies as st

import kula_log as k
from engine.clauses import FACTS, FORBIDDABLE
from engine.journal import NOTE_CLAUSES
from engine.positions import begin
from engine.referee import apply
from engine.settings import values_of, with_settings

NAMES = ("Ana", "Ben", "Mary Ann", "Zoë", "Jean-Luc", "Di")
ISLANDS = ("Fiji", "Tonga", "Bora Bora", "Hawai'i")


def sums(facts):
    """Expressions that can neither divide by zero nor outgrow the limit on numbers."""
    term = st.sampled_from([*facts, "1", "2", "-3"])
    shapes = ["{} + {}", "min({}, {})", "{} >= {}", "{} % 3 - {} // 2", "{} and not {}"]
    shapes += ["{} if {} else 0", "({} * -{}) % 5"]
    made = st.builds(str.format, st.sampled_from(shapes), term, term)
    return st.integers(-2, 3) | made.map("max(-9, min({}, 9))".format)


@st.composite
def own_clauses(draw, about=None):
    clauses = {}
    for name in draw(st.lists(st.sampled_from(["pair", "toll", "Big gift", "é-2"]), max_size=3)):
        on = draw(st.sampled_from(list(FACTS)))
        to = draw(st.sampled_from(["giver", "recipient"])) if on in ("gift", "return") else None
        keys = draw(st.sets(st.sampled_from(["when", "prestige", "vp", "fish", "shells"])))
        amounts = {key: draw(sums(FACTS[on])) for key in sorted(keys)}
        effects = {}
        if on in FORBIDDABLE and draw(st.integers(0, 3)) == 0:
            amounts, to, effects = {"when": draw(sums(FACTS[on]))}, None, {"forbid": True}
            amounts["when"] = f"turn > 0 and ({amounts['when']})"  # or the opening could not end
        elif on != "end" and draw(st.integers(0, 3)) == 0:
            effects = {"ends": draw(st.sampled_from(["turn", "now"]))}
        clauses[name] = k.Clause(
            on=on, to=to, about="" if about is None else draw(about), **amounts, **effects
        )
    return clauses


@st.composite
def odd_rules(draw):
    changes = {}
    for name, usual in values_of(k.Rules()).items():
        if name in ("multipliers", "name"):
            continue
        if name == "off":
            values = st.lists(st.sampled_from(list(NOTE_CLAUSES)), max_size=2)
        elif isinstance(usual, bool):
            values = st.sampled_from([usual, usual, not usual])
        elif isinstance(usual, tuple):
            values = st.lists(st.integers(0, 40), max_size=5)
        else:
            values = st.integers(1, 90) if name == "prestige_end" else st.integers(0, 2 * usual + 1)
        changes[name] = draw(values)
    return with_settings(k.Rules(), changes)


@st.composite
def played_games(draw, rules=None, holes=False):
    """A game with no error, but with table mistakes that stood and other warnings.

    With `holes` it also has gaps, unknown amounts, restated totals, passes and discards.
    """
    random = draw(st.randoms(use_true_random=True))
    players = NAMES[: draw(st.integers(2, 6))]
    rules = draw(odd_rules() if rules is None else rules)
    held = k.Holdings(prestige=3, vp=-2, fish=4, kula=(k.Kula("fish", "small", stale=True),))
    header = k.Header(
        players=players,
        rules=rules,
        start=draw(st.sampled_from([None, k.Resources(), k.Resources(30, 12)])),
        track_markets=draw(st.booleans()),
        position=draw(st.sampled_from([None, k.Position(4, {players[1]: held})])),
    )
    state, events = begin(header), []
    for _ in range(draw(st.integers(0, 300))):
        is_hole = holes and random.random() < (0.002 if state.finished_by else 0.03)
        for event in _any_hole(random, state) if is_hole else [_any_event(random, state)]:
            with suppress(k.IllegalEventError):
                apply(state, event)
                events.append(event)
    return k.Game(header, events)


def _any_hole(random, state):
    """Return something that was missed, and most often the totals after it."""
    pick, anyone = random.choice, random.choice(list(state.players))
    unknown = k.Change(anyone, unknown=(pick(["prestige", "vp", "fish"]),))
    missed = pick(
        [
            k.Gap(),
            k.Gap(max(state.turn, 1) + pick([0, 1, 3])),
            k.Adjust((unknown,)),
            k.Pass(anyone),
            k.Discard(anyone, "fish", "small"),
        ]
    )
    pegs = [
        k.Has(name, player.prestige + pick([0, 0, 3]), player.vp + pick([0, -1, 4, 30]))
        for name, player in state.players.items()
        if random.random() < 0.95
    ]
    return [missed, *pick([(), (), (_any_event(random, state),)]), *pegs]


def _any_event(random, state):
    pick, names = random.choice, list(state.players)
    anyone, kind, size = pick(names), pick(["fish", "shell"]), pick(["small", "large"])
    mover = state.exchange.mover if state.exchange else anyone
    source = pick(["bought", "bought", "held", "fresh", "stale"])
    if state.enhanced:
        anyone = mover = state.enhanced[0]
        kind, size, source = state.enhanced[1].kind, "large", "held"
    terms = {"stood": random.random() < 0.5, "paid": pick([None] * 6 + [k.Resources(3, 4)])}
    changes = tuple(
        k.Change(pick(names), *(pick([0, 0, -2, 1, 5]) for _ in range(4)), pick(["", "bid"]))
        for _ in range(pick([0, 1, 2]))
    )
    path = tuple(random.sample(ISLANDS, pick([1, 2, 3])))
    weights = {
        k.Explore(anyone, tuple(random.sample(ISLANDS, 2)), changes): 8,
        k.Deliver(anyone, path, pick([None, "red", "blue"]), changes): 12,
        k.Gift(mover, pick(names), kind, size, source, **terms): 35,
        k.Reciprocate(anyone, kind, size, source, **terms): 35,
        k.Enhance(pick([mover, anyone]), kind, pick(["held", "stale"]), **terms): 6,
        k.Rot(changes, stood=random.random() < 0.3): 4,
        k.Build(anyone, pick(["proa", "explorer"]), changes=changes): 2,
        k.Build(anyone, "kahuna", path[0], pick([None, path[-1]]), changes): 4,
        k.Market(pick(["red", "blue"]), path[0], pick([1, 2, -1])): 5,
        k.Adjust((*changes, k.Change(anyone, fish=9))): 2,
        k.Check(anyone, prestige=3): 1,
        k.Note("a remark"): 1,
        k.End("time"): 0.3,
    }
    return random.choices(list(weights), list(weights.values()))[0]
