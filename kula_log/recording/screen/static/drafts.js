// A draft is what has been tapped and typed so far. This turns one into a change for the server,
// and an event of the log back into a draft. Whether it is legal is for the server to say.
import { Lacking, TRACKS, toAmounts, toChanges, wholeNumber } from "./amounts.js";

export { Lacking };
export const COUNTS = { ...TRACKS, proas: "proas", explorers: "explorers" };

/** @returns {any} Each kind of draft has fields of its own. */
export function blank(kind, fields = {}) {
  const empty = { islands: [], newIsland: "", places: {}, amounts: [], numbers: {}, settings: {} };
  return { kind, text: "", ...empty, ...fields };
}

/** How many islands the draft takes. */
export function mostIslands({ kind, piece }) {
  if (kind === "build") return { kahuna: 1, move: 2 }[piece] ?? 0;
  return { deliver: Infinity, explore: 2, market: 1 }[kind] ?? 0;
}

/** Return the draft with one more island, which replaces the last if there is no room. */
export function withIsland(draft, name) {
  return { ...draft, islands: [...draft.islands.slice(0, mostIslands(draft) - 1), name] };
}

/** Return the draft with the name that is being typed taken as an island. */
export function withTypedIsland(draft) {
  const name = draft.newIsland.trim();
  if (!name || !mostIslands(draft)) return draft;
  const places = draft.spot ? { ...draft.places, [name]: draft.spot } : draft.places;
  return { ...withIsland(draft, name), places, newIsland: "", spot: null };
}

export function toChange(typed) {
  const draft = withTypedIsland(typed);
  const { kind, text, settings, edit } = draft;
  if (kind === "begin" || kind === "setup") return { do: kind, settings, ...draft.game };
  if (kind === "winners") return { do: "setup", winners: draft.winners };
  if (kind === "end" && draft.winners?.length)
    return { do: "setup", winners: draft.winners, events: EVENTS.end(draft) };
  if (kind === "rename" || kind === "island") {
    const island = kind === "island" && need(draft.island, "Choose the island.");
    const [old, name] = [island?.name ?? player(draft), need(text.trim(), "Type the right name.")];
    const places = island ? { [name]: [island.x, island.y].map(Math.round) } : {};
    return { do: "rename", old, new: name, island: Boolean(island), places };
  }
  const place = edit && { do: "edit", at: edit.row.at, expected: edit.row.events[0] };
  if (edit) place.removed = edit.mode === "insert" ? 0 : edit.row.events.length;
  if (edit?.mode === "remove") return place;
  const what =
    kind === "line"
      ? { line: need(text.trim(), "Type the line.") }
      : { events: EVENTS[kind](draft) };
  return { do: "add", ...what, bent: Boolean(draft.bent), places: draft.places, ...place };
}

function need(value, message) {
  if (!value) throw new Lacking(message);
  return value;
}

const player = (draft) => need(draft.player, "Tap a player, above the map.");
const changes = (draft) => toChanges(draft.amounts, draft.player);
const acting = (type, draft) => ({ type, player: player(draft), changes: changes(draft) });

function islands(draft, least, message) {
  need(draft.islands.length >= least, message);
  return draft.islands;
}

function item(draft) {
  const [size, kind] = need(draft.item, "Choose the item.").split(" ");
  return { size, kind, source: need(draft.source, "Say where the item comes from.") };
}

/** The numbers that were typed. One that was left blank states nothing. */
function numbers(draft, names, options) {
  const typed = names.filter((name) => draft.numbers[name]?.trim());
  return Object.fromEntries(
    typed.map((name) => [name, wholeNumber(draft.numbers[name], name, options)]),
  );
}

const EVENTS = {
  explore: (d) => [
    { ...acting("explore", d), route: islands(d, 2, "Tap both ends of the route.") },
  ],
  deliver: (d) => [
    {
      ...acting("deliver", d),
      path: islands(d, 1, "Tap the path, or only the destination."),
      colour: d.colour,
    },
  ],
  build(d) {
    const event = { ...acting("build", d), piece: need(d.piece, "Choose the piece.") };
    if (d.piece === "kahuna")
      return [{ ...event, at: islands(d, 1, "Tap the kahuna's island.").at(-1) }];
    if (d.piece !== "move") return [{ ...event, this_turn: Boolean(d.thisTurn) }];
    const [leaving, at] = islands(d, 2, "Tap the island that it leaves, then where it goes.");
    return [{ ...event, piece: "kahuna", leaving, at }];
  },
  kula(d) {
    const who = { player: player(d) };
    const to = need(d.to, "Choose who gets it.");
    const handed = {
      ...who,
      ...item(d),
      ...(to.gift ? { type: "gift", to: to.gift } : { type: "reciprocate" }),
    };
    const typed = numbers(d, ["fish", "shells"]);
    const paid = Object.keys(typed).length ? typed : null;
    if (!d.enhanced) return [{ ...handed, paid }];
    need(handed.source !== "bought", "Only an item that is held can be enhanced.");
    const enhance = { type: "enhance", ...who, kind: handed.kind, source: handed.source, paid };
    return [enhance, { ...handed, size: "large", source: "held" }];
  },
  discard: (d) => [{ ...acting("discard", d), ...item(d) }],
  rot: (d) => [{ type: "rot", changes: changes(d), stood: Boolean(d.playsOn) }],
  market(d) {
    const [colour, at] = [
      need(d.colour, "Choose the colour."),
      islands(d, 1, "Tap the island.").at(-1),
    ];
    const { markets = 1 } = numbers(d, ["markets"]);
    return [{ type: "market", colour, at, change: d.leaves ? -markets : markets }];
  },
  adjust(d) {
    need(changes(d).length, "Add what a player gains or pays.");
    return [{ type: "adjust", changes: changes(d) }];
  },
  check(d) {
    const [who, totals] = [player(d), numbers(d, Object.keys(TRACKS), { signed: true })];
    need(Object.keys(totals).length, "Type what the pegs show.");
    return [{ type: "check", player: who, ...totals }];
  },
  has(d) {
    const [who, totals] = [player(d), numbers(d, Object.keys(COUNTS), { signed: true })];
    // "has" can only add items, so those that are gone are discarded first.
    const { gained = [], gone = [] } = d.hands?.[who] ?? {};
    const events = gone.map(({ kind, size, stale }) => {
      return { type: "discard", player: who, kind, size, source: stale ? "stale" : "fresh" };
    });
    if (gained.length || Object.keys(totals).length)
      events.push({ type: "has", player: who, ...totals, kula: gained });
    need(events.length, "Type what the pegs show, or correct the hand.");
    return events;
  },
  gap(d) {
    // A gap with a turn leads to that turn's start, so what was missed since then is another gap.
    const { turn } = numbers(d, ["turn"]);
    return [{ type: "gap", turn }, ...(turn && !d.atStart ? [{ type: "gap" }] : [])];
  },
  pass: (d) => [{ type: "pass", player: player(d) }],
  note: (d) => [{ type: "note", text: need(d.text.trim(), "Type the note.") }],
  end: (d) => [{ type: "end", cause: d.text.trim() }],
};

/** Return the draft that spells these events. One that no form can hold comes as its line. */
export function toDraft(events, line) {
  const [first, event] = [events[0], events.at(-1)];
  if (event.type === "enhance" || event.kula || event.routes || event.kahuna)
    return blank("line", { text: line });
  const asTyped = (values) => {
    const given = Object.entries(values).filter(([, value]) => typeof value === "number");
    return Object.fromEntries(given.map(([name, value]) => [name, String(value)]));
  };
  const draft = blank(event.type, {
    player: event.player,
    colour: event.colour,
    islands: event.route ?? event.path ?? [event.leaving, event.at].filter(Boolean),
    amounts: toAmounts(event),
    numbers: asTyped(first.paid ? { fish: 0, shells: 0, ...first.paid } : event),
    text: event.text ?? event.cause ?? "",
    piece: event.leaving ? "move" : event.piece,
    thisTurn: event.this_turn,
    atStart: Boolean(event.turn),
  });
  if (event.type === "rot") return { ...draft, playsOn: event.stood };
  if (event.type === "market") {
    return {
      ...draft,
      leaves: event.change < 0,
      numbers: asTyped({ markets: Math.abs(event.change ?? 1) }),
    };
  }
  if (!event.size) return draft;
  const held = { item: `${event.size} ${event.kind}`, source: first.source ?? "held" };
  const bent = events.some((each) => each.stood);
  if (event.type === "discard") return { ...draft, ...held, bent };
  return {
    ...draft,
    ...held,
    bent,
    kind: "kula",
    to: { gift: event.to },
    enhanced: events.length > 1,
  };
}
