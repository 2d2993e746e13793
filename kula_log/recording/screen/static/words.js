// A change as lines of the log, for when the server is not there to write them.

const COUNTED = ["prestige", "vp", "fish", "shells", "proas", "explorers"];
const OTHERS = { tidy: "Tidy the map", reopen: "Reopen the game" };

const words = (...parts) => parts.flat().filter(Boolean).join(" ");
const name = (text) => (/^\p{L}+$/u.test(text) ? text : JSON.stringify(text));
const path = (...islands) => islands.map(name).join(" > ");
const signed = (number) => (number < 0 ? `${number}` : `+${number}`);
const counts = (of, show = (number) => `${number}`) =>
  COUNTED.filter((unit) => of[unit] != null).map((unit) => `${show(of[unit])} ${unit}`);
const item = (e) => words(e.source !== "held" && e.source, e.size, e.kind);

const SAYS = {
  explore: (e) => `explores ${path(...e.route)}`,
  deliver: (e) => words("delivers", e.colour, e.path.length === 1 && "to", path(...e.path)),
  gift: (e) => `gives ${name(e.to)} ${item(e)}`,
  reciprocate: (e) => `returns ${item(e)}`,
  enhance: (e) => `enhances ${item(e)}`,
  discard: (e) => `discards ${item(e)}`,
  build: (e) =>
    e.leaving
      ? `moves kahuna ${path(e.leaving, e.at)}`
      : words("builds", e.piece, e.at && `at ${name(e.at)}`, e.this_turn && "this turn"),
  market: (e) => `market ${e.colour} at ${name(e.at)} ${signed(e.change)}`,
  check: (e) => words("check", name(e.player), counts(e)),
  has: (e) => {
    const hand = (e.kula ?? []).map((k) => words(k.stale ? "stale" : "fresh", k.size, k.kind));
    return `has ${[words(counts(e)), ...hand].filter(Boolean).join(", ")}`;
  },
  gap: (e) => (e.turn ? `resume turn ${e.turn}` : "gap"),
  pass: () => "passes",
};

function line(event) {
  const { type, player, paid, stood, changes = [] } = event;
  const said = SAYS[type]?.(event) ?? words(type, event.text, event.cause);
  const act = words(player && type !== "check" && name(player), said);
  const amounts = changes.map((change) =>
    words(
      change.player !== player && name(change.player),
      counts(change, signed),
      (change.unknown ?? []).map((track) => `+? ${track}`),
      change.why && `for ${name(change.why)}`,
    ),
  );
  const whole = [act, paid && words("paying", counts(paid)), stood && "stood"].filter(Boolean);
  const colon = type === "adjust" ? " " : ": ";
  return [whole.join(", "), amounts.join(", ")].filter(Boolean).join(colon);
}

export function inWords(change) {
  const said = change.line ?? change.events?.map(line).join("\n");
  if (change.do === "add") return said;
  if (change.do === "begin") return `players ${change.players ?? ""}`;
  return OTHERS[change.do] ?? words("A correction", said && `to: ${said}`);
}
