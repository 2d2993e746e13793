// What stands beside the map: a form, the gifts on offer, the menu, the rules or the result.
import { button, hint } from "./controls.js";
import { h } from "./dom.js";
import { blank, toDraft } from "./drafts.js";
import { FORMS, form, openForm } from "./forms.js";

// A return comes to stand where its gift stood, so even a slow second tap must miss it.
const GIFT_PAUSE_MS = 900;
const MORE = [
  "gap",
  "has",
  "check",
  "note",
  "discard",
  "market",
  "adjust",
  "pass",
  "line",
  "setup",
  "rename",
  "island",
  "end",
];

/** Name what the panel shows: a sheet, "result", "offers" or "form". */
export function showing(session) {
  if (session.sheet === "offers" && !session.game?.offers.length) return "form";
  if (session.sheet && session.sheet !== "log") return session.sheet;
  if (session.draft || !session.game) return "form";
  if (session.game.verdict.length) return "result";
  return session.game.offers.length ? "offers" : "form";
}

export function panel(session) {
  const name = showing(session);
  const content = { more, rules, result, offers, form }[name](session);
  // A new key makes a new element, which is scrolled to its top.
  const key =
    name === "form" ? session.form.kind : name + (name === "offers" ? session.view.base : "");
  return h("section", { class: `panel${session.justTapped ? " paused" : ""}`, key }, content);
}

export function otherKula(session, fields) {
  openForm(session, "kula", { player: session.mover, source: "bought", ...fields });
}

function offers(session) {
  const disabled = session.justTapped || session.unsent > 0;
  const offer = ({ item, token, pays, events }) =>
    button(
      [
        h("span", { html: token }),
        h(
          "span",
          {},
          h("b", {}, item),
          pays.map((line) => h("small", {}, line)),
        ),
      ],
      () => session.tap({ do: "add", events }, { draft: toDraft(events), pause: GIFT_PAUSE_MS }),
      { class: "offer", disabled },
    );
  const group = ({ title, player, doubtful, moves }) => {
    const { colour } = session.game.players.find(({ name }) => name === player);
    const heading = doubtful ? `${title}, if the gap explains it` : title;
    return h(
      "div",
      {
        class: `offers${doubtful ? " doubtful" : ""}`,
        role: "group",
        "aria-label": heading,
        style: `--seat: ${colour}`,
      },
      h("h2", {}, heading),
      moves.map(offer),
    );
  };
  return h(
    "div",
    { class: `form${disabled ? " waiting" : ""}` },
    session.failure && session.unsent
      ? hint('The legal moves are not known without a connection. Tap "Another payment".')
      : session.game.offers.map(group),
    h(
      "div",
      { class: "side" },
      button("Another payment", () => otherKula(session), { class: "quiet" }),
      button("A bent rule", () => otherKula(session, { bent: true }), { class: "quiet" }),
    ),
    hint(session.draft ? "Your draft is kept." : "For the next delivery, tap its player."),
  );
}

function more(session) {
  return h(
    "div",
    { class: "menu" },
    MORE.map((kind) => button(FORMS[kind].name, () => openForm(session, kind))),
    button("A bent rule", () => otherKula(session, { bent: true })),
    button("Tidy the map", () => session.tap({ do: "tidy" })),
  );
}

function rules(session) {
  const { lines, settings } = session.game.rules;
  const one = ({ about, value }) =>
    h("p", { class: "setting" }, h("span", {}, about), h("b", {}, value));
  return h(
    "div",
    { class: "form" },
    h("h2", {}, "The rules in force"),
    lines.map((line) => h("code", {}, line)),
    !session.view.watching &&
      button(FORMS.setup.name, () => openForm(session, "setup"), { class: "quiet" }),
    h("div", {}, settings.map(one)),
  );
}

function result(session) {
  const { verdict, winners, forms } = session.game;
  const href = `${session.base}postmortem?${new URLSearchParams({ log: session.log })}`;
  return h(
    "div",
    { class: "form" },
    h("h2", {}, verdict[0]),
    verdict.slice(1).map(hint),
    h("a", { class: "primary", href, rel: "noreferrer" }, "See the post-mortem"),
    !session.view.watching &&
      h(
        "div",
        { class: "side" },
        button(FORMS.winners.name, () => openForm(session, "winners", { winners })),
        button("Reopen the game", () => session.tap({ do: "reopen" }), {
          disabled: session.justTapped,
        }),
        button("Next game", () => session.replaceDraft(blank("begin", { game: forms.begin }))),
      ),
  );
}
