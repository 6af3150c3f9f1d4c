// Learns from pg's client whose each statement is, and which error it fails with. Its queue loses the async context.
import { attached } from '../../attached.js';
import { quietly } from '../../errors.js';
import { intercept } from '../../intercept.js';
import type { Caller, Tap } from '../../recorder/tap/types.js';
import { newOwnerOf } from '../sockets/emitters.js';
import type { Origin } from './statement-call.js';
import { MAX_TEXT_BYTES, statementOf } from './statement.js';

interface Client {
  _queryQueue?: object[];
  /** Its name in earlier versions. Later ones warn when it is read. */
  queryQueue?: object[];
}

/** A query's methods that call the bot back. They would run in the run that happened to open the connection. */
const CALLING_BACK = ['handleReadyForQuery', 'handlePortalSuspended', 'handleError'];

const origins = attached<object, Origin>();
let submitting: Origin | undefined;

/** The caller of `pool.query`, until the pool has made its query. */
let pooled: Caller;

/** The first query that `fn` makes is this caller's, and needs no stack of its own. */
export function asQueryOf<Value>(caller: Caller, fn: () => Value): Value {
  pooled = caller;
  try {
    return fn();
  } finally {
    pooled = undefined;
  }
}

/** Of the query that is being written now. */
export const originInPg = (): Origin | undefined => submitting;

/** A client that has been cut never connects again. It fails each later query by itself, so no reader sees that. */
function recordUnsent(tap: Tap, query: unknown, error: unknown): void {
  if (!/connection error/.test((error as Error).message)) return;
  const { text = 'execute' } = query as { text?: string };
  tap.call(statementOf(text.slice(0, MAX_TEXT_BYTES), text.length > MAX_TEXT_BYTES).start).reject(error);
}

/** Also a cursor or a copy stream. A plain object of the bot's is left as it is. */
function followQuery(tap: Tap, query: object): void {
  origins.set(query, { caller: pooled ?? tap.caller() });
  pooled = undefined;
  const prototype = newOwnerOf(Object.getPrototypeOf(query) as object, 'submit');
  if (!prototype) return;
  intercept(prototype, 'submit', (proceed, _args, self) => {
    const outer = submitting;
    submitting = origins.get(self as object);
    try {
      return proceed();
    } finally {
      submitting = outer;
    }
  });
  for (const method of CALLING_BACK)
    intercept(prototype, method, (proceed, [error], self) => {
      const origin = origins.get(self as object);
      if (method === 'handleError')
        quietly(() => (origin ? origin.failed?.wake(error) : recordUnsent(tap, self, error)));
      return origin ? tap.asCaller(origin.caller, proceed) : proceed();
    });
}

export function followClients(tap: Tap, prototype: object): void {
  // `query` calls this as soon as it has queued one, so a query that is new here is that of the present caller.
  intercept(prototype, '_pulseQueryQueue', (proceed, _args, self) => {
    quietly(() => {
      const query = ((self as Client)._queryQueue ?? (self as Client).queryQueue)!.at(-1);
      if (query && !origins.has(query)) followQuery(tap, query);
    });
    return proceed();
  });
  intercept(prototype, '_handleNotification', (proceed) => tap.asCaller(undefined, proceed));
}
