// A form for each kind of draft: its name, its heading, and its controls.
import { slots, TRACKS } from "./amounts.js";
import * as c from "./controls.js";
import { h } from "./dom.js";
import { blank, COUNTS, mostIslands, toDraft } from "./drafts.js";
import { setup } from "./setup.js";

const same = (words) => words.map((word) => [word, word]);
const ITEMS = same(["small fish", "large fish", "small shell", "large shell"]);
const HELD = same(["fresh", "stale", "held"]);
const PIECES = [...same(["proa", "explorer", "kahuna"]), ["move", "move a kahuna"]];
const ABANDONED = "abandoned";
const side = (...fields) => h("div", { class: "side" }, fields);
const bent = (s) => c.toggle(s, "bent", "The table bent a rule");
const totals = (s, names) =>
  side(Object.entries(names).map(([name, label]) => c.number(s, name, label)));

// `does` follows the player's name in the heading. A form without it has no player.
export const FORMS = {
  explore: {
    name: "Explore",
    does: "explores",
    controls: (s) => [
      c.islands(s),
      c.hint("For a new island, tap the sea where it lies and type its name."),
      c.cost(s),
      c.otherAmounts(s),
    ],
  },
  deliver: {
    name: "Deliver",
    does: "delivers",
    controls: (s) => [
      c.colours(s),
      c.quickAmount(s, "VP", slots.vp()),
      c.production(s),
      c.islands(s),
      c.otherAmounts(s),
    ],
  },
  build: {
    name: "Build",
    does: "builds",
    controls: (s) => [
      c.choice(s, "piece", PIECES),
      mostIslands(s.form) ? c.islands(s) : c.toggle(s, "thisTurn", "For this turn only"),
      c.cost(s),
      c.otherAmounts(s),
    ],
  },
  kula: {
    name: "Gift or return",
    does: "hands over kula",
    controls(s) {
      const others = s.game.players.filter(({ name }) => name !== s.form.player);
      const gifts = others.map(({ name }) => [{ gift: name }, `gift to ${name}`]);
      return [
        c.choice(s, "to", [...gifts, [{}, "a return"]]),
        c.choice(s, "item", ITEMS),
        c.choice(s, "source", [["bought", "bought"], ...HELD]),
        side(c.toggle(s, "enhanced", "Enhanced first"), bent(s)),
        side(
          c.number(s, "fish", "Fish paid", "as usual"),
          c.number(s, "shells", "Shells paid", "as usual"),
        ),
      ];
    },
  },
  rot: {
    name: "End turn",
    controls: (s) => [
      c.hint("Stale kula goes back to the supply, and fresh kula turns face down."),
      c.toggle(s, "playsOn", "Play on, even past the track's end"),
      c.otherAmounts(s),
    ],
  },
  gap: {
    name: "Gap",
    controls: (s) => [
      c.hint("Some events were missed. Afterwards, restate each player's pegs and hand."),
      c.number(s, "turn", "The turn that play is in now", "leave blank if unsure"),
      c.toggle(s, "atStart", "Nothing has happened in that turn yet"),
    ],
  },
  has: {
    name: "Restate pegs or hand",
    does: "has",
    controls: (s) => [
      c.hint("The log takes these totals on trust. A blank one stays as it is."),
      totals(s, COUNTS),
      s.form.player && !s.form.edit && c.hand(s),
    ],
  },
  check: {
    name: "Check pegs",
    does: "is pegged at",
    controls: (s) => [
      c.hint("Type only what you have read off the table. The log compares it."),
      totals(s, TRACKS),
    ],
  },
  note: { name: "Note", controls: (s) => c.text(s, "Your remark") },
  discard: {
    name: "Discard",
    does: "discards",
    controls: (s) => [
      c.choice(s, "item", ITEMS),
      c.choice(s, "source", HELD),
      bent(s),
      c.otherAmounts(s),
    ],
  },
  market: {
    name: "Market",
    controls: (s) => [
      c.colours(s),
      c.islands(s),
      side(c.number(s, "markets", "How many", "1"), c.toggle(s, "leaves", "They leave")),
    ],
  },
  adjust: {
    name: "Adjust",
    controls: (s) => [
      c.hint("Not for kula points that were not pegged: the log has counted those."),
      c.otherAmounts(s),
    ],
  },
  pass: { name: "Pass", does: "passes", controls: () => [] },
  line: {
    name: "Type a line",
    controls: (s) => [
      c.text(s, "A line of the log", { placeholder: "Ana has route Fiji > Tonga" }),
      bent(s),
    ],
  },
  end: {
    name: "End game",
    controls(s) {
      const abandoned = s.form.text.trim() === ABANDONED;
      const abandon = () => s.set({ text: abandoned ? "" : ABANDONED, winners: [] });
      return [
        !abandoned && !s.form.edit && c.winners(s, "Who won, as the table has it (optional)"),
        c.button("It was abandoned", abandon, { class: "toggle", "aria-pressed": abandoned }),
        c.text(s, "Why the game ends (optional)"),
      ];
    },
  },
  winners: { name: "Say who won", controls: (s) => c.winners(s, "As the table has it") },
  rename: {
    name: "Correct a name",
    does: "has another name",
    controls: (s) => c.text(s, "The right name"),
  },
  island: {
    name: "Correct an island",
    controls(s) {
      const { islands } = s.game.map;
      const names = same(["", ...islands.map(({ name }) => name).sort()]);
      const choose = (chosen) => s.set({ island: islands.find(({ name }) => name === chosen) });
      return [
        c.field("The island", c.select("The island", s.form.island?.name ?? "", names, choose)),
        c.text(s, "The right name"),
      ];
    },
  },
  setup: { name: "Correct the set-up", controls: setup },
  begin: { name: "A new game", controls: setup },
};

/**
 * Go to another form. The player and the islands come along, and so does an event being changed.
 * A draft that has more in it than that is parked until the new one is saved or cancelled.
 */
export function openForm(session, kind, fields = {}) {
  const old = session.draft;
  const { player, islands, places, edit, parked, base } = old ?? {};
  if (old?.kind === kind) return session.set({});
  const draft = blank(kind, {
    player: player ?? (kind === "explore" ? session.opener : null),
    parked,
    ...fields,
  });
  if (edit) {
    if (edit.mode !== "remove") draft.edit = edit;
  } else if (parked?.kind === kind) {
    const other = hasMoreThan(old, parked) ? { ...old, parked: parked.parked } : parked.parked;
    return session.replaceDraft({ ...parked, parked: other });
  } else if (old && (kind === "note" || hasMoreThan(old, draft))) draft.parked = old;
  else draft.base = base;
  if (islands && mostIslands(draft))
    Object.assign(draft, { islands: islands.slice(-mostIslands(draft)), places });
  session.replaceDraft(draft);
}

function hasMoreThan({ islands, newIsland, amounts, numbers, colour, item, text, hands }, next) {
  const typed = [newIsland, colour, item, text, hands, ...amounts, ...Object.values(numbers)];
  return islands.length > mostIslands(next) || typed.some(Boolean);
}

/** Begin to change a row of the log, to remove it, or to put an event before it. */
export function openRow(session, row, mode = "change") {
  const draft = mode === "insert" ? blank("deliver") : toDraft(row.events, row.lines[0]);
  const parked = session.draft?.edit ? session.draft.parked : session.draft;
  session.replaceDraft({ ...draft, edit: { row, mode }, parked });
}

export function form(session) {
  const { kind, player, edit } = session.form;
  const { name, does, controls } = FORMS[kind];
  const heading = does ? [h("bdi", {}, player ?? "Who"), ` ${does}${player ? "" : "?"}`] : name;
  const body = [h("h2", {}, heading), controls(session)];
  return h(
    "div",
    { class: "form", key: kind },
    edit && editing(session, edit),
    edit?.mode !== "remove" && body,
  );
}

function editing(session, { row, mode }) {
  const modes = { change: "Change", remove: "Remove", insert: "Put one before" };
  const one = ([value, label]) =>
    c.button(label, () => openRow(session, row, value), { "aria-pressed": value === mode });
  return h(
    "div",
    { class: "editing" },
    h("p", {}, `${row.turn}: `, h("b", {}, row.lines.join("; "))),
    h("div", { class: "choice" }, Object.entries(modes).map(one)),
  );
}
