// Entries on their way to the log, in order. Each has an id, so sending one twice does no harm.

export function newId() {
  const bytes = crypto.getRandomValues(new Uint8Array(12)); // randomUUID would need HTTPS
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

export class Outbox {
  /** `send` takes an entry, and returns its refusal if any. It throws if there is no answer. */
  constructor(storage, send) {
    this.storage = storage;
    this.send = send;
    this.sending = false;
    // Each is stored under its own name, so that two tabs cannot overwrite each other's.
    this.waiting = storage.read("entry/").sort((one, other) => one.order - other.order);
  }

  /** The first entry, if it was refused. Those behind it wait until the scribe has decided. */
  get refused() {
    return this.waiting[0]?.refusal ? this.waiting[0] : null;
  }

  /** The last entry that Undo could take back. */
  get latest() {
    return this.waiting.findLast(({ entry }) => !entry.change.of);
  }

  /** Queue an entry. `words` say it to the scribe, and `draft` is the form that it came from. */
  add(entry, words, draft) {
    const order = Math.max(Date.now(), (this.waiting.at(-1)?.order ?? 0) + 1);
    // What comes after a note or a taking back does not depend on its being saved.
    const before = this.waiting.findLast((it) => !it.entry.change.of && it.draft?.kind !== "note");
    this.waiting.push({ entry: { ...entry, follows: before?.entry.id }, words, draft, order });
    this.#store(this.waiting.at(-1));
  }

  /** Have the refused entry sent again, with these fields changed. */
  retry(fields) {
    const item = this.refused;
    Object.assign(item.entry, fields);
    item.refusal = null;
    this.#store(item);
  }

  drop(item) {
    this.waiting = this.waiting.filter((each) => each !== item);
    this.storage.write(`entry/${item.entry.id}`, null);
  }

  async flush() {
    if (this.sending) return;
    this.sending = true;
    try {
      while (this.waiting.length && !this.refused) {
        const item = this.waiting[0];
        item.refusal = await this.send(item.entry);
        // It may have been taken back while it was on its way.
        if (item.refusal && this.waiting.includes(item)) this.#store(item);
        else this.drop(item);
      }
    } finally {
      this.sending = false;
    }
  }

  #store(item) {
    this.storage.write(`entry/${item.entry.id}`, item);
  }
}
