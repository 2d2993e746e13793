// The replay board. Python draws every piece ahead (kula_log/render/board/reel.py); this only shows
// those of one event. A step therefore waits for nothing, and no key press can be lost.

const REST_MS = 300; // how long the board is still before it tells the server, for the charts
const UNSEEN_REST_MS = 2500; // with the charts out of view, redrawing them would only slow a step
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
};
const ICONS = { Play: "M7 4l13 8-13 8z", Pause: "M7 5h3v14H7zM14 5h3v14h-3z" };
const boards = new WeakMap();

export default function ({ parentElement, data, setStateValue }) {
  const root = parentElement.querySelector(".board");
  if (!boards.has(root)) boards.set(root, new Board(root));
  const board = boards.get(root);
  board.tell = (place) => setStateValue("place", place);
  board.load(data);
  return () => board.leave();
}

class Board {
  seq = 0;

  constructor(root) {
    this.root = root;
    this.find = (selector) => root.querySelector(selector);
    this.slider = this.find("input[type=range]");
    this.log = this.find(".log");
    this.slider.addEventListener("input", () => this.jump(this.slider.valueAsNumber));
    this.find("select").addEventListener("change", () => root.focus({ preventScroll: true }));
    root.addEventListener("click", (event) => this.click(event));
    new ResizeObserver(() => this.reel && this.centre()).observe(this.log);
    new ResizeObserver(() => this.measureMap()).observe(this.find(".chart"));
  }

  load({ address, drawing, cue, reel }) {
    this.listen();
    this.address = address;
    const wasAtEnd = this.reel && this.seq === this.reel.events;
    const ordered = cue.number !== this.cue;
    if (!ordered && drawing === this.drawing) return;
    if (ordered && drawing === this.drawing) this.reveal();
    if (drawing !== this.drawing) this.lay(JSON.parse(reel));
    Object.assign(this, { drawing, cue: cue.number });
    if (ordered) {
      this.pause();
      // A choice of game leaves the focus in its box, which would swallow the arrow keys.
      this.root.focus({ preventScroll: true });
      this.show((this.told = cue.seq ?? this.reel.events));
    } else {
      this.show(wasAtEnd ? this.reel.events : this.seq); // follow a log that is growing
    }
  }

  lay(reel) {
    this.reel = reel;
    for (const [part, markup] of Object.entries(reel.parts)) {
      this.find(`[data-part="${part}"]`).innerHTML = markup;
    }
    this.root.classList.toggle("no-map", !reel.parts.map);
    this.measureMap();
    this.slots = [...this.root.querySelectorAll("[data-slot]")].map((element) => ({
      element,
      pieces: reel.pieces[element.dataset.slot] ?? [],
    }));
    this.slider.max = reel.events;
    const every = Math.ceil(reel.turns.length / 24);
    const ticks = reel.turns.filter((_, index) => index % every === 0).map(([seq, name]) => {
      const tick = document.createElement("span");
      tick.textContent = name.replace("Turn ", "");
      tick.style.left = `${(100 * seq) / (reel.events || 1)}%`;
      return tick;
    });
    this.find(".turns").replaceChildren(...ticks);
  }

  // The map shrinks to fit its place. The style sheet needs its scale to keep names legible.
  measureMap() {
    const map = this.find(".map");
    if (map) map.style.setProperty("--scale", map.getScreenCTM()?.a || 1);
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
    document.addEventListener("scroll", () => this.report(), options);
  }

  leave() {
    this.listening?.abort();
    this.listening = null;
    this.setPlaying(null);
    clearTimeout(this.resting);
  }

  press(event) {
    const target = event.composedPath()[0];
    const step = KEYS[(event.shiftKey ? "Shift+" : "") + event.key];
    if (!step || event.ctrlKey || event.metaKey || event.altKey) return;
    const typing = "input:not([type=range]), textarea, select, canvas, [role=option], [role^=menu]";
    if (target.closest?.(typing)) return;
    const ours = event.composedPath().includes(this.root);
    if (event.key === " " && target.matches?.(ours ? "button" : "button, a, summary")) return;
    // Below the board, among the charts, the keys that scroll a page still do.
    const scrolls = !["ArrowLeft", "ArrowRight"].includes(event.key);
    if (scrolls && this.root.getBoundingClientRect().top < -100) return;
    event.preventDefault();
    this.step(...step);
  }

  click(event) {
    const button = event.target.closest("[data-step]");
    const line = event.target.closest("[data-seq]");
    if (button) this.step(button.dataset.step, Number(button.dataset.by));
    else if (line && !String(getSelection())) this.jump(Number(line.dataset.seq));
    // After a click by mouse, Space is to play and not to press that button again.
    if (button && event.detail) this.root.focus({ preventScroll: true });
  }

  step(kind, by) {
    const { events, stops } = this.reel;
    const next = () => stops[kind].find((seq) => seq > this.seq);
    if (kind === "play") return this.playing ? this.pause() : this.play();
    if (kind === "start") return this.jump(0);
    if (kind === "end") return this.jump(events);
    if (kind === "event") return this.jump(this.seq + by);
    if (kind === "warning" || kind === "hint") return this.jump(next() ?? stops[kind][0] ?? this.seq);
    this.jump(by > 0 ? (next() ?? events) : (stops[kind].findLast((seq) => seq < this.seq) ?? 0));
  }

  jump(seq) {
    this.setPlaying(null);
    this.show(seq);
  }

  play() {
    const speed = this.find("select");
    const advance = (seq) => {
      const more = seq < this.reel.events;
      this.setPlaying(more ? setTimeout(() => advance(seq + 1), speed.value) : null);
      this.show(seq);
    };
    advance(this.seq < this.reel.events ? this.seq + 1 : 0);
  }

  pause() {
    this.setPlaying(null);
    this.report();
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
    const { first, last, events, turns } = this.reel;
    const seq = (this.seq = Math.max(0, Math.min(wanted, events)));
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
    this.remember();

    const drawn = first <= seq && seq <= last;
    this.root.classList.toggle("waiting", !drawn);
    if (drawn) this.draw();
    clearTimeout(this.resting);
    if (drawn && this.playing) return;
    const chartsInView = this.root.getBoundingClientRect().bottom < innerHeight - 100;
    const rest = chartsInView ? REST_MS : UNSEEN_REST_MS;
    this.resting = setTimeout(() => this.report(), drawn ? rest : REST_MS / 6);
  }

  draw() {
    const { seq, log } = this;
    for (const slot of this.slots) {
      const shown = slot.pieces.filter(([first, last]) => first <= seq && seq <= last);
      const markup = shown.map((piece) => piece[2]).join("");
      if (markup !== slot.markup) slot.element.innerHTML = slot.markup = markup;
    }
    log.querySelector("[aria-current]")?.removeAttribute("aria-current");
    log.querySelector(`[data-seq="${seq}"]`).ariaCurrent = "step";
    this.centre();
    this.root.dataset.event = seq;
  }

  centre() {
    const line = this.log.querySelector("[aria-current]");
    if (!line) return;
    // The errors follow the last line, so at the end leave more room below.
    const part = this.seq === this.reel.events ? 0.25 : 0.5;
    const above = (this.log.clientHeight - line.offsetHeight) * part;
    this.log.scrollTop = line.offsetTop - Math.max(above, 28);
  }

  // Put the event in the address, without filling the browser's history.
  remember() {
    const url = new URL(location);
    url.search = new URLSearchParams({ ...this.address, event: this.seq });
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
    this.tell({ cue: this.cue, seq: this.seq });
  }

  reveal() {
    const calm = matchMedia("(prefers-reduced-motion: reduce)").matches;
    this.root.scrollIntoView({ block: "nearest", behavior: calm ? "auto" : "smooth" });
  }
}
