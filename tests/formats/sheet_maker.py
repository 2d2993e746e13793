"""Known games, laid out at random as people lay them out. To try many more than the tests do:

python -m tests.formats.sheet_maker COUNT [FIRST_SEED]
"""

import csv
import io
import random
import re
import sys
from collections import Counter
from dataclasses import dataclass, field
from itertools import accumulate, chain, pairwise

import openpyxl

import kula_log

NAMES = ["Ana", "Ben", "Cy", "Di", "Mary Ann", "Zoë", "B.J.", "Max", "Leilani", "Tane", "Jo-Jo"]
TURN = ["Turn", "Round", "round", "Rnd", "Turn #", "Runde"]
PLAYER = ["Player", "Name", "player", "Spieler"]
TRACKS = [("Prestige", "VP"), ("prestige", "vp"), ("PP", "VPs"), ("Prestige", "Victory points")]
TRACKS += [("Prestige", "Points"), ("Prestige", "Siegpunkte")]
SAYS_GAINS = [
    "Gains",
    "Points scored each round (not cumulative)",
    "Non-cumulative",
    "gains per turn",
]
SAYS_TOTALS = ["Running totals", "Cumulative scores", "Totals after each round", "Score so far"]
SAYS_VP_FIRST = ["VP/prestige", "Victory points / Prestige", "(VP, prestige)", "VP first", "VP|PP"]
IDLE = ["'Ohana Proa", "Playtest at the club", "Scores", "Scores per round", "Date: 13 March 2026"]
REMARKS = ["pizza break", "Good game!", "Scribe: Kai", "Duration: 90 min", "# checked twice"]
MARKERS = {
    "Game": lambda n: n + 1,
    "Play ID": lambda n: 101 + n,
    "Date": lambda n: f"2026-03-{13 + n}",
    "Time": lambda n: f"{18 + n}:30",
    "Table": lambda n: n + 1,
    "Session": lambda n: "ABC"[n],
}


@dataclass
class Played:
    names: list[str]  # in seat order
    gains: dict[str, list[tuple[int, int]]]  # prestige and VP, turn by turn
    winner: str | None = None  # if the sheet states one

    def totals(self, name):
        return list(accumulate(self.gains[name], lambda a, b: (a[0] + b[0], a[1] + b[1])))


@dataclass
class Sheet:
    games: list[Played]
    tabs: dict[str, list[list]]
    true_words: list[str]
    is_workbook: bool
    final_only: bool
    separator: str = ","
    options: dict = field(default_factory=dict)

    def saved(self, words=()):
        """Return the file's name and bytes, with some title rows added."""
        tabs = {name: [*([each] for each in words), *rows] for name, rows in self.tabs.items()}
        if self.is_workbook:
            return "a.xlsx", _workbook(tabs)
        (rows,), text = tabs.values(), io.StringIO()
        csv.writer(text, delimiter=self.separator).writerows(
            ["" if cell is MERGED else cell for cell in row] for row in rows
        )
        return "a.csv", text.getvalue().encode()


MERGED = object()  # a cell that is merged with the one above


class Hidden(str):
    """The first cell of a hidden row."""


def _workbook(tabs):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in tabs.items():
        sheet, merges = book.create_sheet(name), {}
        for line, row in enumerate(rows, 1):
            for column, cell in enumerate(row, 1):
                if cell is MERGED:
                    merges[line, column] = merges.pop((line - 1, column), line - 1)
                elif cell != "":
                    sheet.cell(line, column, str(cell) if isinstance(cell, str) else cell)
                if isinstance(cell, Hidden):
                    sheet.row_dimensions[line].hidden = True
        for (last, column), first in merges.items():
            sheet.merge_cells(None, first, column, last, column)
    book.save(packed := io.BytesIO())
    return packed.getvalue()


def _play(rng, names):
    """Most games go on until someone reaches the track's end, and the rest stop short."""
    gains, most = {name: [] for name in names}, rng.choice([99, 99, 99, 99, 5, 3])
    pace = rng.choice([5, 7, 10])
    while (
        len(gains[names[0]]) < most and max(sum(p for p, _ in own) for own in gains.values()) < 37
    ):
        for own in gains.values():
            own.append(
                (rng.randint(not own, pace + len(own) // 2), rng.randint(not own, 9 + len(own)))
            )
    return Played(names, gains)


def _beside(tables, gap):
    rows = [[] for _ in range(max(map(len, tables)))]
    for table in tables:
        width = max(map(len, table)) + gap
        for row, cells in zip(rows, table + [[]] * len(rows), strict=False):
            row += [*cells, *[""] * (width - len(cells))]
    return rows


def _stacked(tables, gap):
    return [row for table in tables for row in (*table, *[[]] * gap)]


class _Maker:
    def __init__(self, seed):
        self.rng = rng = random.Random(seed)
        self.layout = rng.choice(
            ["wide", "two rows", "long", "by player", "pairs", "tracks", "across", "two tables",
             "finals", "finals across", "each player", "each round", "both"]
        )  # fmt: skip
        self.turn, self.player, self.tracks = map(rng.choice, (TURN, PLAYER, TRACKS))
        self.is_final = self.layout.startswith("finals")
        self.is_gains = self.chance(0.35) and not self.is_final and self.layout != "both"
        self.is_signed = self.is_gains and self.chance(0.2)
        self.vp_first, self.merges = self.chance(0.25), self.chance(0.4)
        self.is_workbook = self.chance(0.25)
        self.numbering = rng.choice(["{}", "{}", "R{}", "Round {}"])
        self.foot = rng.choice(["", "", "Total" if self.is_gains else "Final", "Average"])
        self.extra = rng.choice(["", "", "", "Total", "Notes", "Start player", "Seat"])
        self.result = rng.choice(["", "", "title", "footer", "Winner", "Rank", "standings"])
        self.blank_rows = rng.choice([0, 0, 3])

    def chance(self, share):
        return self.rng.random() < share

    def cells(self, game, name, turn, last=False):
        if last:
            return self.ordered(game.totals(name)[-1])
        pair = (game.gains[name] if self.is_gains else game.totals(name))[turn - 1]
        return self.ordered([f"+{each}" if self.is_signed else each for each in pair])

    def ordered(self, pair):
        return list(pair)[:: -1 if self.vp_first else 1]

    def number(self, turn):
        return int(text) if (text := self.numbering.format(turn)).isdecimal() else text

    def table(self, game):
        """Return one game's rows, and how many of them are headings."""
        names, turns = game.names, range(1, len(game.gains[game.names[0]]) + 1)
        tracks, layout = self.ordered(self.tracks), self.layout
        if self.result in ("title", "footer", "standings") or (
            self.result and layout in ("finals", "wide", "pairs")
        ):
            game.winner = self.rng.choice(names)
        if layout in ("wide", "two rows", "pairs"):
            return self.wide(game, turns)
        if layout in ("long", "by player", "both"):
            return self.long(game, turns), 1
        if layout == "finals":
            return self.finals(game), 1
        if layout == "finals across":
            own = [self.cells(game, name, 0, last=True) for name in names]
            return [["", *names], *([tracks[at], *(e[at] for e in own)] for at in (0, 1))], 1
        if layout == "tracks":
            rows = [
                [
                    MERGED if at and self.merges else self.number(turn),
                    tracks[at],
                    *(self.cells(game, name, turn)[at] for name in names),
                ]
                for turn in turns
                for at in (0, 1)
            ]
            return [[self.turn, "Track", *names], *rows], 1
        if layout == "across":
            foot = [self.foot] * (self.foot in ("Total", "Final"))
            rows = [
                [
                    MERGED if at and self.merges else name,
                    tracks[at],
                    *(self.cells(game, name, turn)[at] for turn in turns),
                    *(self.cells(game, name, 0, last=True)[at] for _ in foot),
                ]
                for name in names
                for at in (0, 1)
            ]
            return [
                [self.player, self.rng.choice(["", "Track"]), *map(self.number, turns), *foot],
                *rows,
            ], 1
        tables = self.tables(game, turns)
        joined = self.rng.choice([_stacked, _beside]) if len(tables) < 6 else _stacked
        return joined([[[title], *rows] for title, rows in tables.items()], 1), 0

    def tables(self, game, turns):
        """Return a game that is spread over several tables, each by its title."""
        tracks, names = self.ordered(self.tracks), game.names
        if self.layout == "two tables":
            return {
                tracks[at]: [
                    [self.turn, *names],
                    *(
                        [self.number(t), *(self.cells(game, n, t)[at] for n in names)]
                        for t in turns
                    ),
                ]
                for at in (0, 1)
            }
        if self.layout == "each player":
            return {
                n: [
                    [self.turn, *tracks],
                    *([self.number(t), *self.cells(game, n, t)] for t in turns),
                ]
                for n in names
            }
        return {
            f"Round {t}": [[self.player, *tracks], *([n, *self.cells(game, n, t)] for n in names)]
            for t in turns
        }

    def wide(self, game, turns):
        names, tracks = (
            [*game.names, *["Total"] * (self.extra == "Total")],
            self.ordered(self.tracks),
        )
        is_paired, mark = self.layout == "pairs", self.rng.choice(["/", "|", " / "])
        form = self.rng.choice(["{} {}", "{}'s {}", "{1} ({0})", "{} - {}"])

        def row(first, pairs, extra=""):
            pairs += [[sum(int(pair[at]) for pair in pairs) for at in (0, 1)]] * (
                names != game.names
            )
            cells = [mark.join(map(str, e)) for e in pairs] if is_paired else [*chain(*pairs)]
            return [first, *cells, *[extra] * (self.extra in ("Notes", "Start player"))]

        extra = [self.extra] * (self.extra in ("Notes", "Start player"))
        if is_paired:
            top = [[self.turn, *names, *extra]]
        elif self.layout == "wide":
            top = [
                [
                    self.turn,
                    *(
                        form.format(n, t) if n != "Total" else f"Total {t}"
                        for n in names
                        for t in tracks
                    ),
                    *extra,
                ]
            ]
        else:
            above, below = (self.turn, MERGED) if self.merges else ("", self.turn)
            top = [
                [above, *(e for name in names for e in (name, ""))],
                [below, *tracks * len(names), *extra],
            ]
        said = game.names if self.extra == "Start player" else ["", "", "slow turn", "Ana 2 gifts"]
        rows = [
            row(self.number(t), [self.cells(game, n, t) for n in game.names], self.rng.choice(said))
            for t in turns
        ]
        if self.chance(0.15):
            rows.insert(self.rng.randrange(1, len(rows)), self.rng.choice([[], ["pizza break"]]))
        rows += ([self.number(turns[-1] + 1 + more)] for more in range(self.blank_rows))
        if self.foot == "Average":
            rows.append(row("Average", [[3, 4] for _ in game.names]))
        elif self.foot:
            rows.append(row(self.foot, [self.cells(game, n, 0, last=True) for n in game.names]))
        if game.winner and self.result in ("Winner", "Rank"):
            marks = [self.mark(game, name) for name in game.names]
            rows.append(
                [self.result, *(marks if is_paired else (e for m in marks for e in (m, "")))]
            )
        return top + rows, len(top)

    def mark(self, game, name):
        if self.result == "Winner":
            return self.rng.choice(["x", "yes", "TRUE", 1]) if name == game.winner else ""
        return sorted(game.names, key=lambda each: each != game.winner).index(name) + 1

    def long(self, game, turns):
        tracks, by_player = self.ordered(self.tracks), self.layout == "by player"
        if self.layout == "both":
            gained = self.rng.choice(["{}", "{} gained", "{} this round"])
            tracks = [e for track in tracks for e in (gained.format(track), f"Total {track}")]
        rows, places = [], [(turn, name) for turn in turns for name in game.names]
        for turn, name in (
            sorted(places, key=lambda e: game.names.index(e[1])) if by_player else places
        ):
            cells = self.cells(game, name, turn)
            if self.layout == "both":
                cells = [
                    e
                    for pair in zip(self.ordered(game.gains[name][turn - 1]), cells, strict=True)
                    for e in pair
                ]
            labels = [name, self.number(turn)] if by_player else [self.number(turn), name]
            if turn > 1 if by_player else name != game.names[0]:
                labels[0] = MERGED if self.merges else labels[0]
            elif rows and self.blank_rows:
                rows.append([])
            rows.append(labels + cells)
        if self.foot in ("Total", "Final") and self.layout == "long":
            rows += (
                [self.foot, name, *self.cells(game, name, 0, last=True)] for name in game.names
            )
        return [
            [*([self.player, self.turn] if by_player else [self.turn, self.player]), *tracks],
            *rows,
        ]

    def finals(self, game):
        seat = ["Seat"] * (self.extra == "Seat")
        result = [self.result] * (self.result in ("Winner", "Rank"))
        rows = [
            [
                name,
                *(game.names.index(name) + 1 for _ in seat),
                *self.cells(game, name, 0, last=True),
                *(self.mark(game, name) for _ in result),
            ]
            for name in (self.rng.sample(game.names, len(game.names)) if seat else game.names)
        ]
        if self.is_workbook and self.may_hide and self.chance(0.3):
            rows.insert(1, [Hidden("Old Kai"), *(9 for _ in seat), 39, 90])
        if self.foot:
            rows.append(
                [self.rng.choice(["Total", "Average", "Highest"]), *("" for _ in seat), 44, 55]
            )
        return [[self.player, *seat, *self.ordered(self.tracks), *result], *rows]

    def dressed(self, game, title):
        """Return a game's table with what stands above, below and beside it."""
        rows, _ = self.table(game)
        if self.result == "standings":
            ranks = [["Rank", "Player"], *([self.mark(game, name), name] for name in game.names)]
            is_beside = self.layout not in (
                "two tables",
                "each player",
                "each round",
            ) and self.chance(0.5)
            rows = _beside([rows, ranks], 1) if is_beside else _stacked([rows, ranks], 1)[:-1]
        stated = [
            self.rng.choice(
                [[f"Winner: {game.winner}"], ["Winner", game.winner], [f"{game.winner} won"]]
            )
        ]
        remarks = [[self.rng.choice(REMARKS)]] * self.chance(0.2)
        while not any(rows[-1]):
            rows.pop()
        return [
            *[[title]] * bool(title),
            *stated * (self.result == "title"),
            *rows,
            *stated * (self.result == "footer"),
            *remarks,
        ]

    def titles(self, games):
        """Return the titles. What no reader could tell from the numbers is always said."""
        falls = all(
            any(b[0] < a[0] for own in game.gains.values() for a, b in pairwise(own))
            for game in games
        )
        is_high = all(
            any(vp >= 37 for name in game.names for _, vp in game.totals(name)[:-1])
            for game in games
        )
        said = [self.rng.choice(IDLE)] * self.chance(0.4)
        if self.is_gains and not self.is_signed and (not falls or self.chance(0.5)):
            said.append(self.rng.choice(SAYS_GAINS))
        elif not self.is_gains and not self.is_final and self.chance(0.3):
            said.append(self.rng.choice(SAYS_TOTALS))
        if self.layout == "pairs" and self.vp_first and (not is_high or self.chance(0.7)):
            said.append(self.rng.choice(SAYS_VP_FIRST))
        return [[each] for each in said] + [[]] * (bool(said) and self.chance(0.5))

    def sheet(self):
        rng, count = self.rng, self.rng.choice([1, 1, 2, 2, 3])
        names = rng.sample(NAMES, rng.randint(2, 5))
        is_spread = self.layout in ("two tables", "each player", "each round")
        how = rng.choice(
            ["stacked", "beside", "tabs", "column", "gap"] if not is_spread else ["stacked", "tabs"]
        )
        self.may_hide = how != "beside" and self.result != "standings"
        same = self.chance(0.5) or (
            how in ("column", "gap") and self.layout not in ("long", "by player", "both", "finals")
        )
        games = [
            _play(rng, names if same else rng.sample(NAMES, rng.randint(2, 5)))
            for _ in range(count)
        ]
        if how in ("column", "gap") and self.layout == "across":
            how = "stacked"
        titles, is_titled = (
            self.titles(games),
            self.chance(0.5) or (count > 1 and self.layout == "each player"),
        )
        if how == "tabs" and count == 1 and is_spread:
            self.result = ""
            tables = self.tables(games[0], range(1, len(games[0].gains[games[0].names[0]]) + 1))
            tabs = {
                name: titles * (not at) + rows for at, (name, rows) in enumerate(tables.items())
            }
        elif how in ("column", "gap"):
            self.result = self.result * (self.result in ("Winner", "Rank"))
            marker = (
                rng.choice(list(MARKERS)) if how == "column" or self.layout == "by player" else ""
            )
            tabs = {"Scores": titles + self.under_one_heading(games, marker)}
        else:
            tables = [
                self.dressed(game, f"Game {at}" * is_titled) for at, game in enumerate(games, 1)
            ]
            if how == "tabs":
                tabs = {f"Evening {at}": titles + table for at, table in enumerate(tables, 1)}
            else:
                gap = rng.choice([1, 1, 2, 0 if how == "stacked" and is_titled else 1])
                tabs = {"Scores": titles + (_stacked if how == "stacked" else _beside)(tables, gap)}
        if self.chance(0.2):  # a margin
            tabs = {name: [[], *(["", *row] for row in rows)] for name, rows in tabs.items()}
        words = [
            "gains" if self.is_gains else "running totals",
            "VP/prestige" if self.vp_first else "prestige/VP",
        ]
        words += (f"Players: {', '.join(game.names)}" for game in games)
        options = {**vars(self), "how": how}
        return Sheet(
            games,
            tabs,
            words,
            self.is_workbook or len(tabs) > 1 or how == "tabs",
            self.is_final,
            rng.choice(",,;\t"),
            options,
        )

    def under_one_heading(self, games, marker):
        rows = []
        for number, game in enumerate(games):
            table, top = self.table(game)
            if marker:
                value, first = MARKERS[marker](number), top
                table = [
                    [
                        *(
                            [marker if at == top - 1 else ""]
                            if at < top
                            else ["" if self.merges and at > first else value]
                        ),
                        *row,
                    ]
                    if row
                    else []
                    for at, row in enumerate(table)
                ]
            rows += table[top * bool(number) :] + [[]] * (not marker)
        return rows


def make(seed):
    return _Maker(seed).sheet()


def told(result, final_only):
    """Return a replay's names, its totals after each turn, and the winner that it states."""
    ends = (
        [result]
        if final_only
        else [result.at(result.end_of_turn(t)) for t in range(1, result.turns + 1)]
    )
    totals = {
        name: [(e.players[seat].prestige, e.players[seat].vp) for e in ends]
        for seat, name in enumerate(result.names)
    }
    return list(result.names), totals, result.status, result.header.winners


def verdict(sheet, saved=None):
    """Return "at once" or "with words", or else what went wrong."""
    words = []
    while True:
        name, data = saved or sheet.saved(words)
        games = kula_log.parse(data, name)
        if not (faults := [each.message for game in games for each in game.source.unreadable]):
            break
        offered = [
            each for each in re.findall(r'With "(.+?)",', faults[0]) if each in sheet.true_words
        ]
        if saved or not offered or offered[0] in words:
            return f"refused: {faults[0]}"
        words.append(offered[0])
    last = slice(-1 if sheet.final_only else 0, None)
    right = [
        (
            game.names,
            {name: game.totals(name)[last] for name in game.names},
            "finished",
            (game.winner,) * bool(game.winner),
        )
        for game in sheet.games
    ]
    if [told(kula_log.replay(game), sheet.final_only) for game in games] != right:
        return "misread"
    return "with words" if words else "at once"


if __name__ == "__main__":
    count, first = (*map(int, sys.argv[1:]), 0)[:2]
    verdicts = {seed: verdict(make(seed)) for seed in range(first, first + count)}
    for seed, said in verdicts.items():
        if said not in ("at once", "with words"):
            print(seed, said)
    print(Counter(said.partition(":")[0] for said in verdicts.values()))
