// The table as it stands: each player's pegs, and the map. Both can be tapped.
import { button, onEnter } from "./controls.js";
import { h } from "./dom.js";
import { mostIslands, withIsland, withTypedIsland } from "./drafts.js";
import { FORMS } from "./forms.js";

const REACH = 54; // around an island, in the map's units

/** Whether a tap on the table may begin an entry, or add to one. */
const isOpen = (session) =>
  !session.view.watching && (session.draft || !session.game.verdict.length);

export function pegs(session) {
  const choosing = isOpen(session) && Boolean(FORMS[session.form.kind].does);
  const chosen = session.draft?.player ?? session.opener;
  const total = (amount, unit) => h("span", {}, h("b", {}, amount), ` ${unit}`);
  const card = (player) =>
    button(
      [
        h(
          "span",
          { class: "who" },
          h("span", { html: player.mark }),
          h("bdi", { title: player.name }, player.short),
          player.won && "★",
        ),
        h("span", { class: "totals" }, total(player.prestige, "prestige"), total(player.vp, "VP")),
        player.fish !== null &&
          h(
            "small",
            { class: "totals" },
            total(player.fish, "fish"),
            total(player.shells, "shells"),
          ),
        h(
          "span",
          { class: "hand" },
          h("span", { html: player.hand }),
          player.unsure && h("em", {}, "unsure"),
        ),
      ],
      () => session.set({ player: player.name }),
      {
        class: "card",
        style: `--seat: ${player.colour}`,
        "data-player": player.name,
        "aria-pressed": choosing && chosen === player.name,
        disabled: !choosing,
      },
    );
  const { players } = session.game;
  return h(
    "section",
    { class: "pegs", "data-seats": players.length, "aria-label": "Pegs" },
    players.map(card),
  );
}

export function sea(session) {
  const { box, layers, islands } = session.game.map;
  const { form } = session;
  const tappable = isOpen(session) && mostIslands(form) > 0;
  const places = new Map([
    ...Object.entries(form.places),
    ...islands.map(({ name, x, y }) => [name, [x, y]]),
  ]);
  const path = mostIslands(form) ? form.islands.filter((name) => places.has(name)) : [];

  const tapIsland = (name) => {
    const draft = withTypedIsland(form);
    const again = draft.islands.at(-1) === name;
    session.set(
      again
        ? { ...draft, islands: draft.islands.slice(0, -1) }
        : { ...withIsland(draft, name), spot: null },
    );
  };
  const tapSea = ({ currentTarget: map, target, clientX, clientY }) => {
    if (!tappable || form.kind !== "explore" || target.matches(".reach")) return;
    const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(map.getScreenCTM().inverse());
    session.set({
      ...(form.spot ? withTypedIsland(form) : form),
      spot: [Math.round(x), Math.round(y)],
    });
    map.getRootNode().getElementById("new-island")?.focus();
  };
  const reach = ({ name, x, y }) =>
    h("circle", {
      class: "reach",
      cx: x,
      cy: y,
      r: REACH,
      role: "button",
      tabindex: 0,
      "aria-label": name,
      onclick: () => tapIsland(name),
      onkeydown: onEnter(() => tapIsland(name)),
    });
  const ring = ([cx, cy]) => h("circle", { cx, cy, r: 32 });
  const unsaved = path.filter((name) => !islands.some((island) => island.name === name));
  const label = (name) =>
    h("text", { class: "name", x: places.get(name)[0], y: places.get(name)[1] + 58 }, name);

  return h(
    "section",
    { class: `sea${session.zoomed ? " zoomed" : ""}${path.length ? " drafting" : ""}` },
    h(
      "div",
      { class: "waters" },
      h(
        "svg",
        { class: "map", viewBox: box, "aria-label": "The map", onclick: tapSea },
        layers.map((html) => h("g", { html })),
        h(
          "g",
          { class: "tapped" },
          h("polyline", { points: path.map((name) => places.get(name)).join(" ") }),
          path.map((name) => ring(places.get(name))),
          form.spot && tappable && ring(form.spot),
        ),
        h("g", {}, unsaved.map(label)),
        h("g", {}, tappable && islands.map(reach)),
      ),
    ),
    !places.size &&
      !form.spot &&
      tappable &&
      h("p", { class: "hint" }, "Tap the sea where the first island lies."),
    button(session.zoomed ? "−" : "+", () => session.show({ zoomed: !session.zoomed }), {
      class: "zoom",
      "aria-label": session.zoomed ? "Show the whole map" : "Enlarge the map",
    }),
  );
}
