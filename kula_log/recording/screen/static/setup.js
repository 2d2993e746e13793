// Choosing a log, and the form that begins a game or corrects its set-up.
import { button, field, hint, input, select } from "./controls.js";
import { h } from "./dom.js";

export function chooser({ folder, freeName, logs }, open) {
  const begin = (event) => {
    event.preventDefault();
    open(event.target.elements.file.value.trim() || freeName);
  };
  const one = ({ name, about }) =>
    button([h("b", {}, name), h("small", {}, about)], () => open(name), { class: "log" });
  return h(
    "div",
    { class: "form" },
    h("h2", {}, "Record a game"),
    hint(
      `Logs are saved in ${folder}. To record from a phone or a tablet, run: kula table LOG --lan`,
    ),
    h(
      "form",
      { class: "side", onsubmit: begin },
      field("File", h("input", { name: "file", placeholder: freeName, autocomplete: "off" })),
      h("button", { class: "primary" }, "New game"),
    ),
    logs.length > 0 && h("h3", {}, "Or go on with one"),
    logs.map(one),
  );
}

export function setup(session) {
  const isNew = session.form.kind === "begin";
  // Only what is typed in is sent, so that a correction leaves the rest of the header alone.
  const game = { ...(!isNew && session.game.forms.setup), ...session.form.game };
  const set = (fields) => session.set({ game: { ...session.form.game, ...fields } });
  const typed = (name, label, props) =>
    field(
      label,
      input(label, game[name], (value) => set({ [name]: value }), props),
    );
  const uploaded = game.upload === undefined ? [] : [["", `${game.rules} (from this device)`]];
  const ruleSets = [...session.view.ruleSets.map((name) => [name, name]), ...uploaded];
  const chosen = uploaded.length ? "" : (game.rules ?? session.view.ruleSets[0]);
  const upload = ({ target }) => {
    const [file] = target.files;
    const reader = new FileReader();
    reader.onload = () =>
      set({ rules: file.name, upload: String(reader.result).split(",")[1] ?? "" });
    if (file) reader.readAsDataURL(file);
    target.value = ""; // so that the same file can be chosen again after an edit
  };
  const keepsMap = game.keep_map ?? true;
  return [
    typed("players", "Players, in seat order", { placeholder: "Ana, Ben, Cy" }),
    typed("title", "Title (optional)"),
    h(
      "div",
      { class: "side" },
      field(
        "Rules",
        select("Rules", chosen, ruleSets, (rules) => rules && set({ rules, upload: undefined })),
      ),
      h(
        "label",
        { class: "file" },
        "Use a rule file…",
        h("input", { type: "file", onchange: upload }),
      ),
    ),
    typed("brackets", "The multiplier rises every … prestige (optional)", {
      placeholder: "10, or a list such as 8 15 25",
    }),
    h(
      "details",
      {},
      h("summary", {}, "Change settings"),
      session.ruleForm && settings(session, session.ruleForm),
    ),
    isNew &&
      button("Keep the map of this group's last game", () => set({ keep_map: !keepsMap }), {
        class: "toggle",
        "aria-pressed": keepsMap,
      }),
    typed("more", "More header lines (optional)", {
      tag: "textarea",
      rows: 3,
      placeholder: "start 5 fish 5 shells\ntag group Friday club\nresume turn 3",
    }),
  ];
}

/** A box for each setting. Only those that are typed in are changed. */
function settings(session, rules) {
  const one = ({ name, about, value }) => {
    const change = (typed) => {
      const { [name]: _, ...others } = session.form.settings;
      session.set({ settings: typed.trim() ? { ...others, [name]: typed } : others });
    };
    const box = input(name, session.form.settings[name], change, {
      placeholder: value,
      autocapitalize: "off",
    });
    return h("label", { class: "setting" }, h("span", {}, about, h("small", {}, name)), box);
  };
  return h("div", {}, rules.settings.map(one));
}
