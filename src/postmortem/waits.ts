// What a bot was waiting for, and what kept it alive. None of it is held against the bot.
import { wasAskedToStop } from '../chain/ending.js';
import type { Events } from '../chain/events.js';
import { framesOf, ownFrame, packageOf } from '../chain/frames.js';
import type { Wait } from '../chain/process.js';
import { MAX_WAITS } from '../chain/thresholds.js';
import type { Trail } from '../chain/trail.js';
import { byLikelihood, firstWaits, rankOf, RANKS, waitsIn } from '../chain/waits.js';
import { grouped } from '../grouped.js';
import { type OpenCallState, openCallsOf } from './open-calls.js';
import type { Words } from './words/index.js';
import { duration, frameText, nameOf, ownFrameText } from './words/text.js';

export interface ShownWait {
  kind: Wait['kind'] | 'call';
  text: Words;
  ms: number;
  /** The entry of a call. */
  n?: number;
  /** The bot's frames where it began. */
  place?: string;
  /** It has lasted, and nothing shows that it will end by itself. */
  mayBeStuck?: boolean;
}

/** Any bot is in the middle of some `await`. */
const LEAST_STUCK_MS = 1000;

type Ranked = ShownWait & { rank: number };

/** A bot that threw, exited or was blocked was not waiting. Nor was a run that has ended. */
function wasWaiting(trail: Trail): boolean {
  const { ending, block, imported, runFacts } = trail;
  if (imported || (block && !block.ended) || (runFacts && runFacts.state !== 'open')) return false;
  return !ending || wasAskedToStop(trail) || ['drained', 'signal', 'killed', 'reboot'].includes(ending.how);
}

const isDrained = ({ ending }: Trail): boolean => ending?.how === 'drained' && !ending.signal;

/** The likeliest to be stuck first. A source map may have shown that one in a bundle is a library's. */
export function ownAwaits(trail: Trail): Wait[] {
  const own = waitsIn(trail).filter(({ kind, place }) => kind === 'await' && ownFrame(place));
  const isForLibrary = ({ inner }: Wait): boolean => !!inner && !ownFrame(inner.place);
  return own
    .map((wait) => (isForLibrary(wait) ? { ...wait, isOuter: undefined } : wait))
    .sort((a, b) => byLikelihood(a, b, isDrained(trail)));
}

const optionalDuration = (ms: unknown): string | undefined => (typeof ms === 'number' ? duration(ms) : undefined);

/** `timed` are the sites from which a timer was set that has yet to fire. An `await` there will end by itself. */
function ofStored(trail: Trail, wait: Wait, timed: Set<string | undefined>): Ranked {
  const { kind, ms, count, isInterval } = wait;
  const [rank, frame] = [rankOf(wait, isDrained(trail)), ownFrame(wait.place)];
  const name = wait.name ?? (frame ? undefined : packageOf(framesOf(wait.place)[0]?.file));
  const shown = {
    ...{ kind, count, isInterval, place: frameText(frame), name: name && nameOf(name), time: duration(ms) },
    delay: optionalDuration(wait.delayMs),
    longest: rankOf(wait) === RANKS.late ? optionalDuration(wait.longestMs) : undefined,
  };
  const isSleep = rank === RANKS.neverEnded && timed.has(frame?.site);
  const mayBeStuck = !isSleep && rank <= RANKS.open && (ms >= LEAST_STUCK_MS || isDrained(trail));
  return {
    kind,
    ms,
    place: wait.place,
    mayBeStuck,
    rank: isSleep ? RANKS.keepsAlive : rank,
    text: (say) => say.wait(shown),
  };
}

/** `states` are the open calls of one tool, oldest first. */
function ofCalls(states: OpenCallState[]): Ranked {
  const { call, waitedMs: ms, place, isAwaited, isOverdue, passedLimit } = states[0]!;
  const rank = !isAwaited ? RANKS.usual : isOverdue || passedLimit ? RANKS.stuck : RANKS.open;
  const shown = {
    count: states.length,
    name: nameOf(call.tool),
    place: ownFrameText(place),
    time: duration(ms),
  };
  return { kind: 'call', ms, n: call.n, place, rank, text: (say) => say.wait({ kind: 'call', ...shown }) };
}

/** The likeliest to be stuck first. */
export function waitsOf(events: Events): ShownWait[] {
  const { trail, sessionN } = events;
  if (!wasWaiting(trail)) return [];
  const open = openCallsOf(events).filter(({ call }) => call.n >= (trail.sinceN ?? sessionN));
  const calls = [...grouped(open, ({ call }) => call.tool).values()].map(ofCalls);
  const others = waitsIn(trail).filter(({ kind }) => kind !== 'await');
  const timeouts = others.filter(({ kind, isInterval }) => kind === 'timer' && !isInterval);
  const timed = new Set(timeouts.flatMap(({ place }) => framesOf(place).map(({ site }) => site)));
  const stored = [...ownAwaits(trail), ...others].map((wait) => ofStored(trail, wait, timed));
  const ranked = [...calls.sort((a, b) => b.ms - a.ms), ...stored].sort((a, b) => a.rank - b.rank);
  return firstWaits(ranked, MAX_WAITS);
}
