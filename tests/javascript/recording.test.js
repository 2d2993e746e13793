// The recording screen's logic: amounts, drafts, words and the outbox.
import { deepEqual, equal, rejects, throws } from "node:assert/strict";
import { test } from "node:test";
import * as amounts from "../../kula_log/recording/screen/static/amounts.js";
import * as drafts from "../../kula_log/recording/screen/static/drafts.js";
import { Outbox } from "../../kula_log/recording/screen/static/outbox.js";
import { inWords } from "../../kula_log/recording/screen/static/words.js";

const { Lacking, slots, toAmounts, toChanges, wholeNumber } = amounts;
const { blank, toChange, toDraft, withIsland } = drafts;
const sent = (value) => JSON.parse(JSON.stringify(value));
const eventsOf = (kind, fields) => toChange(blank(kind, { player: "Ana", ...fields })).events;

test("only a whole number that JavaScript holds exactly is read", () => {
  equal(wholeNumber(" 12 ", "VP"), 12);
  equal(wholeNumber("−3", "VP", { signed: true }), -3);
  for (const typed of ["", "-3", "1.5", "1e3", "0x10", "9".repeat(16)]) {
    throws(() => wholeNumber(typed, "VP"), Lacking, typed);
  }
});

test("a cost is negative, a question mark is unknown, and a blank or a nought is nothing", () => {
  const typed = [
    { ...slots.cost("fish"), typed: "2" },
    { ...slots.cost("shells"), typed: "0" },
    { ...slots.vp(), typed: "?" },
    { ...slots.production("Ben", "fish"), typed: "1" },
    { ...slots.production("Cy", "fish"), typed: " " },
  ];
  deepEqual(toChanges(typed, "Ana"), [
    { player: "Ana", why: "", fish: -2, unknown: ["vp"] },
    { player: "Ben", why: "production", fish: 1, unknown: [] },
  ]);
});

test("two amounts on one track both come back from the form", () => {
  const changes = [2, 3].map((vp) => ({ player: "Ana", why: "", unknown: [], vp }));
  const typed = toAmounts({ type: "deliver", player: "Ana", changes });
  deepEqual([typed[0].slot, typed[1].slot], ["vp", undefined]);
  deepEqual(toChanges(typed, "Ana"), changes);
});

test("a draft that is not complete says what to do next", () => {
  throws(() => toChange(blank("deliver")), /Tap a player/);
  throws(() => eventsOf("explore", { islands: ["Fiji"] }), /both ends/);
  const bought = { to: { gift: "Ben" }, item: "small fish", source: "bought", enhanced: true };
  throws(() => eventsOf("kula", bought), /Only an item that is held/);
});

test("a third island replaces a route's second, and one that is being typed counts", () => {
  const draft = blank("explore", { islands: ["Fiji", "Tonga"] });
  deepEqual(withIsland(draft, "Niue").islands, ["Fiji", "Niue"]);
  const [event] = eventsOf("explore", { islands: ["Fiji"], newIsland: " Samoa " });
  deepEqual(event.route, ["Fiji", "Samoa"]);
});

test("events that are opened for editing and saved are the same events", () => {
  const ana = { player: "Ana" };
  for (const events of [
    [{ type: "deliver", ...ana, changes: [], path: ["Fiji", "Tonga"], colour: "red" }],
    [{ type: "build", ...ana, changes: [], piece: "kahuna", leaving: "Fiji", at: "Niue" }],
    [{ type: "market", colour: "red", at: "Fiji", change: -2 }],
    [{ type: "check", ...ana, prestige: 0, vp: -1 }],
    [
      { type: "enhance", ...ana, kind: "fish", source: "stale", paid: { fish: 2, shells: 0 } },
      { type: "gift", ...ana, to: "Ben", kind: "fish", size: "large", source: "held" },
    ],
  ]) {
    deepEqual(sent(toChange(toDraft(events, "")).events), events);
  }
});

test("an entry is worded as the notation writes it", () => {
  const said = (kind, fields) => inWords({ do: "add", events: eventsOf(kind, fields) });
  const gift = { to: { gift: "Mary Jo" }, item: "large shell", source: "bought" };
  equal(said("kula", gift), 'Ana gives "Mary Jo" bought large shell');
  const delivery = { islands: ["Fiji"], colour: "red", amounts: [{ ...slots.vp(), typed: "?" }] };
  equal(said("deliver", delivery), "Ana delivers red to Fiji: +? vp");
  equal(said("gap", { numbers: { turn: "4" } }), "resume turn 4\ngap");
});

/** Return an outbox that holds entries with these ids, and its storage. */
function outboxOf(ids, send) {
  const kept = new Map();
  const storage = {
    read: () => [...kept.values()].reverse(), // a browser lists them in any order
    write: (name, value) => (value ? kept.set(name, sent(value)) : kept.delete(name)),
  };
  const outbox = new Outbox(storage, send);
  for (const id of ids) outbox.add({ id, change: {} }, id);
  return [outbox, storage];
}

test("entries with no answer outlast a reload, and are then sent in order and once", async () => {
  const [outbox, storage] = outboxOf("abc", () => Promise.reject(new Error("offline")));
  await rejects(outbox.flush(), /offline/);
  const log = [];
  const reloaded = new Outbox(storage, async ({ id, follows }) => void log.push([id, follows]));
  await Promise.all([reloaded.flush(), reloaded.flush()]);
  equal(log.join(" "), "a, b,a c,b");
  deepEqual(storage.read(), []);
});

test("a refused entry holds back those behind it until it is tried again", async () => {
  const log = [];
  const send = async ({ id, bent }) => (id === "b" && !bent ? "illegal" : void log.push(id));
  const [outbox, storage] = outboxOf("abc", send);
  await outbox.flush();
  deepEqual([log, new Outbox(storage, send).refused.refusal], [["a"], "illegal"]);
  outbox.retry({ bent: true });
  await outbox.flush();
  deepEqual(log, ["a", "b", "c"]);
});

test("an entry that is taken back on its way is not kept as refused", async () => {
  const [outbox, storage] = outboxOf("a", async () => "illegal");
  const flushing = outbox.flush();
  outbox.drop(outbox.latest);
  await flushing;
  deepEqual([outbox.waiting, storage.read()], [[], []]);
});
