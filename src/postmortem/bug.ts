// Which bug a trail shows, so that the trails of one bug are counted together and told once.
import type { Events } from '../chain/events.js';
import { ownFrame } from '../chain/frames.js';
import { isOutage, wordingOf } from '../chain/sameness.js';
import type { Rooted } from './fact.js';
import { isBug } from './logged.js';

/** What tells one bug from another. */
export interface Bug {
  kind: string;
  /** Without its folder, since each deploy and each bot may have its own. */
  place?: string;
  /** Empty where the kind says which error it is. */
  wording: string;
}

const MAX_WORDING_CHARS = 300;
const MAX_VALUE_WORDS = 2;

/** It is the root, unless that led to a bug in the bot's own code. One failure can lead to several of those. */
export function bugOf(
  events: Events,
  { root, lines = [] }: Partial<Rooted> = {},
): { bug: Bug; error?: string; site?: string } {
  if (!root) return { bug: { kind: '', wording: '' } };
  const thrown = lines.map((n) => events.line(n)).findLast((line) => line && isBug(line));
  const atRoot = events.line(root.n);
  // The root of a fact about the process stands on a line that is not at fault.
  const line = thrown ?? (atRoot?.tool === root.tool && atRoot.ok === false ? atRoot : undefined);
  const [error, site] = [line?.error ?? undefined, ownFrame(thrown?.stack)?.site ?? root.site];
  // An error is the same whether it was logged, ended a run or was not caught.
  const isCall = !line || events.typeOf(atRoot ?? line) === 'call';
  const message = thrown || !isCall || root.code === 'ERROR' ? error : undefined;
  const bug = {
    kind: `${isCall ? root.tool : ''} ${root.code}`,
    place: isOutage(root) && !thrown ? undefined : site?.replace(/.*[\\/]/, ''),
    wording: wordingOf(message?.slice(0, MAX_WORDING_CHARS) ?? '', line?.run),
  };
  return { bug, error, site };
}

/** Whether they differ only in a value, such as a name: one short stretch that is less than half of the shorter. */
function differInValue(a: string, b: string): boolean {
  const [shorter, longer] = [a, b].map((text) => text.split(/\s+/)).sort((x, y) => x.length - y.length);
  const start = shorter!.findIndex((word, index) => word !== longer![index]);
  const end = shorter!.findLastIndex((word, index) => word !== longer!.at(index - shorter!.length));
  const words = end + 1 - start;
  return start === -1 || (words <= MAX_VALUE_WORDS && 2 * words < shorter!.length);
}

/** The stack of an error that keeps coming is not always kept, so one of the two may have no place. */
export function isSameBug(a: Bug, b: Bug): boolean {
  if (a.kind !== b.kind) return false;
  if (!a.wording || !b.wording || (!a.place && !b.place)) return a.place === b.place && a.wording === b.wording;
  return (a.place ?? b.place) === (b.place ?? a.place) && differInValue(a.wording, b.wording);
}

/** The one of `known` that stands for this bug. A new bug is added, and stands for itself. */
export function firstAlike(known: Bug[], bug: Bug): Bug {
  const first = known.find((each) => isSameBug(each, bug));
  if (first) first.place ??= bug.place;
  else known.push(bug);
  return first ?? bug;
}
