// The board as a Streamlit component. It keeps the address up to date, and tells the server where
// it comes to rest and which alternative is chosen.
import { Board } from "../../kula_log/render/templates/board.js";

const REST_MS = 2500; // how long the board is still before it tells the server, which slows a step
const UNDRAWN_REST_MS = 50; // the same, where the server has yet to draw the event
const boards = new WeakMap();

export default function ({ parentElement, data, setStateValue, setTriggerValue }) {
  const root = parentElement.querySelector(".board");
  if (!boards.has(root)) boards.set(root, new DashboardBoard(root));
  const board = boards.get(root);
  board.tell = (place) => setStateValue("place", place);
  board.choose = (option) => setTriggerValue("option", option);
  board.load(data);
  return () => board.leave();
}

class DashboardBoard extends Board {
  tell; // these two send to the server, and each run of the page brings new ones
  choose;

  load({ address, aliases, drawing, request, frames, isBranch }) {
    this.listen();
    this.address = address;
    this.aliases = aliases;
    this.path = location.pathname;
    this.isBranch = isBranch;
    this.root.classList.toggle("branch", isBranch);
    const wasAtEnd = this.frames && this.seq === this.frames.events;
    const ordered = request.number !== this.request;
    if (!ordered && drawing === this.drawing) return;
    if (ordered && (isBranch || drawing === this.drawing)) this.reveal(isBranch);
    if (drawing !== this.drawing) this.lay(JSON.parse(frames));
    this.drawing = drawing;
    this.request = request.number;
    if (ordered) {
      this.pause();
      if (!isBranch) history.replaceState(null, ""); // this place is no longer a branch
      // A choice of game leaves the focus in its box, which would swallow the arrow keys. But a
      // list that was opened while the board was on its way would close.
      if (document.activeElement.ariaExpanded !== "true") this.root.focus({ preventScroll: true });
      this.told = request.seq ?? this.frames.events;
      this.show(this.told);
    } else {
      this.show(wasAtEnd ? this.frames.events : this.seq); // follow a log that is growing
    }
  }

  listen() {
    if (this.listening) return;
    this.listening = new AbortController();
    const options = { signal: this.listening.signal, capture: true };
    document.addEventListener("keydown", (event) => this.press(event), options);
    // A report that came just after a click on another page's link would cancel that click.
    const leaving = (event) => event.composedPath().includes(this.root) || this.pause();
    document.addEventListener("pointerdown", leaving, options);
    document.addEventListener("focusin", leaving, options);
    addEventListener("popstate", () => this.followAddress(), options);
  }

  leave() {
    this.listening?.abort();
    this.listening = null;
    this.setPlaying(null);
    clearTimeout(this.resting);
  }

  // The board is the top of its page. Only further down it do these keys scroll.
  takesScrollKeys() {
    return this.root.getBoundingClientRect().top >= -100;
  }

  click(event) {
    const option = event.target.closest("[data-decision]");
    if (!option) return super.click(event);
    this.setPlaying(null);
    clearTimeout(this.resting);
    history.pushState({ drawing: this.drawing, option: { ...option.dataset } }, "");
    this.choose({ request: this.request, ...option.dataset });
  }

  // A click is a place to come Back to, where a step is not. A branch is one such place.
  visit(seq) {
    if (!this.isBranch && seq !== this.seq) history.pushState(null, "");
    super.visit(seq);
  }

  // After Back or Forward. Streamlit follows a change of page or game, but not one within a game.
  followAddress() {
    this.setPlaying(null);
    clearTimeout(this.resting);
    const asked = new URLSearchParams(location.search);
    const isAsked = ([game, file]) => game === asked.get("game") && file === asked.get("file");
    const seq = Number.parseInt(asked.get("event"), 10);
    if (location.pathname !== this.path || !this.aliases.some(isAsked) || !(seq >= 0)) return;
    // An option's numbers mean nothing once the log has been edited.
    const option = history.state?.drawing === this.drawing ? history.state.option : null;
    if (option || this.isBranch) this.choose({ request: this.request, seq, ...option });
    else this.show(seq);
  }

  pause() {
    super.pause();
    this.report();
  }

  show(wanted) {
    super.show(wanted);
    this.remember();
    clearTimeout(this.resting);
    if (this.drawn && this.playing) return;
    this.resting = setTimeout(() => this.report(), this.drawn ? REST_MS : UNDRAWN_REST_MS);
  }

  // Put the event in the address, without filling the browser's history. A branch's address has
  // an event already: the one at which it left the game.
  remember() {
    const url = new URL(location.href);
    url.search = `${new URLSearchParams({ ...this.address, event: this.address.event ?? this.seq })}`;
    try {
      if (url.href !== location.href) history.replaceState(history.state, "", url);
    } catch {
      // Safari limits how often this may be done. `report` tries again after a rest.
    }
  }

  report() {
    clearTimeout(this.resting);
    if (this.told === undefined || this.seq === this.told) return;
    this.told = this.seq;
    this.remember();
    this.tell({ request: this.request, seq: this.seq });
  }

  reveal(withBanner) {
    const calm = matchMedia("(prefers-reduced-motion: reduce)").matches;
    const block = withBanner ? "start" : "nearest";
    this.root.scrollIntoView({ block, behavior: calm ? "auto" : "smooth" });
  }
}
