// Amounts as they are typed, to and from an event's `changes`. A cost is typed without a sign.

export const TRACKS = { prestige: "prestige", vp: "VP", fish: "fish", shells: "shells" };

/** An amount that nobody noted. A phone's number pad lacks it, so each amount has a button for it. */
export const UNKNOWN = "?";

/** The draft is not complete. The message says what to do next. */
export class Lacking extends Error {}

/** The places that forms keep for the usual amounts. No `player` means whoever acts. */
export const slots = {
  vp: () => ({ slot: "vp", track: "vp", sign: 1, why: "" }),
  cost: (track) => ({ slot: `cost ${track}`, track, sign: -1, why: "" }),
  production: (player, track) => {
    return { slot: `production ${track} ${player}`, player, track, sign: 1, why: "production" };
  },
};

export const HAS_COST = ["explore", "build"];

export function wholeNumber(typed, what, { signed = false } = {}) {
  const text = typed.trim().replace("−", "-");
  if ((signed ? /^[+-]?\d{1,15}$/ : /^\d{1,15}$/).test(text)) return Number(text);
  throw new Lacking(`For ${what}, type a whole number${signed ? "" : " with no sign"}.`);
}

export function toChanges(amounts, actor) {
  const changes = [];
  for (const { player = actor, track, sign, why, typed } of amounts) {
    if (!typed.trim()) continue;
    const number = typed.trim() === UNKNOWN ? null : sign * wholeNumber(typed, TRACKS[track]);
    if (number === 0) continue;
    const hasRoom = (each) => !(track in each) && !each.unknown.includes(track);
    const begun = changes.find((c) => c.player === player && c.why === why.trim() && hasRoom(c));
    const change = begun ?? { player, why: why.trim(), unknown: [] };
    if (!begun) changes.push(change);
    if (number === null) change.unknown.push(track);
    else change[track] = number;
  }
  return changes;
}

export function toAmounts(event) {
  const amounts = [];
  for (const change of event.changes ?? []) {
    for (const track in TRACKS) {
      const unknown = change.unknown?.includes(track);
      if (!change[track] && !unknown) continue;
      const typed = unknown ? UNKNOWN : String(Math.abs(change[track]));
      const amount = {
        player: change.player,
        track,
        sign: change[track] < 0 ? -1 : 1,
        why: change.why ?? "",
      };
      const usual = slotFor(event, amount);
      const isFree = usual && !amounts.some((each) => each.slot === usual.slot);
      amounts.push({ ...(isFree ? usual : amount), typed });
    }
  }
  return amounts;
}

function slotFor(event, { player, track, sign, why }) {
  const isOwn = player === event.player && !why;
  const isResource = track === "fish" || track === "shells";
  if (event.type === "deliver" && sign > 0) {
    if (isOwn && track === "vp") return slots.vp();
    if (isResource && why === "production") return slots.production(player, track);
  }
  if (HAS_COST.includes(event.type) && isOwn && isResource && sign < 0) return slots.cost(track);
  return null;
}
