"""Where points and resources came from and went. These only add up ledger rows."""

from collections import Counter

from msgspec import Struct

from engine.events import Track
from engine.replay import Replay


class Source(Struct, frozen=True):
    """What one clause, or one of the log's own labels, gave to or took from each player."""

    reason: str
    why: str | None
    in_exchange: bool  # whether it is a kula clause, which the engine computed
    amounts: Counter[str]

    @property
    def total(self) -> int:
        return self.amounts.total()


class Trade(Struct, frozen=True):
    """What a player's gifts and returns cost them and earned them."""

    player: str
    spent: int  # fish and shells, on buying and enhancing
    prestige: int  # from exchanges, on either side of them
    vp_given: int
    vp_received: int

    @property
    def vp_per_prestige(self) -> float | None:
        return self.vp_given / self.prestige if self.prestige else None


def sources(result: Replay, track: Track) -> list[Source]:
    """Return a track's gains and then its losses, each with the largest first.

    A clause that both gives and takes is there twice, so that neither hides the other.
    """
    found: dict[tuple[str, bool, bool], Source] = {}
    for row in result.ledger:
        if row.track == track:
            key = (row.why or row.reason, row.why is None, row.amount > 0)
            if key not in found:
                found[key] = Source(row.reason, row.why, row.counterparty is not None, Counter())
            found[key].amounts[row.player] += row.amount
    return sorted(found.values(), key=lambda source: (source.total < 0, -abs(source.total)))


def between(result: Replay, track: Track) -> Counter[tuple[str, str]]:
    """Return the points booked in exchanges, by (the other player, the one who gained them).

    VP count only for an item's recipient: what a rule set's own clause pays a giver was no gift.
    """
    recipients = {gift.seq: gift.recipient for gift in result.gifts}
    gained: Counter[tuple[str, str]] = Counter()
    for row in result.ledger:
        is_earned = track != "vp" or recipients.get(row.seq) == row.player
        if row.track == track and row.counterparty is not None and is_earned:
            gained[row.counterparty, row.player] += row.amount
    return gained


def trades(result: Replay) -> list[Trade]:
    """Return each player's side of the kula exchange, in seat order."""
    vp, prestige = between(result, "vp"), between(result, "prestige")
    spent: Counter[str] = Counter()
    for row in result.ledger:
        if row.reason in ("buy", "enhance"):
            spent[row.player] -= row.amount
    names = result.names
    return [
        Trade(
            name,
            spent[name],
            prestige=sum(prestige[other, name] for other in names),
            vp_given=sum(vp[name, other] for other in names),
            vp_received=sum(vp[other, name] for other in names),
        )
        for name in names
    ]
