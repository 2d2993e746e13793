// One device's state: the game as the server last showed it, the draft, and the outbox.
import { blank, Lacking, toChange } from "./drafts.js";
import { newId, Outbox } from "./outbox.js";
import { ask } from "./server.js";
import { Storage, tabId } from "./storage.js";
import { inWords } from "./words.js";

const POLL_MS = 300;
const DOUBLE_TAP_MS = 300;
const ROWS = 40;

export class Session {
  view = null; // from the server
  draft = null; // the entry being made
  preview = null; // the server's word on the draft
  ruleForm = null; // the settings of the rule set that a new game starts from
  sheet = null; // "more", "log", "rules" or "offers", shown in the place of the form
  failure = null; // why the last request had no answer
  notice = "";
  zoomed = false;
  justTapped = false; // a second tap would land on whatever took the first one's place
  rows = ROWS;
  outbox = null;

  #device = tabId(newId());
  #saves = 0;
  #pause = null;
  #stopped = false;

  constructor(base, log, draw) {
    this.base = base;
    this.log = log;
    this.draw = draw;
    this.#poll();
  }

  get game() {
    return this.view?.game;
  }

  get unsent() {
    return this.outbox?.waiting.length ?? 0;
  }

  /** The draft, or else the one that a first tap would begin. */
  get form() {
    if (!this.game && this.draft?.kind !== "begin") return blank("begin");
    if (this.draft) return this.draft;
    return this.game.opener ? blank("explore", { player: this.opener }) : blank("deliver");
  }

  /** Who explores next in the opening. That is not known while an entry is on its way. */
  get opener() {
    return this.unsent ? null : this.game.opener;
  }

  /** Whose delivery is the latest, counting those that are not sent yet. */
  get mover() {
    const unsent = this.outbox.waiting.flatMap(({ entry }) =>
      entry.change.do === "add" ? (entry.change.events ?? []) : [],
    );
    return unsent.findLast(({ type }) => type === "deliver")?.player ?? this.game.mover;
  }

  /** What the draft still lacks, or "". */
  get lacking() {
    try {
      toChange(this.form);
      return "";
    } catch (error) {
      if (error instanceof Lacking) return error.message;
      throw error;
    }
  }

  get maySave() {
    if (!this.draft || this.lacking) return false;
    // A correction is saved only once its effects have been on the screen.
    const corrects = !["add", "begin"].includes(toChange(this.draft).do);
    if (corrects) return this.preview?.base === this.view.base;
    return !this.preview?.refusal;
  }

  stop() {
    this.#stopped = true;
  }

  show(fields) {
    Object.assign(this, fields);
    this.draw();
  }

  /** Change some of the draft's fields. */
  set(fields) {
    this.replaceDraft({ ...this.form, ...fields });
  }

  replaceDraft(draft) {
    this.draft = draft && { ...draft, base: draft.base ?? this.view.base };
    this.storage.write("draft", this.draft);
    this.show({ sheet: null, preview: null, notice: draft ? "" : this.notice });
    this.#askForPreview();
  }

  /** Drop the draft, and go back to the one that it interrupted. */
  cancel() {
    this.replaceDraft(this.draft?.parked ?? null);
  }

  save() {
    if (!this.maySave) return;
    const change = toChange(this.draft);
    // The effects of a correction were shown for the game as it is now.
    const base = change.do === "add" ? this.draft.base : this.view.base;
    this.#queue(change, inWords(change), { ...this.draft, parked: null }, base);
    this.flush(); // first, so that the server works while the screen is drawn
    this.notice = "";
    this.cancel();
  }

  /** Queue a change that one tap makes. `pause` is in milliseconds. */
  tap(change, { words = inWords(change), draft = null, pause = undefined } = {}) {
    this.#queue(change, words, draft, this.view.base);
    // A parked delivery waits until the exchange is over.
    if (this.sheet !== "offers") this.sheet = null;
    this.notice = "";
    this.sendAndPause(pause);
  }

  /** Take back the last unsent entry. The server is told, since it may have arrived after all. */
  withdraw() {
    const item = this.outbox.latest;
    this.outbox.drop(item);
    this.tap({ do: "withdraw", of: item.entry.id }, { words: `Taken back: ${item.words}` });
  }

  /** Send what a tap has decided, and take no second tap until its result has been seen. */
  async sendAndPause(pause = DOUBLE_TAP_MS) {
    clearTimeout(this.#pause);
    const sent = this.flush();
    this.show({ justTapped: true });
    await sent;
    this.#pause = setTimeout(() => this.show({ justTapped: false }), pause);
  }

  #queue(change, words, draft, base) {
    this.outbox.add({ id: newId(), device: this.#device, change, base }, words, draft);
  }

  async flush() {
    try {
      await this.outbox?.flush();
    } catch (failure) {
      this.failure = failure;
    }
    this.draw();
  }

  showEarlier() {
    this.rows += 5 * ROWS;
  }

  #ask(route, parameters, body) {
    return ask(this.base, route, { log: this.log, rows: this.rows, ...parameters }, body);
  }

  async #poll() {
    while (!this.#stopped) {
      const saves = this.#saves;
      try {
        const view = await this.#ask("state", { version: this.view?.version ?? "" });
        if (this.#stopped) return;
        const recovered = this.failure;
        this.failure = null;
        // A save that overtook this request has brought a later view.
        if (view && saves === this.#saves && !this.outbox?.sending) this.#take(view);
        if (view || recovered) this.draw();
        if (view?.logs) return; // a list to choose from, and no game to follow
        if (this.unsent && !this.outbox.refused) this.flush();
        if (view || recovered) this.#askForPreview();
      } catch (failure) {
        this.show({ failure });
      }
      await new Promise((resume) => setTimeout(resume, POLL_MS));
    }
  }

  #take(view) {
    if (view.base !== this.view?.base) this.notice = "";
    this.view = view;
    if (this.outbox || view.logs || view.watching) return;
    this.storage = new Storage(view.store);
    this.outbox = new Outbox(this.storage, (entry) => this.#deliver(entry));
    this.draft = this.storage.read("draft")[0] ?? null;
  }

  async #deliver(entry) {
    let answer;
    try {
      answer = await this.#ask("save", {}, entry);
    } catch (failure) {
      if (failure.isFinal) return { message: failure.message };
      throw failure;
    }
    this.#saves += 1;
    this.failure = null;
    if (answer.refusal) return answer.refusal;
    this.#take(answer.view);
    this.notice = answer.notice;
    this.#askForPreview();
    return null;
  }

  async #askForPreview() {
    if (!this.outbox || this.lacking) return;
    const { draft, view } = this;
    let preview;
    try {
      preview = await this.#ask("preview", {}, toChange(this.form));
    } catch (failure) {
      preview = failure.isFinal ? { refusal: { message: failure.message } } : null;
    }
    // While entries are unsent, the server's game is not the one that this draft follows.
    if (draft !== this.draft || view !== this.view || this.unsent) return;
    this.show({ preview, ruleForm: preview?.rules ?? this.ruleForm });
  }
}
