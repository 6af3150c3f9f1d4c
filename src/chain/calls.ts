import { CallIndex } from './call-index.js';
import { type Entry, isIntent, LOGGED_TOOL, type OpenCall, RECORDER_TOOL } from './entry.js';
import { isServed } from './served.js';
import type { Trail } from './trail.js';

/** One call to a tool. `n` and `at` are those of its first line in the trail. */
export interface Call extends OpenCall {
  /** `unknown`: it has no outcome, and nothing says that it is still running. */
  state: 'ok' | 'failed' | 'open' | 'unknown';
  /** Its start line or intent, unless that has left the ring or was never written. */
  start?: Entry;
  /** The line with its outcome. */
  result?: Entry;
}

function callOf(first: OpenCall, state: Call['state'], start?: Entry): Call {
  const { n, at, tool, kind, args, id, agent, run, parent, role } = first;
  return { n, at, tool, kind, args, id, agent, run, parent, role, state, start };
}

/** The calls of a trail, in the order they began. Guard lines are no calls. */
export function pairCalls({
  entries,
  openCalls = [],
  sinceN = 0,
}: Pick<Trail, 'entries' | 'openCalls' | 'sinceN'>): Call[] {
  const firstN = entries[0]?.n ?? Infinity;
  const calls = openCalls.filter(({ n }) => n < firstN).map((call) => callOf(call, 'open'));
  const index = new CallIndex<Call>(calls);
  let lastLine: Entry | undefined;

  for (const entry of entries) {
    if (entry.kind === 'guard') continue;
    lastLine = entry;
    if (entry.phase === 'start' || isIntent(entry)) {
      calls.push(callOf(entry, entry.phase === 'start' ? 'open' : 'unknown', entry));
      index.begin(entry, calls.at(-1)!);
    } else {
      let call = index.end(entry, entry.of);
      if (!call) calls.push((call = callOf(entry, 'unknown')));
      call.result = entry;
      call.state = entry.ok === null ? 'unknown' : entry.ok ? 'ok' : 'failed';
    }
  }

  // An intent may never get an outcome, so it counts as open only if nothing came after it.
  if (lastLine && isIntent(lastLine)) calls.at(-1)!.state = 'open';
  // Once a new process has written, the calls that the one before it left open can no longer end.
  if ((entries.at(-1)?.n ?? 0) >= sinceN) {
    for (const call of calls) if (call.state === 'open' && call.n < sinceN) call.state = 'unknown';
  }
  return calls;
}

/** How many lines the recorder says, on this line, that it lost. */
export function lostLines({ kind, tool, args }: Entry): number {
  const lost = kind === 'guard' && tool === RECORDER_TOOL && (args as { lost?: unknown } | null | undefined)?.lost;
  return typeof lost === 'number' ? lost : 0;
}

/** The last place where lines were changed, removed or lost, or 0. An open call before it may in fact have ended. */
export function lastGapN({ entries, chain }: Pick<Trail, 'entries' | 'chain'>): number {
  // A torn line is no gap: a crash cut the write, so the call that it would have ended was still under way.
  const damageN = chain.breaks.findLast(({ cause }) => cause !== 'torn')?.n ?? 0;
  return Math.max(damageN, entries.findLast((line) => lostLines(line) > 0)?.n ?? 0);
}

/** Why a writer's trail ends, when the writer did not say: `stopped` only if it was idle and well. */
export function deathReason(trail: Pick<Trail, 'entries' | 'openCalls' | 'sinceN' | 'chain'>): 'crash' | 'stopped' {
  // A guard's mere note is neither a success nor a failure. Healthy bots log errors, and broken ones answer health checks.
  const last = trail.entries.findLast(
    (line) => (line.kind !== 'guard' || line.ok !== null) && line.tool !== LOGGED_TOOL && !isServed(line),
  );
  const endsWell = !last || last.ok === true;
  const cutShort = trail.chain.breaks.some(({ cause }) => cause === 'torn');
  return endsWell && !cutShort && pairCalls(trail).every(({ state }) => state !== 'open') ? 'stopped' : 'crash';
}
