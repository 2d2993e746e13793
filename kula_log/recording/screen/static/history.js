// The game so far, latest first. A tap on an event opens it for correction.
import { button, hint } from "./controls.js";
import { h } from "./dom.js";
import { openRow } from "./forms.js";

export function told({ lines, pegs, cautions }) {
  return [
    lines.map((line) => h("b", {}, line)),
    cautions.map((caution) => h("small", { class: "caution" }, caution)),
    pegs.map((peg) => h("small", {}, peg)),
  ];
}

export function history(session) {
  const { history: rows, earlier } = session.game;
  const one = (row, index) => [
    row.turn !== rows[index - 1]?.turn && h("h3", {}, row.turn),
    button(told(row), () => openRow(session, row), {
      class: "event",
      "aria-pressed": session.draft?.edit?.row.at === row.at,
      disabled: session.view.watching,
    }),
  ];
  return h(
    "section",
    { class: "history", "aria-label": "The game so far" },
    rows.length ? rows.map(one) : hint("Events will be listed here. Tap one to change it."),
    earlier > 0 && button("Show earlier events", () => session.showEarlier(), { class: "quiet" }),
  );
}
