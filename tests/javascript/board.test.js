// The replay board's logic.
import { deepEqual, equal, ok } from "node:assert/strict";
import { test } from "node:test";
import { destination } from "../../kula_log/render/templates/board.js";
import * as sums from "../../kula_log/render/templates/flow_sums.js";

const game = { events: 12, stops: { turn: [4, 9], warning: [2, 7], hint: [] } };
const from = (seqs, kind, by) => seqs.map((seq) => destination(game, seq, kind, by));

test("steps stop at the ends of the game", () => {
  deepEqual(from([0, 11, 12], "event", 1), [1, 12, 12]);
  deepEqual(from([0, 5], "event", -1), [0, 4]);
  deepEqual(from([0, 4, 9], "turn", 1), [4, 9, 12]);
  deepEqual(from([12, 9, 4], "turn", -1), [9, 4, 0]);
});

test("the next warning after the last is the first, and with none the board stays", () => {
  deepEqual(from([0, 2, 7], "warning"), [2, 7, 2]);
  deepEqual(from([5], "hint"), [5]);
});

const span = (first, last) => ({ first, last });
const vp = (seq, source, amount) => ({ seq, seat: 0, track: "vp", source, amount });
// Turn 2 begins at event 5 with a gap, after which seat 0's VP are restated. Turn 3 begins at 9.
const turns = Object.entries({ 0: "Opening", 1: "Turn 1", 5: "Turn 2", 9: "Turn 3" }).map(
  ([seq, name]) => [Number(seq), name],
);
const flows = {
  sources: [{ colour: "blue" }, { colour: "gold" }, { colour: null }, { colour: "grey" }],
  points: [vp(1, 3, 4), vp(2, 3, -3), vp(3, 1, 5), vp(6, 2, 10), vp(7, 1, 2), vp(9, 3, 1)],
  unsure: [
    [5, [[0, "vp"]]],
    [6, []],
  ],
};
function tallied(first, last) {
  const { total, known, parts } = sums.tally(flows, span(first, last), 0, "vp");
  return [total, known, parts.map(({ source, amount }) => `${source}:${amount}`).join(" ")];
}

test("a total is the sum of its parts, where a loss hides no gain, and a gap makes it unknown", () => {
  deepEqual(tallied(0, 4), [6, true, "1:5 3:4 3:-3"]);
  deepEqual(tallied(0, 5), [6, false, "1:5 3:4 3:-3"]);
  deepEqual(tallied(0, 7), [18, true, "1:7 2:10 3:4 3:-3"]);
});

test("restated points are not one turn's gain", () => {
  const spans = [0, 8, 9].map((seq) => sums.turnSpan({ turns, events: 12 }, seq));
  deepEqual(spans, [span(1, 0), span(5, 8), span(9, 12)]);
  deepEqual(tallied(5, 8), [2, false, "1:2"]);
  deepEqual(tallied(9, 12), [1, true, "3:1"]);
});

test("ribbons are as wide as their VP, and lie side by side within their rows", () => {
  const gift = (seq, giver, recipient, vp) => ({ seq, giver, recipient, vp });
  const gifts = [
    gift(1, 0, 1, 10),
    gift(2, 0, 2, 5),
    gift(3, 0, 1, 5),
    gift(4, 2, 1, 0),
    gift(5, 1, 0, 9),
  ];
  const all = sums.ribbons({ seats: 3, gifts }, span(0, 4));
  const places = all.map((r) => [r.from, r.to, r.width].map((n) => Math.round(100 * n)).join(" "));
  // Seat 0's 20 VP fill 0.8 of its row, so a VP is 0.04.
  deepEqual(places, ["10 119 60", "70 240 20", "249 179 2"]);
});

test("a line stops where a total is unknown, and does not lead up to one that is restated", () => {
  const point = (seq, played, value) => ({ seq, played, vp: [value] });
  const race = [point(0, false, 0), point(2, true, 4), point(5, false, null), point(6, false, 16)];
  deepEqual(sums.runs(race, span(1, 8), "vp", 0), [
    { from: 1, to: 2, value: 0, joined: false },
    { from: 2, to: 5, value: 4, joined: true },
    { from: 6, to: 8, value: 16, joined: false },
  ]);
});

test("an axis has round numbers within its range, and only the turns that fit", () => {
  deepEqual(sums.roundNumbers(0, 45), [0, 20, 40]);
  for (const [low, high] of [
    [-3, 0.25],
    [17, 20.25],
    [0, 40],
    [990, 1e6],
  ]) {
    const numbers = sums.roundNumbers(low, high);
    ok(numbers.length && numbers.length <= 4 && low <= numbers[0] && numbers.at(-1) <= high);
  }
  const labels = (pixels) =>
    sums
      .turnTicks(turns, span(0, 12), pixels)
      .map((t) => t.label)
      .join();
  equal(labels(1200), "Opening,1,2,3");
  equal(labels(40), "1");
});
