// One small chart of the race. Its lines are drawn once for a span, and a step moves the cursor.
import { roundNumbers, runs, turnTicks } from "./flow_sums.js";

export const percent = (share) => `${(100 * share).toFixed(2)}%`;
export const figure = (number) => number.toLocaleString("en").replace("-", "−");

/** Write the turns along an axis. */
export function nameTurns(axis, turns, span) {
  axis.innerHTML = turnTicks(turns, span, axis.clientWidth)
    .map(({ label, share }) => `<span style="left:${percent(share)}">${label}</span>`)
    .join("");
}

export class Race {
  constructor(element) {
    this.element = element;
    this.basis = element.dataset.race;
    this.plot = element.querySelector(".plot");
  }

  lay({ flows, turns }, span) {
    this.flows = flows;
    this.span = span;
    const { basis } = this;
    const players = flows.sources.slice(0, flows.seats);
    const lines = players.map((_, seat) => runs(flows.race, span, basis, seat));
    const values = lines.flat().map((run) => run.value);
    // The whole game is seen from nought to the track's end, and one turn close up.
    if (!span.first || !values.length) values.push(0, (basis === "prestige" && flows.end) || 0);
    this.low = values.reduce((least, value) => Math.min(least, value));
    const most = values.reduce((most, value) => Math.max(most, value), this.low + 3);
    this.high = most + (most - this.low) / 12;

    const paths = lines.map((line, seat) => {
      const steps = line.map(({ from, to, value, joined }) => {
        return `${joined ? "L" : "M"}${this.x(from)} ${1 - this.y(value)}H${this.x(to)}`;
      });
      return `<path d="${steps.join("")}" stroke="${players[seat].colour}"/>`;
    });
    const numbers = roundNumbers(this.low, this.high);
    const ticks = numbers.map(
      (n) => `<span style="bottom:${percent(this.y(n))}">${figure(n)}</span>`,
    );
    this.element.style.setProperty("--digits", Math.max(...numbers.map((n) => figure(n).length)));
    this.plot.innerHTML = `${this.holes()}
      <svg viewBox="0 0 1 1" preserveAspectRatio="none">${paths.join("")}</svg><div class="ahead"></div>
      <div class="ticks">${ticks.join("")}</div>${basis === "prestige" ? this.brackets() : ""}
      ${players.map(({ icon }) => icon).join("")}`;
    nameTurns(this.element.querySelector(".turns"), turns, span);
  }

  show(seq) {
    const left = percent(this.x(seq));
    const values = this.flows.race.findLast((point) => point.seq <= seq)[this.basis];
    this.plot.querySelector(".ahead").style.left = left;
    this.plot.querySelectorAll(".seat").forEach((mark, seat) => {
      const place = `left:${left};bottom:${percent(this.y(values[seat]))}`;
      mark.style.cssText = values[seat] === null ? "display:none" : place;
    });
  }

  /** Return the event under the pointer. */
  eventAt({ clientX }) {
    const [{ left, width }, { first, last }] = [this.plot.getBoundingClientRect(), this.span];
    return Math.round(first + ((clientX - left) / width) * (last - first));
  }

  x(seq) {
    const { first, last } = this.span;
    return Math.max(0, Math.min((seq - first) / (last - first || 1), 1));
  }

  y(value) {
    return Math.max(0, Math.min((value - this.low) / (this.high - this.low), 1));
  }

  holes() {
    const { race } = this.flows;
    const bands = race.map((point, index) => {
      const [from, to] = [this.x(point.seq), this.x(race[index + 1]?.seq ?? Infinity)];
      if (from === to || !point[this.basis].includes(null)) return "";
      const place = `left:${percent(from)};width:${percent(to - from)}`;
      return `<div class="unrecorded" style="${place}" title="A total is not known here"></div>`;
    });
    return bands.join("");
  }

  brackets() {
    const { brackets, end } = this.flows;
    const showsEnd = end !== null && this.low <= end && end <= this.high;
    const bands = brackets.map(([step, times], index) => {
      const [from, to] = [this.y(step), this.y(brackets[index + 1]?.[0] ?? Infinity)];
      const place = `bottom:${percent(from)};height:${percent(to - from)}`;
      return `<div class="bracket" style="${place}">${to - from > 0.14 ? `×${times}` : ""}</div>`;
    });
    const line = `<div class="end" style="top:${percent(1 - this.y(end))}">End ${end}</div>`;
    return `<div>${bands.join("")}</div>${showsEnd ? line : ""}`;
  }
}
