// What must outlast a reload: the draft, and entries that the server has not yet answered.
// A browser may refuse to store anything, and the screen then works from memory alone.

export class Storage {
  constructor(log) {
    this.prefix = `kula/${log}/`;
  }

  /** Return every value whose name begins so. */
  read(start) {
    try {
      const names = Object.keys(localStorage).filter((name) =>
        name.startsWith(this.prefix + start),
      );
      return names.map((name) => JSON.parse(localStorage.getItem(name)));
    } catch {
      return [];
    }
  }

  /** Keep a value, or forget it if it is null. */
  write(name, value) {
    try {
      if (value === null) localStorage.removeItem(this.prefix + name);
      else localStorage.setItem(this.prefix + name, JSON.stringify(value));
    } catch (error) {
      console.warn("This browser keeps nothing across a reload.", error);
    }
  }
}

/** Return the id that this tab had before it was reloaded, or else keep the fresh one. */
export function tabId(fresh) {
  try {
    sessionStorage.kulaDevice ??= fresh;
    return sessionStorage.kulaDevice;
  } catch {
    return fresh;
  }
}
