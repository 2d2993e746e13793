"""Games of every shape, with the names and text most likely to be misread."""

import datetime

from hypothesis import strategies as st

from engine import events as e
from engine.events import Kula
from engine.game import Game
from engine.header import Board, Header, Holdings, Position, Simulation
from engine.journal import Points
from engine.rules import Rules
from engine.words import fold
from kula_log.formats.spelling import Spelling
from tests.strategies import own_clauses

AWKWARD = (
    *("Ana", "Ben", "Fiji", "Tonga", "Mary Ann", "Mary", "Zoë", "Hawai'i", "'Uvea", "Jean-Luc"),
    *("rot", "note", "end", "turn", "players", "title", "gives", "has", "to", "at", "for", "and"),
    *("a", "red", "Red Rock", "red Fiji", "taro", "taro Fiji", "fish", "small", "stood", "game"),
    *("Ben small", "Ana gives", "Ana +2", "Fiji > Tonga", "Fiji to Tonga", "Tonga -5", "Tonga 5"),
    *("Fiji at 1", "Ana, Ben", "Ana: x", "#1", "A # B", ">", "-", ",", ":", '"', '"Ana"', '"a" b'),
    *("\\", "'", "''=x", "'=x", "=1+1", "=SUM(A1)", "+2", "+2 vp", "−2", "-x", "@x", "007", "3.0"),
    *("12", "1e3", "3/4", "March 3", "TRUE", "#N/A", "_x000D_", 'json:"x"', "[19:42]", "type"),
    *("about", "About Ana", "about Ana: x", "4,5", "x=1", "=", "buys", "of"),
    *("gap", "pass", "Ana's turn", "Tonga.", "B.J.", "Tonga again", "x (+2 vp)", "“x”", "1.", "?"),
    *("sep=;", "a;b", "of turn", "🐚", "👩‍🔬", "{", "PK", "\u200b x", "\x00", "\x1b[2J", "x\ufeff"),
)
_PIECES = st.sampled_from([*AWKWARD, " ", "  ", "\n", "\r\n", "\t", "\u00a0", "\u2028", "\x85"])
_ANY = st.text(st.characters(codec="utf-8"), max_size=8)

texts = st.sampled_from(AWKWARD) | st.lists(_PIECES | _ANY, max_size=4).map("".join)
names = st.sampled_from(AWKWARD) | texts.filter(fold)
amounts = st.integers(-9, 9) | st.sampled_from([-1_000_000, 1_000_000])
counts = amounts.map(abs)
times = st.none() | st.sampled_from(
    ["19:42", "9:05", "09:05:00", "2026-03-13T19:42:10", "2026-03-13 19:42:10.25+01:00"]
)
kinds, sizes = st.sampled_from(e.KINDS), st.sampled_from(e.SIZES)
resources = st.builds(e.Resources, counts, counts)


def tuples(entries, least=0, most=3):
    return st.lists(entries, min_size=least, max_size=most).map(tuple)


def pieces_held(island):
    kula = tuples(st.builds(Kula, kinds, sizes, st.booleans()))
    return *(st.none() | counts,) * 2, kula, tuples(st.tuples(island, island)), tuples(island)


def events(player, island, colour, text=texts):
    change = st.builds(e.Change, player, amounts, amounts, amounts, amounts, st.just("") | text)
    unknown = st.sampled_from([("vp",), ("prestige", "shells")])
    change |= st.builds(e.Change, player, fish=amounts, unknown=unknown)
    changes, sources = tuples(change), ["fresh", "stale", "held"]
    terms = {"paid": st.none() | resources, "stood": st.booleans(), "time": times}
    item = (kinds, sizes, st.sampled_from(["bought", *sources]))
    pieces, total = st.sampled_from(["proa", "explorer"]), st.none() | amounts
    return st.one_of(
        st.builds(e.Explore, player, st.tuples(island, island), changes, time=times),
        st.builds(e.Deliver, player, tuples(island, 1), st.none() | colour, changes, time=times),
        st.builds(e.Gift, player, player, *item, **terms),
        st.builds(e.Reciprocate, player, *item, **terms),
        st.builds(e.Enhance, player, kinds, st.sampled_from(sources), **terms),
        st.builds(e.Rot, changes, st.booleans(), time=times),
        st.builds(e.Build, player, pieces, changes=changes),
        st.builds(e.Build, player, st.just("kahuna"), island, st.none() | island, changes),
        st.builds(e.Market, colour, island, amounts, time=times),
        st.builds(e.Adjust, tuples(change, 1)),
        st.builds(e.Check, player, total, total, total, total),
        st.builds(e.Note, text, time=times),
        st.builds(e.End, text),
        st.builds(
            e.Discard, player, kinds, sizes, st.sampled_from(sources), changes, st.booleans()
        ),
        st.builds(e.Build, player, pieces, changes=changes, this_turn=st.just(True)),
        st.builds(e.Gap, st.none() | st.integers(1, 30), time=times),
        st.builds(e.Has, player, *(total,) * 4, *pieces_held(island), time=times),
        st.builds(e.Pass, player),
    )


def headers(players, island, colours):
    player = st.sampled_from(players)
    holdings = st.builds(
        Holdings,
        *(amounts,) * 4,
        *pieces_held(island),
    )
    board = st.builds(
        Board,
        st.dictionaries(island, st.tuples(amounts, amounts), max_size=3),
        tuples(st.tuples(island, island, st.sampled_from(["fish", "shells", None]))),
    )
    model = st.dictionaries(names, st.booleans() | amounts | st.just(0.5) | texts, max_size=2)
    rules = st.builds(
        Rules,
        base=st.sampled_from(["advanced", "beginner"]),
        opening_passes=st.integers(0, 2),
        returns=st.booleans(),
        multiplier_steps=tuples(counts),
        points=st.builds(Points, return_=counts),
        prestige_end=st.sampled_from([37, "none"]),
        off=st.sampled_from([(), ("held", "gift_value")]),
        name=st.just("") | names,
        clauses=own_clauses(about=texts.filter(lambda text: len(text) < 200)),
    )
    optional = {
        "id": names,
        "title": texts,
        "date": st.dates(datetime.date(1990, 1, 1), datetime.date(2090, 1, 1)),
        "origin": st.sampled_from(["simulated", "invented"]),
        "tags": st.dictionaries(names, texts, max_size=2),
        "player_tags": st.dictionaries(player, st.dictionaries(names, texts, max_size=3)),
        "rules": rules,
        "start": resources,
        "track_markets": st.booleans(),
        "score_sheet": st.booleans(),
        "islands": tuples(island),
        "colours": st.just(colours),
        "position": st.builds(Position, st.integers(1, 9), st.dictionaries(player, holdings)),
        "simulation": st.builds(Simulation, amounts, amounts, tuples(names), model),
        "board": board,
    }
    chosen = st.fixed_dictionaries({}, optional=optional)
    return chosen.map(lambda fields: Header(players=players, **fields))


@st.composite
def games(draw):
    """A game that need not be legal, with each name in one spelling, as a reader would leave it."""
    players = tuple(draw(st.lists(names, min_size=2, max_size=4, unique_by=fold)))
    island = st.sampled_from(draw(st.lists(names, min_size=1, max_size=5, unique_by=fold)))
    colours = tuple(draw(st.lists(names, max_size=2, unique_by=fold)))
    player = st.sampled_from([*players, *players, draw(names)])
    spelling = Spelling(draw(headers(players, island, colours)))
    played = draw(st.lists(events(player, island, st.sampled_from(["red", *colours])), max_size=12))
    return Game(spelling.header, spelling.events(played))
