// What the save bar says of entries that are not in the log: unsent, refused, or lost from it.
import { button } from "./controls.js";
import { h } from "./dom.js";

// One tap selects them all, to be copied.
const lines = (all) => h("div", { class: "lines" }, all.join("\n"));

export function unsentList({ outbox }) {
  return [
    h("small", {}, "Not saved yet. If the server now has another port, copy them from here:"),
    lines(outbox.waiting.map(({ words }) => words)),
  ];
}

export function refusal(session) {
  const { outbox } = session;
  const item = outbox.refused;
  const { message, mayInsist, mayStand, cameIn = [], base } = item.refusal;
  const answer = (label, act) =>
    button(
      label,
      () => {
        act();
        session.sendAndPause();
      },
      { disabled: session.justTapped },
    );
  const retry = (label, fields) => answer(label, () => outbox.retry(fields));
  // Either answer holds only for the version of the log that the scribe was shown.
  const change = () => {
    outbox.drop(item);
    session.replaceDraft({ ...item.draft, base, parked: session.draft });
  };
  let again = retry("Try again", {});
  if (mayInsist) again = retry("Save anyway", { base, follows: "", insist: true });
  if (mayStand) again = retry("Let it stand", { change: { ...item.entry.change, bent: true } });
  return question(
    [
      h("b", {}, `Not saved: ${item.words ?? item.entry.change.do}`),
      h("span", { class: "error" }, message),
      cameIn.length > 0 && [h("small", {}, "Meanwhile:"), lines(cameIn)],
      session.unsent > 1 && h("small", {}, `Waiting behind it: ${session.unsent - 1}`),
    ],
    answer("Discard it", () => outbox.drop(item)),
    item.draft && answer("Change it", change),
    again,
  );
}

export function lost(session) {
  const { of, words } = session.view.restore;
  const answer = (label, name) =>
    button(label, () => session.tap({ do: name, of }, { words: label }), {
      disabled: session.justTapped,
    });
  return question(
    [
      h("b", {}, "The log no longer holds what was saved here."),
      h("small", {}, "Another program changed it, or put an older copy in its place."),
      lines([words]),
    ],
    answer("Leave it out", "dismiss"),
    answer("Put it back", "restore"),
  );
}

function question(said, ...actions) {
  return h(
    "footer",
    { class: "save refused", role: "alert" },
    h("div", { class: "said" }, said),
    h("div", { class: "actions" }, actions),
  );
}
