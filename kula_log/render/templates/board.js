// The replay board. Python draws every piece ahead (kula_log/render/board/frames.py); this shows
// those of one event, and its flows. A step therefore waits for nothing, and no key press is lost.
// The dashboard and the replay file each start it with a few lines of their own.
import { FlowsView, fill } from "./flows.js";
import { nameTurns } from "./race.js";

const KEYS = {
  ArrowLeft: ["event", -1],
  ArrowRight: ["event", 1],
  "Shift+ArrowLeft": ["delivery", -1],
  "Shift+ArrowRight": ["delivery", 1],
  ArrowUp: ["turn", -1],
  ArrowDown: ["turn", 1],
  Home: ["start"],
  End: ["end"],
  " ": ["play"],
  w: ["warning"],
  h: ["hint"],
  m: ["mark"],
  f: ["view"],
  t: ["span"],
};
const ICONS = { Play: "M7 4l13 8-13 8z", Pause: "M7 5h3v14H7zM14 5h3v14h-3z" };

/** Return the event to which a step leads from `seq`. */
export function destination({ events, stops }, seq, kind, by) {
  if (kind === "start") return 0;
  if (kind === "end" || kind === "error") return events;
  if (kind === "event") return Math.max(0, Math.min(seq + by, events));
  const next = stops[kind].find((stop) => stop > seq);
  if (["warning", "hint", "mark"].includes(kind)) return next ?? stops[kind][0] ?? seq;
  return by > 0 ? (next ?? events) : (stops[kind].findLast((stop) => stop < seq) ?? 0);
}

let prefersFlows = false; // outlasts a board, so that the choice holds after a visit to another page

export class Board {
  seq = 0;

  constructor(root) {
    this.root = root;
    this.find = (selector) => root.querySelector(selector);
    this.slider = this.find("input[type=range]");
    this.log = this.find(".log");
    this.flows = new FlowsView(this.find(".flows"), (seq) => this.visit(seq));
    this.slider.addEventListener("input", () => this.jump(this.slider.valueAsNumber));
    this.find("select").addEventListener("change", () => root.focus({ preventScroll: true }));
    root.addEventListener("click", (event) => this.click(event));
    new ResizeObserver(() => this.frames && this.centre()).observe(this.log);
    new ResizeObserver(() => this.measureMap()).observe(this.find(".chart"));
    new ResizeObserver(() => this.frames && this.nameTurns()).observe(this.slider);
  }

  lay(frames) {
    this.frames = frames;
    for (const [part, markup] of Object.entries(frames.parts)) {
      this.find(`[data-part="${part}"]`).innerHTML = markup;
    }
    this.root.classList.toggle("no-map", !frames.parts.map);
    this.flows.lay(frames);
    this.setView();
    this.measureMap();
    this.slots = [...this.root.querySelectorAll("[data-slot]")];
    this.slider.max = frames.events;
    this.nameTurns();
  }

  nameTurns() {
    const { turns, events } = this.frames;
    nameTurns(this.find(".timeline .turns"), turns, { first: 0, last: events });
  }

  /** Show the map or the flows, and have the flows count the game so far or this turn. */
  setView(wantsFlows = prefersFlows, byTurn = this.flows.byTurn) {
    prefersFlows = wantsFlows;
    this.showsFlows = wantsFlows || !this.frames.parts.map;
    this.root.classList.toggle("shows-flows", this.showsFlows);
    this.flows.byTurn = byTurn;
    for (const button of this.root.querySelectorAll(".switches button")) {
      const { step, by } = button.dataset;
      button.ariaPressed = Number(by) === Number(step === "view" ? this.showsFlows : byTurn);
    }
  }

  // The map shrinks to fit its place. The style sheet needs its scale to keep names legible.
  measureMap() {
    const map = this.find(".map");
    if (map) map.style.setProperty("--scale", map.getScreenCTM()?.a || 1);
  }

  press(event) {
    const target = event.composedPath()[0];
    const step = KEYS[(event.shiftKey ? "Shift+" : "") + event.key];
    if (!step || event.ctrlKey || event.metaKey || event.altKey) return;
    const typing = "input:not([type=range]), textarea, select, canvas, [role=option], [role^=menu]";
    if (target.closest?.(typing)) return;
    const ours = event.composedPath().includes(this.root);
    if (event.key === " " && target.matches?.(ours ? "button, summary" : "button, a, summary"))
      return;
    const scrolls = !["ArrowLeft", "ArrowRight", "w", "h", "m", "f", "t"].includes(event.key);
    if (scrolls && !this.takesScrollKeys(ours)) return;
    event.preventDefault();
    this.step(step[0], step[1]);
  }

  // While the focus is elsewhere, the keys that scroll a page still do.
  takesScrollKeys(focused) {
    return focused;
  }

  click(event) {
    const button = event.target.closest("[data-step]");
    const line = event.target.closest("[data-seq]");
    if (button) this.step(button.dataset.step, Number(button.dataset.by));
    else if (line && !line.ariaCurrent && !String(getSelection()))
      this.visit(Number(line.dataset.seq));
    // After a click by mouse, Space is to play and not to press that button again.
    const pressed = button || event.target.closest("[data-flow], .listing");
    if (pressed && event.detail) this.root.focus({ preventScroll: true });
  }

  step(kind, by) {
    if (kind === "play") return this.playing ? this.pause() : this.play();
    if (kind === "view" || kind === "span") {
      // A button names its choice, and a key changes to the other.
      if (kind === "view") this.setView(Boolean(by ?? !this.showsFlows));
      else if (this.showsFlows) this.setView(prefersFlows, Boolean(by ?? !this.flows.byTurn));
      return this.flows.refresh(this.seq);
    }
    this.seeksError = kind === "error";
    this.jump(destination(this.frames, this.seq, kind, by));
  }

  /** Go to an event that was clicked. */
  visit(seq) {
    this.jump(seq);
  }

  jump(seq) {
    this.setPlaying(null);
    this.show(seq);
  }

  play() {
    const speed = this.find("select");
    const advance = (seq) => {
      const more = seq < this.frames.events;
      this.setPlaying(more ? setTimeout(() => advance(seq + 1), speed.value) : null);
      this.show(seq);
    };
    advance(this.seq < this.frames.events ? this.seq + 1 : 0);
  }

  pause() {
    this.setPlaying(null);
  }

  setPlaying(timer) {
    clearTimeout(this.playing);
    this.playing = timer;
    const button = this.find('[data-step="play"]');
    const label = timer ? "Pause" : "Play";
    button.ariaLabel = button.querySelector("small").textContent = label;
    button.querySelector("path").setAttribute("d", ICONS[label]);
  }

  show(wanted) {
    const { first, last, events, turns } = this.frames;
    const seq = Math.max(0, Math.min(wanted, events));
    this.seq = seq;
    const turn = turns.findLast(([start]) => start <= seq)[1];
    this.find(".position b").textContent = turn;
    this.find(".position small").textContent = `event ${seq} of ${events}`;
    this.slider.value = seq;
    this.slider.ariaValueText = `${turn}, event ${seq}`;
    for (const button of this.root.querySelectorAll(".controls button")) {
      const back = button.dataset.step === "start" || button.dataset.by < 0;
      const spent = button.dataset.step === "play" ? !events : seq === (back ? 0 : events);
      button.ariaDisabled = spent;
    }
    this.drawn = first <= seq && seq <= last;
    this.root.classList.toggle("waiting", !this.drawn);
    if (this.drawn) this.draw();
  }

  draw() {
    const { seq, log } = this;
    for (const slot of this.slots) {
      const pieces = this.frames.pieces[slot.dataset.slot] ?? [];
      const shown = pieces.filter(([first, last]) => first <= seq && seq <= last);
      fill(slot, shown.map((piece) => piece[2]).join(""));
    }
    log.querySelector("[aria-current]")?.removeAttribute("aria-current");
    log.querySelector(`[data-seq="${seq}"]`).ariaCurrent = "step";
    if (this.showsFlows) this.flows.show(seq);
    this.centre();
    if (this.seeksError) log.querySelector(".problem.error")?.scrollIntoView({ block: "nearest" });
    this.seeksError = false;
    this.root.dataset.event = seq;
  }

  centre() {
    const line = this.log.querySelector("[aria-current]");
    if (!line) return;
    // The errors follow the last line, so at the end leave more room below.
    const part = this.seq === this.frames.events ? 0.25 : 0.5;
    const above = (this.log.clientHeight - line.offsetHeight) * part;
    this.log.scrollTop = line.offsetTop - Math.max(above, 28);
  }
}
