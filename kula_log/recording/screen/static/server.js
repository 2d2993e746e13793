// Talking to the server.

const PATIENCE_MS = 8000;

/** No answer that can be used. `status` is 0 if there was none at all. */
export class Failure extends Error {
  constructor(status, message) {
    super(message);
    this.status = status;
  }

  /** Whether the request itself is at fault, so that sending it again would not help. */
  get isFinal() {
    return this.status === 400 || this.status === 413;
  }
}

/** GET a route, or POST `body` to it. Returns the answer, or null if nothing has changed. */
export async function ask(base, route, parameters, body) {
  let response, text;
  try {
    response = await fetch(`${base}${route}?${new URLSearchParams(parameters)}`, {
      method: body ? "POST" : "GET",
      body: body && JSON.stringify(body),
      referrerPolicy: "strict-origin", // sends no key, and with none some browsers hide the Origin
      signal: AbortSignal.timeout(PATIENCE_MS),
    });
    text = await response.text();
  } catch {
    throw new Failure(0, "");
  }
  if (response.status === 409) throw new Failure(409, JSON.parse(text).fault);
  if (!response.ok) throw new Failure(response.status, text);
  return text ? JSON.parse(text) : null;
}
