// Learns from the diagnostics channels of postgres.js 4 whose each statement is, its error, and whether it waits.
import { listen } from '../../channels.js';
import { monotonicMs, nextTick } from '../../clock.js';
import { quietly } from '../../errors.js';
import type { Tap } from '../../recorder/tap/types.js';
import { PoolWaits, type Waiter } from './pool-waits.js';
import type { Origin } from './statement-call.js';
import type { Statement } from './statement.js';

interface Trace {
  /** A batch has none. */
  query: string | null;
  sent: number | null;
  error?: unknown;
}

interface PoolEvent {
  event: string;
  stats: { connections: number; opening: number; leased: number };
}

interface Query extends Origin, Waiter, Pick<Trace, 'sent'> {}

const unexplained = (): undefined => undefined;

export function followPostgresJs(tap: Tap): (statement: Statement) => Origin | undefined {
  const origins = new WeakMap<object, Query>();
  // No event names its pool, so all share these.
  const waits = new PoolWaits(tap);
  /** The query that is being handed to its pool. */
  let starting: Query | undefined;
  /** The queries of the write that is about to be made, in their order. */
  let written: Trace[] = [];

  // No channel says that a query is sent. But its `sent` is set just before the write, to one time for all in that.
  const sent = {
    enumerable: true,
    configurable: true,
    get(this: Trace) {
      return origins.get(this)?.sent;
    },
    set(this: Trace, time: number) {
      const origin = origins.get(this);
      if (!origin) return;
      origin.sent = time;
      quietly(() => waits.serve(origin));
      if (written.length === 0) nextTick(() => (written = []));
      else if (written[0]!.sent !== time) written = [];
      written.push(this);
    },
  };
  listen<Trace>('tracing:postgres:query:start', (trace) => {
    starting = { caller: tap.caller(), sent: trace.sent, sinceMs: monotonicMs(), explain: unexplained };
    origins.set(trace, starting);
    Object.defineProperty(trace, 'sent', sent);
  });
  listen('tracing:postgres:query:end', () => (starting = undefined));
  listen<Trace>('tracing:postgres:query:error', (trace) => {
    const query = origins.get(trace)!;
    waits.fail(query, { ok: false, error: trace.error });
    query.failed?.wake(trace.error);
  });
  listen<PoolEvent>('postgres:pool', ({ event, stats: { connections, opening, leased } }) => {
    if (!starting || event !== 'wait' || leased === 0 || leased < connections + opening) return;
    starting.explain = () => `when it began, every connection of the pool (${leased}) was reserved or in a transaction`;
    waits.add(starting);
  });

  return ({ text }) =>
    written[0] && (written[0].query?.startsWith(text) ?? true) ? origins.get(written.shift()!) : undefined;
}
