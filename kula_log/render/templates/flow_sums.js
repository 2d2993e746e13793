// The arithmetic of the Flows view. It adds up what kula_log/render/board/flows.py sends, and never
// scores. A span is the events `first` to `last`.

export const sum = (list, amountOf) => list.reduce((total, each) => total + amountOf(each), 0);
export const within = ({ first, last }, seq) => first <= seq && seq <= last;

/** Return the whole turn in which an event lies. Event 0 is the table as it was laid. */
export function turnSpan({ turns, events }, seq) {
  const index = turns.findLastIndex(([start]) => start <= seq);
  return { first: Math.max(turns[index][0], 1), last: (turns[index + 1]?.[0] ?? events + 1) - 1 };
}

/** Return a seat's points on a track: their total, whether it is known, and its parts by source. */
export function tally(flows, span, seat, track) {
  const own = flows.points.filter(
    (p) => p.seat === seat && p.track === track && within(span, p.seq),
  );
  // Nobody saw when restated points were earned, so they are no part of any one turn.
  const counted = span.first ? own.filter((p) => flows.sources[p.source].colour) : own;
  const parts = [];
  for (const points of counted) {
    const index = points.source + (points.amount < 0 ? flows.sources.length : 0); // losses go last
    parts[index] ??= { source: points.source, amount: 0, points: [] };
    parts[index].amount += points.amount;
    parts[index].points.push(points);
  }
  // A total rests on its own moment, and a turn's gain on every moment since the turn before.
  const since = span.first ? span.first - 1 : span.last;
  const begin = flows.unsure.findLastIndex(([seq]) => seq <= since);
  const doubts = flows.unsure.filter(([seq], index) => index >= begin && seq <= span.last);
  const doubted = doubts.some(([, totals]) => totals.some(([s, t]) => s === seat && t === track));
  const known = !doubted && counted.length === own.length;
  return { total: sum(counted, (p) => p.amount), known, parts: parts.filter(Boolean) };
}

/** A gift is as wide as its VP, and one that gave none is still seen. */
export const widthOf = (gift) => Math.max(gift.vp, 0.5);

/**
 * Return a ribbon for each giver and recipient. Each seat has a row of height 1, on whose middle
 * its ribbons are stacked. `from` and `to` are a ribbon's top at each end.
 */
export function ribbons({ seats, gifts }, span) {
  const pairs = [];
  for (const gift of gifts.filter(({ seq }) => within(span, seq))) {
    const index = gift.giver * seats + gift.recipient;
    pairs[index] ??= { giver: gift.giver, recipient: gift.recipient, gifts: [], size: 0 };
    pairs[index].gifts.push(gift);
    pairs[index].size += widthOf(gift);
  }
  const all = pairs.filter(Boolean);
  const stack = (end, seat, some = all) => sum(some, (r) => (r[end] === seat ? r.size : 0));
  const stacks = all.flatMap((r) => [stack("giver", r.giver), stack("recipient", r.recipient)]);
  const scale = 0.8 / Math.max(12, ...stacks); // or the first small gift would fill its row
  return all.map((ribbon, index) => {
    const top = (end) => {
      const seat = ribbon[end];
      return seat + 0.5 + scale * (stack(end, seat, all.slice(0, index)) - stack(end, seat) / 2);
    };
    return { ...ribbon, from: top("giver"), to: top("recipient"), width: scale * ribbon.size };
  });
}

/** Return a seat's line as level runs, with none where its total is not known. */
export function runs(race, { first, last }, basis, seat) {
  return race.flatMap((point, index) => {
    const [value, next] = [point[basis][seat], race[index + 1]?.seq ?? Infinity];
    if (value === null || point.seq > last || next <= first) return [];
    const joined = point.seq > first && point.played && race[index - 1][basis][seat] !== null;
    return [{ from: Math.max(point.seq, first), to: Math.min(next, last), value, joined }];
  });
}

/** Return at most four round numbers from `low` to `high`. */
export function roundNumbers(low, high) {
  const power = 10 ** Math.max(0, Math.floor(Math.log10((high - low) / 4)));
  const stride = power * [1, 2, 5, 10].find((digit) => (high - low) / (digit * power) < 4);
  const first = Math.ceil(low / stride);
  return Array.from(
    { length: Math.floor(high / stride) - first + 1 },
    (_, n) => (first + n) * stride,
  );
}

/** Return the turns whose names fit along an axis of `pixels`, each with its share of the way. */
export function turnTicks(turns, { first, last }, pixels) {
  const ticks = [];
  let free = 0;
  for (const [seq, name] of turns) {
    const [label, share] = [name.replace("Turn ", ""), (seq - first) / (last - first || 1)];
    const [left, right] = [share * pixels, share * pixels + 7.5 * label.length + 7];
    // A long "Opening" gives way to the first turn.
    const covers = !seq && turns[1] && right > (turns[1][0] / (last || 1)) * pixels;
    if (left < free || right > pixels || covers) continue;
    ticks.push({ label, share });
    free = right;
  }
  return ticks;
}
