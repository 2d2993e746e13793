// The bars that never move: the status on top, Save below the form, and the kinds of entry.
import { button } from "./controls.js";
import { h } from "./dom.js";
import { FORMS, openForm } from "./forms.js";
import { told } from "./history.js";
import { otherKula, showing } from "./panel.js";
import { lost, refusal, unsentList } from "./unsaved.js";

const flip = (session, sheet) => () =>
  session.show({ sheet: session.sheet === sheet ? null : sheet });

export function topBar(session, leave) {
  const { game, view } = session;
  const [tone, words] = status(session);
  const about = [game?.origin, view.log, game?.rules.title].filter(Boolean).join(" · ");
  return h(
    "header",
    { class: "top" },
    leave && button("‹", leave, { "aria-label": "Another game", title: "Another game" }),
    button(
      [h("b", {}, game?.situation ?? "No game yet"), h("small", {}, about)],
      flip(session, "rules"),
      {
        class: "situation",
        title: "The rules in force",
        disabled: !game || session.form.kind === "begin",
      },
    ),
    h("span", { class: `status ${tone}`, role: "status" }, words),
    game && !view.watching && [undo(session), step(session, "redo", "Redo", "↷")],
  );
}

function step(session, name, label, glyph, offer = session.unsent ? null : session.view[name]) {
  // With a form open, Undo could be taken to mean the last tap in it.
  const inForm = session.draft && showing(session) !== "offers";
  const words = offer ? `${label}: ${offer.words}` : label;
  const act = () =>
    offer.of ? session.tap({ do: name, of: offer.of }, { words }) : session.withdraw();
  return button(glyph, act, {
    "aria-label": label,
    title: inForm ? "Save or cancel the draft first" : words,
    disabled: !offer || Boolean(inForm) || session.justTapped,
  });
}

/** Without a connection, Undo takes back the last unsent entry. */
function undo(session) {
  const { outbox, failure } = session;
  const unsent = failure && !outbox.refused ? outbox.latest : undefined;
  return step(session, "undo", "Undo", "↶", unsent);
}

function status({ failure, unsent, outbox, draft, view }) {
  if (outbox?.refused) return ["bad", "Not saved"];
  if (unsent) return failure ? ["bad", `${unsent} not saved yet`] : ["busy", "Saving…"];
  if (failure) return ["bad", failure.status === 409 ? "Log at fault" : "No connection"];
  if (view.restore) return ["bad", "Entries lost"];
  if (view.watching) return ["good", "Watching"];
  if (draft || !view.game) return ["busy", "Draft"];
  return ["good", "Saved"];
}

export function explain({ status, message }) {
  if (status === 409) return message;
  if (status === 403) return "The server has a new address. Open that.";
  return "There is no connection. What you enter is kept here, and saved when it is back.";
}

export function saveBar(session) {
  if (session.outbox.refused) return refusal(session);
  const { draft, failure, unsent, view } = session;
  if (view.restore && !unsent && !failure) return lost(session);
  const label = session.form.kind === "begin" ? "Begin" : "Save";
  return h(
    "footer",
    { class: "save" },
    h(
      "div",
      { class: "said", "aria-live": "polite" },
      failure && h("small", { class: "caution" }, explain(failure)),
      failure && unsent > 0 && !draft && unsentList(session),
      view.notices.map((notice) => h("small", { class: "caution" }, notice)),
      draft || !session.game ? aboutDraft(session) : lastSaved(session),
    ),
    h(
      "div",
      { class: "actions", "data-idle": !draft && Boolean(session.game) },
      button("Cancel", () => session.cancel(), { disabled: !draft }),
      button(label, () => session.save(), { class: "primary", disabled: !session.maySave }),
    ),
  );
}

function aboutDraft(session) {
  const { lacking, preview } = session;
  if (lacking) return h("span", { class: "hint" }, lacking);
  if (!preview) return null;
  if (!preview.refusal) {
    const effects = preview.effects.map((effect) => h("small", { class: "effect" }, effect));
    return told({
      ...preview,
      lines: [preview.words],
      pegs: effects.length ? [] : preview.pegs,
    }).concat(effects);
  }
  const { message, mayStand } = preview.refusal;
  return [
    h("span", { class: session.draft ? "error" : "hint" }, message),
    mayStand && button("Let it stand", () => session.set({ bent: true })),
  ];
}

function lastSaved({ notice, game, unsent }) {
  if (notice) return h("span", {}, notice);
  const [last] = game.history;
  if (unsent || !last) return null;
  const noGift = last.events[0].type === "deliver" && !game.offers.length;
  return [
    told(last),
    noGift && h("small", {}, "No gift is legal here. If one was made, tap Kula."),
  ];
}

export function kindBar(session) {
  const shown = session.sheet === "log" ? "log" : showing(session);
  const current = shown === "form" ? session.form.kind : shown;
  const tab = (label, act, ...names) =>
    button(label, act, { "aria-pressed": names.includes(current), class: names[0] });
  const toForm = (kind) => tab(FORMS[kind].name, () => openForm(session, kind), kind);
  const toKula = () => {
    if (session.draft?.edit || !session.game.offers.length) otherKula(session);
    else if (session.draft?.kind === "kula") session.cancel();
    else session.show({ sheet: session.draft && "offers" });
  };
  return h(
    "nav",
    { class: "kinds", "aria-label": "What happened" },
    toForm("explore"),
    toForm("deliver"),
    tab("Kula", toKula, "kula", "offers"),
    toForm("build"),
    toForm("rot"),
    tab("More", flip(session, "more"), "more"),
    tab("Log", flip(session, "log"), "log"),
  );
}
