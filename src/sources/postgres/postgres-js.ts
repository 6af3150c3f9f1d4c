// Learns from the diagnostics channels of postgres.js 4 whose each statement is, and which error it fails with.
import { listen } from '../../channels.js';
import { nextTick } from '../../clock.js';
import type { Tap } from '../../recorder/tap/types.js';
import type { Origin } from './statement-call.js';
import type { Statement } from './statement.js';

interface Trace {
  /** A batch has none. */
  query: string | null;
  sent: number | null;
  error?: unknown;
}

export function followPostgresJs(tap: Tap): (statement: Statement) => Origin | undefined {
  const origins = new WeakMap<object, Origin & Pick<Trace, 'sent'>>();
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
      if (written.length === 0) nextTick(() => (written = []));
      else if (written[0]!.sent !== time) written = [];
      written.push(this);
    },
  };
  listen<Trace>('tracing:postgres:query:start', (trace) => {
    origins.set(trace, { caller: tap.caller(), sent: trace.sent });
    Object.defineProperty(trace, 'sent', sent);
  });
  listen<Trace>('tracing:postgres:query:error', (trace) => origins.get(trace)?.failed?.wake(trace.error));

  return ({ text }) =>
    written[0] && (written[0].query?.startsWith(text) ?? true) ? origins.get(written.shift()!) : undefined;
}
