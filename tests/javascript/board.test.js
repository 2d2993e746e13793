// The replay board's logic.
import { deepEqual } from "node:assert/strict";
import { test } from "node:test";
import { destination } from "../../kula_log/render/templates/board.js";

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
