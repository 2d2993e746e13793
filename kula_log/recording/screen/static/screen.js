// The recording screen: puts its parts together, and draws them again after every change.
import { explain, kindBar, saveBar, topBar } from "./bars.js";
import { pegs, sea } from "./board.js";
import { hint } from "./controls.js";
import { h, render } from "./dom.js";
import { mostIslands } from "./drafts.js";
import { history } from "./history.js";
import { panel, showing } from "./panel.js";
import { Session } from "./session.js";
import { chooser } from "./setup.js";

/** Show the screen in `parent`, served from `base`, and return a function that ends it. */
export function start(parent, base) {
  const root = Object.assign(document.createElement("div"), { className: "screen", hidden: true });
  const styles = Object.assign(document.createElement("link"), {
    rel: "stylesheet",
    href: `${base}screen.css`,
  });
  styles.onload = () => (root.hidden = false);
  root.onkeydown = (event) => event.stopPropagation(); // the dashboard has keys of its own
  parent.append(styles, root);

  let session;
  const draw = () => render(root, [layout(session, open)]);
  function open(log) {
    const address = new URL(location.href);
    if (log) address.searchParams.set("log", log);
    else address.searchParams.delete("log");
    window.history.replaceState(window.history.state, "", address);
    session?.stop();
    session = new Session(base, log, draw);
  }
  open(new URLSearchParams(location.search).get("log") ?? "");

  return () => {
    session.stop();
    styles.remove();
    root.remove();
  };
}

function layout(session, open) {
  const { view, game, failure } = session;
  const page = (name, ...parts) => h("div", { class: `layout ${name}` }, parts);
  const alone = (...parts) => page("plain", h("section", { class: "panel" }, parts));
  const leave = session.log ? () => open("") : null;
  if (!view) {
    const back = leave && h("button", { onclick: leave }, "Another game");
    return alone(
      failure && h("div", { class: "form" }, h("p", { class: "error" }, explain(failure)), back),
    );
  }
  if (view.logs) return alone(chooser(view, open));
  const top = topBar(session, leave);
  if (view.watching) {
    if (!game) return alone(hint("The game has not begun."));
    const aside = ["rules", "result"].includes(showing(session))
      ? panel(session)
      : history(session);
    return page("watching", top, pegs(session), sea(session), aside);
  }
  if (!game || ["begin", "setup"].includes(session.form.kind))
    return page("plain", top, panel(session), saveBar(session));
  const entry = h("div", { class: "entry" }, panel(session), saveBar(session), kindBar(session));
  const parts = [pegs(session), sea(session), entry, history(session)];
  const states = {
    "with-log": session.sheet === "log",
    "with-list": session.sheet === "rules", // on a phone, a long list takes the map's room
    "with-player": session.draft?.player && !game.opener && !session.sheet,
    "without-map": showing(session) !== "form" || !mostIslands(session.form),
  };
  const classes = Object.keys(states).filter((name) => states[name]);
  return page(["recording", ...classes].join(" "), top, parts);
}
