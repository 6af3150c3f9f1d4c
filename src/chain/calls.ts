import { type Entry, isIntent, type OpenCall } from './entry.js';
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

/** An intent is answered by the next outcome of the same tool and subagent. */
export function intentKey({ tool, agent }: Pick<Entry, 'tool' | 'agent'>): string {
  return agent === undefined ? tool : `${tool}\n${agent}`;
}

function callOf({ n, at, tool, kind, args, id, agent }: OpenCall, state: Call['state'], start?: Entry): Call {
  return { n, at, tool, kind, args, id, agent, state, start };
}

/** Pairs starts and intents with their results. Calls are in the order they began; guard lines are no calls. */
export function pairCalls({
  entries,
  openCalls = [],
  sinceN = 0,
}: Pick<Trail, 'entries' | 'openCalls' | 'sinceN'>): Call[] {
  const firstN = entries[0]?.n ?? Infinity;
  const calls = openCalls.filter(({ n }) => n < firstN).map((call) => callOf(call, 'open'));
  const started = new Map(calls.map((call) => [call.n, call]));
  const intents = new Map<string, Call>();
  const add = (call: Call): Call => calls[calls.push(call) - 1]!;
  let lastLine: Entry | undefined;

  for (const entry of entries) {
    if (entry.kind === 'guard') continue;
    lastLine = entry;
    if (entry.phase === 'start') {
      started.set(entry.n, add(callOf(entry, 'open', entry)));
    } else if (isIntent(entry)) {
      intents.set(intentKey(entry), add(callOf(entry, 'unknown', entry)));
    } else {
      const begun = entry.of === undefined ? take(intents, intentKey(entry)) : take(started, entry.of);
      const call = begun ?? add(callOf(entry, 'unknown'));
      call.result = entry;
      call.state = entry.ok === null ? 'unknown' : entry.ok ? 'ok' : 'failed';
    }
  }

  if (lastLine && isIntent(lastLine)) calls.at(-1)!.state = 'open';
  // Once a new session has written, the calls that its dead forerunner left open are history.
  if ((entries.at(-1)?.n ?? 0) >= sinceN) {
    for (const call of calls) if (call.state === 'open' && call.n < sinceN) call.state = 'unknown';
  }
  return calls;
}

function take<Key>(calls: Map<Key, Call>, key: Key): Call | undefined {
  const call = calls.get(key);
  calls.delete(key);
  return call;
}

/** Why a writer's trail ends, when the writer did not say: `stopped` only if it was idle and well. */
export function deathReason(trail: Pick<Trail, 'entries' | 'openCalls' | 'sinceN' | 'chain'>): 'crash' | 'stopped' {
  // A guard's mere note is neither a success nor a failure.
  const last = trail.entries.findLast(({ kind, ok }) => kind !== 'guard' || ok !== null);
  const endsWell = !last || last.ok === true;
  const cutShort = trail.chain.breaks.some(({ cause }) => cause === 'torn');
  return endsWell && !cutShort && pairCalls(trail).every(({ state }) => state !== 'open') ? 'stopped' : 'crash';
}
