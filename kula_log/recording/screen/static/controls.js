// The controls that forms are made of. Each shows a part of the draft, and changes it.
import { slots, TRACKS, UNKNOWN } from "./amounts.js";
import { h } from "./dom.js";
import { withTypedIsland } from "./drafts.js";

export const button = (label, onclick, props = {}) =>
  h("button", { type: "button", onclick, ...props }, label);
export const hint = (text) => h("p", { class: "hint" }, text);
export const row = (label, ...controls) =>
  h(
    "div",
    { class: "row", role: "group", "aria-label": label },
    h("span", { class: "label" }, label),
    controls,
  );

/** A handler for keys. It returns nothing, since false would swallow the key. */
export const onEnter = (act) => (event) => {
  if (event.key === "Enter" && !event.isComposing) act();
};

/** Buttons of which one is chosen. `options` are pairs of a value and its label. */
export function choice(session, field, options) {
  const chosen = JSON.stringify(session.form[field]);
  const one = ([value, label]) =>
    button(label, () => session.set({ [field]: value }), {
      "aria-pressed": JSON.stringify(value) === chosen,
    });
  return h("div", { class: "choice" }, options.map(one));
}

export function toggle(session, field, label) {
  const on = Boolean(session.form[field]);
  return button(label, () => session.set({ [field]: !on }), {
    class: "toggle",
    "aria-pressed": on,
  });
}

export function input(label, value, change, props = {}) {
  const { tag = "input", ...rest } = props;
  const oninput = (event) => change(event.target.value);
  return h(tag, {
    key: label,
    "aria-label": label,
    value: value ?? "",
    autocomplete: "off",
    oninput,
    ...rest,
  });
}

export const field = (label, control) =>
  h("label", { class: "field" }, h("span", {}, label), control);

export function text(session, label, props) {
  const onkeydown = onEnter(() => session.save());
  return field(
    label,
    input(label, session.form.text, (text) => session.set({ text }), { onkeydown, ...props }),
  );
}

export function number(session, name, label, placeholder = "") {
  const change = (typed) => session.set({ numbers: { ...session.form.numbers, [name]: typed } });
  return field(
    label,
    input(label, session.form.numbers[name], change, { inputmode: "numeric", placeholder }),
  );
}

export function select(label, value, options, change) {
  const onchange = (event) => change(event.target.value);
  const listed = options.map(([value, text]) => h("option", { value }, text));
  return h("select", { "aria-label": label, value, onchange }, listed);
}

export function colours(session) {
  const one = ({ name, paint: [fill, ink] }) => {
    const chosen = session.form.colour === name;
    const props = { "aria-pressed": chosen, style: `--fill: ${fill}; --on-fill: ${ink}` };
    return button(name, () => session.set({ colour: chosen ? undefined : name }), props);
  };
  return h(
    "div",
    { class: "colours", role: "group", "aria-label": "Colour" },
    session.game.colours.map(one),
  );
}

export function winners(session, label) {
  const chosen = session.form.winners ?? [];
  const names = session.game.players.map(({ name }) => name);
  const one = (name) => {
    const winners = names.filter((each) => chosen.includes(each) !== (each === name));
    return button(h("bdi", {}, name), () => session.set({ winners }), {
      "aria-pressed": chosen.includes(name),
      "aria-label": `${name} won`,
    });
  };
  return [h("h3", {}, label), h("div", { class: "choice" }, names.map(one))];
}

/** The items that the log gives the player, to be struck out, and buttons to add others. */
export function hand(session) {
  const { player, hands } = session.form;
  const { gained = [], gone = [] } = hands?.[player] ?? {};
  const set = (fields) =>
    session.set({ hands: { ...hands, [player]: { gained, gone, ...fields } } });
  const named = ({ kind, size, stale }) => `${stale ? "stale" : "fresh"} ${size} ${kind}`;
  const without = (items, item) => {
    const at = items.findIndex((each) => named(each) === named(item));
    return items.filter((_, index) => index !== at);
  };
  const chip = (item, remove) =>
    button(named(item), remove, { class: "chip", "aria-label": `Remove ${named(item)}` });
  const logged = session.game.players.find(({ name }) => name === player)?.kula ?? [];
  const add = (item) =>
    button(`+ ${named(item)}`, () =>
      gone.some((each) => named(each) === named(item))
        ? set({ gone: without(gone, item) })
        : set({ gained: [...gained, item] }),
    );
  const items = ["fish", "shell"].flatMap((kind) =>
    ["small", "large"].flatMap((size) => [false, true].map((stale) => ({ kind, size, stale }))),
  );
  return [
    h("h3", {}, "In hand"),
    h(
      "div",
      { class: "choice" },
      gone.reduce(without, logged).map((item) => chip(item, () => set({ gone: [...gone, item] }))),
      gained.map((item) => chip(item, () => set({ gained: without(gained, item) }))),
    ),
    h("div", { class: "items" }, items.map(add)),
  ];
}

/** The islands tapped so far, and a box for one that is not on the map. */
export function islands(session) {
  const { form } = session;
  const remove = (index) => session.set({ islands: form.islands.filter((_, at) => at !== index) });
  const chips = form.islands.map((name, index) =>
    button(h("bdi", {}, name), () => remove(index), {
      class: "chip",
      "aria-label": `Remove ${name}`,
    }),
  );
  const box = input("New island", form.newIsland, (newIsland) => session.set({ newIsland }), {
    id: "new-island",
    placeholder: "New island",
    enterkeyhint: "done",
    onkeydown: onEnter(() => session.set(withTypedIsland(session.form))),
  });
  return h("div", { class: "islands" }, h("span", { class: "chips" }, chips), box);
}

function inSlot(session, slot) {
  const { amounts } = session.form;
  const found = amounts.find((amount) => amount.slot === slot.slot);
  const change = (typed) => {
    const changed = found
      ? amounts.map((a) => (a === found ? { ...a, typed } : a))
      : [...amounts, { ...slot, typed }];
    session.set({ amounts: changed });
  };
  return [found?.typed ?? "", change];
}

/** A button for each small amount, and a box for any other. */
export function quickAmount(session, label, slot) {
  const [typed, change] = inSlot(session, slot);
  const one = (amount) =>
    button(amount, () => change(amount === typed ? "" : amount), {
      "aria-pressed": amount === typed,
      "aria-label": `${amount} ${label}`,
    });
  const box = input(label, typed, change, { inputmode: "numeric", placeholder: "other" });
  return row(label, h("div", { class: "choice amounts" }, [..."12345", UNKNOWN].map(one), box));
}

export function cost(session) {
  return [
    h("h3", {}, "What it cost"),
    ["fish", "shells"].map((track) => quickAmount(session, track, slots.cost(track))),
  ];
}

export function production(session) {
  const stepper = (name, track) => {
    const [typed, change] = inSlot(session, slots.production(name, track));
    const step = (by) => () => change(String(Math.max((Number(typed) || 0) + by, 0) || ""));
    return h(
      "div",
      { class: `stepper ${track}` },
      typed
        ? button("−", step(-1), { "aria-label": `${name}: fewer ${track}` })
        : button(UNKNOWN, () => change(UNKNOWN), { "aria-label": `${name}: unknown ${track}` }),
      input(`${name}: ${track}`, typed, change, { inputmode: "numeric", placeholder: track }),
      button("+", step(1), { "aria-label": `${name}: more ${track}` }),
    );
  };
  const one = ({ name, short, mark }) =>
    h(
      "div",
      { class: "row", role: "group", "aria-label": name },
      h("span", { class: "who" }, h("span", { html: mark }), h("bdi", { title: name }, short)),
      stepper(name, "fish"),
      stepper(name, "shells"),
    );
  return [h("h3", {}, "Production"), session.game.players.map(one)];
}

/** Any gain or payment that has no place of its own in the form. */
export function otherAmounts(session) {
  const { amounts, player } = session.form;
  const names = session.game.players.map(({ name }) => [name, name]);
  const one = (amount) => {
    const change = (fields) =>
      session.set({ amounts: amounts.map((a) => (a === amount ? { ...a, ...fields } : a)) });
    const remove = () => session.set({ amounts: amounts.filter((each) => each !== amount) });
    return h(
      "div",
      { class: "other" },
      select("Player", amount.player, names, (player) => change({ player })),
      select(
        "Gains or pays",
        String(amount.sign),
        [
          ["1", "gains"],
          ["-1", "pays"],
        ],
        (s) => change({ sign: Number(s) }),
      ),
      input("Amount", amount.typed, (typed) => change({ typed }), {
        inputmode: "numeric",
        placeholder: "0",
      }),
      select("Track", amount.track, Object.entries(TRACKS), (track) => change({ track })),
      input("For", amount.why, (why) => change({ why }), {
        class: "why",
        placeholder: "For what (optional)",
      }),
      button(UNKNOWN, () => change({ typed: UNKNOWN }), { "aria-label": "Unknown amount" }),
      button("Remove", remove),
    );
  };
  const fresh = { player: player ?? names[0][0], sign: 1, track: "vp", typed: "", why: "" };
  return [
    h("div", { class: "others" }, amounts.filter((amount) => !amount.slot).map(one)),
    button("Add a gain or a payment", () => session.set({ amounts: [...amounts, fresh] }), {
      class: "quiet",
    }),
  ];
}
