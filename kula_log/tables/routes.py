"""The tables of the map: routes, deliveries, and whose routes they used."""

from itertools import pairwise
from typing import TYPE_CHECKING

from engine.events import Deliver, Explore, Has
from engine.replay import Replay
from kula_log.tables.declaration import PLAYER, SEQ, TURN, Column, Rows, derived, part, table
from kula_log.tables.events import events
from kula_log.tables.gifts import handovers

if TYPE_CHECKING:
    from polars import LazyFrame

MOVER = Column("player", "VARCHAR", "Who delivered.")


@table(
    "A row for each route that a player explored, or is stated to have.",
    SEQ,
    TURN,
    PLAYER,
    Column("from_island", "VARCHAR", "One end."),
    Column("to_island", "VARCHAR", "The other end."),
)
def routes(result: Replay) -> Rows:
    position, turns = result.header.position, result.event_turns
    if position and result.state.routes:  # a position that was refused has laid none
        for name, held in position.players.items():
            yield from ((0, position.turn, name, *route) for route in held.routes)
    for seq, event in enumerate(result.events, 1):
        if type(event) is Explore:
            yield seq, turns[seq - 1], event.player, event.route[0], event.route[1]
        elif type(event) is Has:
            yield from ((seq, turns[seq - 1], event.player, *route) for route in event.routes)


@part(seq="INTEGER", from_island="VARCHAR", to_island="VARCHAR")
def hops(result: Replay) -> Rows:
    return [
        (seq, here, ahead)
        for seq, event in enumerate(result.events, 1)
        if type(event) is Deliver
        for here, ahead in pairwise(event.path)
    ]


@derived(
    "A row for each route that a delivery travelled.",
    Column("seq", "INTEGER", "The delivery's seq."),
    TURN,
    MOVER,
    Column("leg", "INTEGER", "Its place in the path, from 1."),
    Column("from_island", "VARCHAR", "The island left."),
    Column("to_island", "VARCHAR", "The island reached."),
    Column("owner", "VARCHAR", "Whose route it is; null if nobody had explored it."),
    sources=(hops, events, routes),
)
def legs(hops: "LazyFrame", events: "LazyFrame", routes: "LazyFrame") -> "LazyFrame":
    from polars import col, concat

    delivery, ends = ["game", "seq"], ["from_island", "to_island"]
    claims = routes.select("game", *ends, claimed="seq", owner="player")
    back = claims.with_columns(from_island="to_island", to_island="from_island")
    # Only each owner's first, or a route claimed again and again would multiply the join.
    claims = concat([claims, back]).group_by("game", *ends, "owner", maintain_order=True).min()
    movers = events.filter(type="deliver").select(*delivery, "turn", "player")
    sailed = hops.with_row_index().join(movers, on=delivery, maintain_order="left")
    # The mover's own route if they have it, and otherwise its first explorer's.
    owners = (
        sailed.join(claims, on=["game", *ends], maintain_order="left_right")
        .filter(col("claimed") < col("seq"))
        .sort(col("owner") != col("player"), "claimed", maintain_order=True)
        .unique("index", keep="first")
        .select("index", "owner")
    )
    return sailed.join(owners, on="index", how="left", maintain_order="left").with_columns(
        leg=col("index") - col("index").min().over(delivery) + 1
    )


@derived(
    "A row for each delivery.",
    SEQ,
    TURN,
    MOVER,
    Column("colour", "VARCHAR", "The market's colour, if the log says."),
    Column("from_island", "VARCHAR", "Where it set out; null if the log has only the destination."),
    Column("to_island", "VARCHAR", "The destination."),
    Column("legs", "INTEGER", "The number of routes travelled; 0 if the path was not noted."),
    Column("own_legs", "INTEGER", "How many of those were the mover's."),
    Column("rival_legs", "INTEGER", "How many were a rival's."),
    Column("gifts", "INTEGER", "The gifts made in its exchange."),
    Column("returns", "INTEGER", "The returns made in its exchange."),
    sources=(events, legs, handovers),
)
def deliveries(events: "LazyFrame", legs: "LazyFrame", handovers: "LazyFrame") -> "LazyFrame":
    from polars import col

    paths = (
        legs.with_columns(own=col("owner") == col("player"))
        .group_by("game", "seq")
        .agg(
            col("from_island").first(),
            legs=col("leg").len(),
            own_legs=col("own").sum(),
            rival_legs=(~col("own")).sum(),
        )
    )
    exchanges = handovers.group_by("game", seq="delivery").agg(
        gifts=col("answers").null_count(), returns=col("answers").count()
    )
    return (
        events.filter(type="deliver")
        .rename({"island": "to_island"})
        .join(paths, on=["game", "seq"], how="left", maintain_order="left")
        .join(exchanges, on=["game", "seq"], how="left", maintain_order="left")
        .with_columns(col("legs", "own_legs", "rival_legs", "gifts", "returns").fill_null(0))
    )
