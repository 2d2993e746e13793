// The Flows view. Each player has a row: their prestige by source on the left, their VP by source
// on the right, and between the two a ribbon from each giver to each recipient. The race is below.
import { ribbons, sum, tally, turnSpan, widthOf, within } from "./flow_sums.js";
import { figure, percent, Race } from "./race.js";

const UNITS = { prestige: "prestige", vp: "VP" };
const signed = (number) => (number < 0 ? "" : "+") + figure(number);
const paint = ({ colour }) => (colour ? `style="--paint:${colour}"` : 'data-unrecorded=""');
const named = ({ icon, name }) => `${icon}<bdi>${name}</bdi>`;

/** Put markup in an element, unless it is there already: most of the board outlasts a step. */
export function fill(element, markup) {
  if (element.markup !== markup) Object.assign(element, { innerHTML: markup, markup });
}

function band({ from, to, width }) {
  const [back, home] = [to + width, from + width];
  return `M0 ${from}C.5 ${from} .5 ${to} 1 ${to}V${back}C.5 ${back} .5 ${home} 0 ${home}z`;
}

export class FlowsView {
  byTurn = false;
  seq = 0;

  /** `visit` takes the event that a click asks for. */
  constructor(root, visit) {
    this.root = root;
    this.find = (selector) => root.querySelector(selector);
    this.races = [...root.querySelectorAll("[data-race]")].map((element) => new Race(element));
    for (const race of this.races) race.plot.onclick = (event) => visit(race.eventAt(event));
    this.find(".diagram").onclick = ({ target }) => this.list(target.dataset.flow);
    this.find(".listing > button").onclick = () => this.list();
    new ResizeObserver(() => this.refresh()).observe(this.find(".headings"));
  }

  lay(frames) {
    this.frames = frames;
    this.flows = frames.flows;
    const { seats, sources, points, gifts } = frames.flows;
    for (const side of this.root.querySelectorAll(".side")) {
      side.innerHTML = '<div class="row"></div>'.repeat(seats);
    }
    this.slots = [...this.root.querySelectorAll(".row, .ribbons")];
    this.root.classList.toggle("no-gifts", !gifts.length);
    const others = sources.filter((_, n) => n >= seats && points.some((p) => p.source === n));
    const keys = others.map((each) => `<span><i ${paint(each)}></i>${named(each)}</span>`);
    const players = sources.slice(0, seats).map((each) => `<i ${paint(each)}></i>`);
    if (gifts.length)
      keys.unshift(`<span>${players.join("")} kula exchanged with that player</span>`);
    if (points.some((p) => p.amount < 0))
      keys.push('<span><i class="lost"></i>spent or lost</span>');
    this.find(".sources").innerHTML = keys.join("");
    this.laid = this.chosen = undefined;
    this.find(".listing").hidden = true;
  }

  /** Draw all again, for another size or span. */
  refresh(seq = this.seq) {
    this.laid = undefined;
    if (this.frames && this.root.clientWidth) this.show(seq);
  }

  show(seq) {
    const { frames, flows } = this;
    const whole = this.byTurn ? turnSpan(frames, seq) : { first: 0, last: frames.events };
    this.seq = seq;
    this.span = { first: whole.first, last: seq };
    if (this.laid !== whole.last) {
      this.laid = whole.last;
      this.barPixels = this.find(".headings > *").clientWidth - 10;
      // A turn's lines begin where the turn before left them.
      const axis = { ...whole, first: Math.max(whole.first - 1, 0) };
      for (const race of this.races) race.lay(frames, axis);
    }
    for (const race of this.races) race.show(seq);
    this.listings = {};
    const drawn = [...this.rows("prestige"), this.gifts(), ...this.rows("vp")];
    for (const [index, slot] of this.slots.entries()) fill(slot, drawn[index]);
    this.find(".missed").hidden = !flows.gaps.some((gap) => within(this.span, gap));
    for (const line of this.root.querySelectorAll(".listing [data-seq]")) {
      line.ariaCurrent = Number(line.dataset.seq) === seq ? "step" : null;
    }
  }

  rows(track) {
    const { seats, sources, gifts, tokens } = this.flows;
    const gift = gifts.find(({ seq }) => seq === this.seq);
    const tallies = sources.slice(0, seats).map((_, s) => tally(this.flows, this.span, s, track));
    const lengths = tallies.map(({ parts }) => sum(parts, (part) => Math.abs(part.amount)));
    const room = tallies.every(({ known }) => known) ? 1 : 0.85; // for the open end of a bar
    const longest = Math.max(10, ...lengths) / room;
    return tallies.map(({ total, known, parts }, seat) => {
      const now = parts.flatMap((part) => part.points).filter(({ seq }) => seq && seq === this.seq);
      const item = track === "prestige" && gift?.giver === seat ? tokens[gift.item] : "";
      const amount = signed(sum(now, (points) => points.amount));
      const gain = now.length || item ? `<mark>${item}${amount} ${UNITS[track]}</mark>` : "";
      const number = (this.byTurn && total ? signed(total) : figure(total)) + (known ? "" : "?");
      const open = known ? "" : '<i class="open" data-unrecorded="" title="Not known"></i>';
      const bar = parts.map((part) => this.part(part, seat, track, longest)).join("");
      return `<p>${named(sources[seat])}<b>${number}</b></p>
        <div class="bar">${bar}${open}</div>${gain}`;
    });
  }

  part({ source, amount, points }, seat, track, longest) {
    const { seats, sources } = this.flows;
    const [share, text] = [Math.abs(amount) / longest, figure(amount)];
    const how = source < seats && track === "prestige" ? "exchanges with " : "";
    const origin = sources[source].colour ? ` from ${how}` : ", ";
    const title = `${sources[seat].name}: ${signed(amount)} ${UNITS[track]}${origin}${sources[source].name}`;
    const flow = this.offer(`${track} ${seat} ${source} ${amount < 0}`, title, points, points);
    const state = `${amount < 0 ? "lost" : ""} ${points.at(-1).seq === this.seq ? "now" : ""}`;
    const fits = share * this.barPixels >= 7.5 * text.length + 3;
    return `<span style="width:${percent(share)}"><button ${flow} class="${state}" title="${title}"
      aria-label="${title}" ${paint(sources[source])}>${fits ? text : ""}</button></span>`;
  }

  gifts() {
    const { seats, sources, points } = this.flows;
    let picked = "";
    const paths = ribbons(this.flows, this.span).map((ribbon) => {
      const { giver, recipient, gifts, from, to, width, size } = ribbon;
      const [by, whom] = [sources[giver], sources[recipient]];
      const [prestige, vp] = Object.keys(UNITS).map((track) => sum(gifts, (gift) => gift[track]));
      const title = `${by.name} gave ${whom.name} ${gifts.length} kula, for ${figure(prestige)} prestige. ${whom.name} got ${figure(vp)} VP`;
      const gift = gifts.at(-1);
      if (gift.seq === this.seq) {
        const own = (width * widthOf(gift)) / size; // the latest gift is its ribbon's lower edge
        const strand = { from: from + width - own, to: to + width - own, width: own };
        picked = `<path class="now" d="${band(strand)}" ${paint(by)}/>`;
      }
      const flow = this.offer(`gifts ${giver} ${recipient}`, title, gifts, points);
      return `<path ${flow} d="${band(ribbon)}" ${paint(by)}><title>${title}</title></path>`;
    });
    return `<svg viewBox="0 0 1 ${seats}" preserveAspectRatio="none">
      ${paths.join("")}${picked}</svg>`;
  }

  /** Keep what a click on a flow would list, and return the attributes that let it be clicked. */
  offer(flow, title, events, points) {
    this.listings[flow] = { title, events, points };
    return `data-flow="${flow}"${flow === this.chosen ? ' data-chosen=""' : ""}`;
  }

  /** List a flow's events, or close the list. It stays as it is while they are visited. */
  list(flow) {
    this.chosen = flow === this.chosen ? undefined : flow;
    const listing = this.find(".listing");
    listing.hidden = !this.chosen;
    if (this.chosen) {
      const { title, events, points } = this.listings[flow];
      const lines = events.map(({ seq }) => {
        const amounts = points
          .filter((each) => each.seq === seq)
          .map(({ seat, amount, track, clauses }) => {
            const { icon } = this.flows.sources[seat];
            return `<b title="${clauses}">${icon}${signed(amount)} ${UNITS[track]}</b>`;
          });
        return `<button data-seq="${seq}"><span class="seq">${seq}</span>
          <bdi>${this.flows.told[seq] ?? "The log begins."}</bdi>${amounts.join("")}</button>`;
      });
      const { first, last } = this.span;
      const when = first ? `in events ${first} to ${last}` : `up to event ${last}`;
      listing.querySelector("h3").innerHTML = `${title} <small>${when}</small>`;
      listing.querySelector("div").innerHTML = lines.join("");
      listing.querySelector("[data-seq]").focus(); // which also brings it into view
    }
    this.show(this.seq);
  }
}
