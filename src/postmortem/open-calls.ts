// What is known for and against each open call. A bot that is stopped nearly always has some call under way.
import type { Call } from '../chain/calls.js';
import type { Events } from '../chain/events.js';
import { isChild, isRequest } from '../chain/line-type.js';
import { JUST_STARTED_MS, LATE_FACTOR, OVERDUE_MS, OVERDUE_SAMPLES } from '../chain/thresholds.js';
import { ageMs } from '../chain/time.js';
import { grouped } from '../grouped.js';
import { cached } from './cached.js';
import { isAbandoned, workedAfter } from './over.js';
import { latencyKey } from './slow-calls.js';

/** Claude Code does not say which call a subagent runs in, only that it is one of these. */
const SUBAGENT_TOOLS = new Set(['Agent', 'Task']);

export interface OpenCallState {
  call: Call;
  /** How long it has been open. For a stream, how long since its last chunk. */
  waitedMs: number;
  isStream: boolean;
  /** The median latency of its tool, if the trail shows one. */
  usualMs?: number;
  /** It passed the watchdog's limit, or a call that it was made inside did. */
  passedLimit: boolean;
  /** It is far past what its tool usually takes. */
  isOverdue: boolean;
  /** Enough calls of its tool have succeeded to show that it is within their time. */
  isOrdinary: boolean;
  /** The bot needs it to end: it is no long poll, no background call, and its caller has not given it up. */
  isAwaited: boolean;
  /** It is awaited, and the bot has got nothing done since it began. */
  isAlone: boolean;
  /** What its source says that it is waiting for. */
  note?: string;
  /** The bot's frames that made it. */
  place?: string;
  /** The open call that it was made inside. */
  inside?: OpenCallState;
}

/** The open calls, oldest first, without those that are only waiting for a call inside them. */
export const openCallsOf = cached((events): OpenCallState[] => {
  const { trail, open } = events;
  const watched = new Map(trail.watchedCalls?.map((call) => [call.n, call]));
  const byN = new Map<number, OpenCallState>();
  const outer = new Set<OpenCallState>();
  let subagentN: number | undefined;
  for (const call of open) {
    const { heardAt, stuckMs, note, place } = watched.get(call.n) ?? {};
    const state = stateOf(events, call, heardAt, stuckMs !== undefined);
    if (typeof note === 'string') state.note = note;
    if (typeof place === 'string') state.place = place;
    const parent = byN.get(call.parent ?? (call.agent === undefined ? NaN : subagentN!));
    // A call that has only just begun is not why the call around it has taken so long.
    if (parent && state.isAwaited && (LATE_FACTOR * ageMs(trail, call.at) >= parent.waitedMs || !parent.passedLimit)) {
      state.passedLimit ||= parent.passedLimit;
      state.isOverdue ||= parent.isOverdue && LATE_FACTOR * state.waitedMs >= parent.waitedMs;
      outer.add((state.inside = parent));
    }
    if (SUBAGENT_TOOLS.has(call.tool)) subagentN = call.n;
    byN.set(call.n, state);
  }
  return [...byN.values()].filter((state) => !outer.has(state));
});

/** For each kind of call that is open: the latencies of its successes from the fastest, and whether it is a model's. */
const peersOfOpen = cached(({ open, results }) => {
  const tools = new Set(open.map(({ tool }) => tool));
  const done = results.filter(({ isBad, line }) => !isBad && tools.has(line.tool)).map(({ line }) => line);
  const peers = [...grouped(done, latencyKey)].map(([key, lines]) => {
    const latencies = lines.flatMap(({ ms }) => ms ?? []).sort((a, b) => a - b);
    return [key, { latencies, isModel: lines.at(-1)!.model !== undefined }] as const;
  });
  return new Map(peers);
});

function stateOf(events: Events, call: Call, heardAt: string | undefined, passedLimit: boolean): OpenCallState {
  const [waitedMs, isStream] = [ageMs(events.trail, heardAt ?? call.at), heardAt !== undefined];
  const { latencies = [], isModel = false } = peersOfOpen(events).get(latencyKey(call)) ?? {};
  const quantile = (share: number): number | undefined => latencies[Math.ceil(share * (latencies.length - 1))];
  const isSure = latencies.length >= OVERDUE_SAMPLES;
  const limitMs = Math.max(
    (quantile(0.95) ?? Infinity) * (isSure ? LATE_FACTOR : LATE_FACTOR ** 2),
    // A model that is not streaming may be writing a long answer.
    isSure && (isStream || !isModel) ? OVERDUE_MS : JUST_STARTED_MS,
  );
  // A program that has run and ended several times is no helper that lives as long as the bot.
  const isWait = call.role === 'wait' && !(isSure && isChild(call));
  const isAwaited = !isWait && call.role !== 'background' && !isAbandoned(events, call);
  return {
    ...{ call, waitedMs, isStream, passedLimit, isAwaited },
    usualMs: quantile(0.5),
    isOverdue: waitedMs >= limitMs,
    isOrdinary: isSure && waitedMs < limitMs,
    isAlone: isAwaited && !workedAfter(events, call.n),
  };
}

/** The one call that the bot was waiting for, if there was just one. */
export function onlyCallOf(events: Events): OpenCallState | undefined {
  const [only, another] = openCallsOf(events).filter(({ isAlone }) => isAlone);
  return another ? undefined : only;
}

/** That call, if the process may have ended inside it: it ran in this process, and nothing shows it to be ordinary. */
export function callAtDeath(events: Events): OpenCallState | undefined {
  const only = onlyCallOf(events);
  return only && !only.isOrdinary && !isRequest(only.call) && !isChild(only.call) ? only : undefined;
}
