import type { Call } from '../chain/calls.js';
import type { Entry } from '../chain/entry.js';
import type { Trail } from '../chain/trail.js';
import { episodesIn, type Fault, firstFault, lastFault } from './episodes.js';
import { standingFreeze } from './freeze.js';
import { elapsedMs, endOf, History, stallOf } from './history.js';
import { findHang, type Hang, JUST_STARTED_MS } from './in-flight.js';
import { findTrouble, type Trouble, troubleOf } from './trouble.js';

/** Which rule chose the root, and what it chose. */
export type Root =
  | { rule: 'none' }
  | { rule: 'in-flight'; call: Call }
  | { rule: 'nearest' | 'led-up' | 'retry-in-flight' | 'recovered' | 'left-behind'; fault: Fault; trouble: Trouble };

export type FaultRoot = Extract<Root, { fault: Fault }>;

/** What the rules found, before it is put into words. */
export interface Diagnosis {
  history: History;
  root: Root;
  /** The root's line; 0 if there is none. */
  rootN: number;
  /** Whose call or check the root is, unless there is none or it recovered. */
  caller?: Pick<Entry, 'agent'>;
  /** The faults of the trouble that came after the root, by `n`. */
  laterFaults: Fault[];
  /** The open call that matters most, whether or not it is the root. */
  openCall?: Call;
  /** The line of the guard that stopped this trouble. */
  freeze?: Entry;
}

export function diagnose(trail: Trail): Diagnosis {
  const history = new History(trail);
  const episodes = episodesIn(history);
  const trouble = findTrouble(history, episodes);
  const hang = findHang(history, episodes);
  const root = hang && isToBlame(history, hang, trouble) ? rootOfHang(hang) : rootOfTrouble(trouble);
  const rootN = 'fault' in root ? root.fault.line.n : 'call' in root ? root.call.n : 0;
  const recoveryN = 'fault' in root ? root.trouble.origin.recoveredBy?.n : undefined;
  // A guard that the snapshot names caught the freeze, wherever its line stands.
  const freeze = standingFreeze(history, trail.guard === undefined ? (recoveryN ?? rootN) : 0);
  const laterFaults = faultsAfter(rootN, 'fault' in root ? root.trouble : trouble);
  return { history, root, rootN, caller: callerOf(root), laterFaults, openCall: hang?.call, freeze };
}

/** Whether all trouble was recovered. */
export function isOver(root: Root): root is FaultRoot & { rule: 'recovered' | 'left-behind' } {
  return root.rule === 'recovered' || root.rule === 'left-behind';
}

function callerOf(root: Root): Diagnosis['caller'] {
  if (root.rule === 'none' || isOver(root)) return undefined;
  return root.rule === 'in-flight' ? root.call : root.trouble.origin;
}

function faultsAfter(n: number, trouble: Trouble | undefined): Fault[] {
  const faults = trouble?.episodes.flatMap((episode) => episode.faults) ?? [];
  return faults.filter(({ line }) => line.n > n).sort((a, b) => a.line.n - b.line.n);
}

/** Whether an open call never ended, as opposed to just being under way when something else went wrong. */
function isToBlame(history: History, { call }: Hang, trouble: Trouble | undefined): boolean {
  const { trail } = history;
  if (trail.writer === 'attended') return false;
  if (!trouble || trouble.latest.recovered || stallOf(trail)) return true;
  if (trail.writer === 'live' || history.mayHaveEnded(call) || endsInCrash(history, trouble)) return false;
  const troubleN = firstFault(trouble.origin).line.n;
  const freeze = standingFreeze(history, troubleN);
  if (!freeze || (elapsedMs(call.at, endOf(trail)) ?? 0) >= JUST_STARTED_MS) return true;
  const isSameTool = trouble.episodes.some(({ kind, tool }) => kind === 'call' && tool === call.tool);
  return call.n < troubleN && !isSameTool;
}

/** A process can outlive an uncaught error. One that began a call afterwards did. */
function endsInCrash({ calls }: History, { episodes }: Trouble): boolean {
  const lastCallN = calls.at(-1)?.n ?? 0;
  return episodes.some((episode) => episode.kind === 'crash' && lastFault(episode).line.n >= lastCallN);
}

function rootOfHang({ call, continues }: Hang): Root {
  if (!continues) return { rule: 'in-flight', call };
  const fault = continues.faults.find(({ spike }) => !spike)!;
  return { rule: 'retry-in-flight', fault, trouble: troubleOf(continues) };
}

function rootOfTrouble(trouble: Trouble | undefined): Root {
  if (!trouble) return { rule: 'none' };
  const { origin, latest } = trouble;
  const fault = firstFault(origin);
  if (latest.recovered) return { rule: latest.recoveredBy ? 'recovered' : 'left-behind', fault, trouble };
  return { rule: origin === latest ? 'nearest' : 'led-up', fault, trouble };
}

/** Whether `fault` is the root's fault over again. */
export function isRepeat({ fault: root }: FaultRoot, fault: Fault): boolean {
  return fault.line.tool === root.line.tool && fault.code === root.code && !fault.call === !root.call;
}
