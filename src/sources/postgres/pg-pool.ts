// Records the waits for a client of pg's pool, and knows where each client was taken. It rests on private names.
import { attached } from '../../attached.js';
import { ownFrame } from '../../chain/frames.js';
import { monotonicMs, msSince } from '../../clock.js';
import { quietly } from '../../errors.js';
import { grouped } from '../../grouped.js';
import { intercept } from '../../intercept.js';
import { duration } from '../../postmortem/words/text.js';
import type { Tap } from '../../recorder/tap/types.js';
import { asQueryOf } from './pg-client.js';
import { placeOfWaiter, PoolWaits, type Waiter } from './pool-waits.js';

interface Pool {
  options: { max: number };
  _clients: { readyForQuery?: boolean }[];
  _idle: { client: object }[];
  /** An item for each caller that waits. */
  _pendingQueue: object[];
}

/** One who has asked for a client. */
interface Taker extends Waiter {
  takenMs?: number;
  /** `pool.query` gives its client back itself. */
  isQuery: boolean;
}

const MAX_PLACES = 3;

/** By the item of one who waits, and by the client of one who has got that. */
const takers = attached<object, Taker>();
const waitsOf = new WeakMap<object, PoolWaits>();

function useOf(taker: Taker | undefined): string {
  if (!taker) return 'still connecting';
  if (taker.isQuery) return 'taken by pool.query';
  return `taken at ${ownFrame(placeOfWaiter(taker))?.site ?? 'an unknown place'}`;
}

function explain({ options, _clients, _idle }: Pool): string | undefined {
  if (_idle.length > 0 || _clients.length < options.max) return undefined;
  const held = _clients.map((client) => takers.get(client));
  const uses = [...grouped(held, useOf)].sort((a, b) => b[1].length - a[1].length).slice(0, MAX_PLACES);
  const texts = uses.map(([use, alike]) => {
    const heldMs = Math.max(...alike.map((taker) => (taker ? msSince(taker.takenMs!) : 0)));
    return `${alike.length} ${use}${alike[0] ? `, ${alike[1] ? 'the oldest ' : ''}${duration(heldMs)} ago` : ''}`;
  });
  const all = held.length > 1 ? `all ${held.length} clients of the pool are` : 'the only client of the pool is';
  return `${all} in use: ${texts.join('; ')}`;
}

function addWaiter(tap: Tap, pool: Pool, item: object, taker: Taker): void {
  const waits = waitsOf.get(pool) ?? new PoolWaits(tap);
  waitsOf.set(pool, waits);
  // Only this shows a timeout. The pool looks for the item's callback by its identity, so that must stay as it is.
  Object.defineProperty(item, 'timedOut', {
    configurable: true,
    set(value: unknown) {
      Object.defineProperty(item, 'timedOut', { value, writable: true });
      quietly(() => waits.fail(taker, { code: 'ETIMEDOUT', error: explain(pool) ?? 'no client became free' }));
    },
  });
  taker.isPoolIdle = () => pool._clients.every(({ readyForQuery }) => readyForQuery);
  waits.add(taker);
}

export function followPools(tap: Tap, prototype: object): void {
  let [isInQuery, asking] = [false, undefined as Taker | undefined];

  intercept(prototype, 'query', (proceed) => {
    isInQuery = true;
    try {
      return proceed();
    } finally {
      isInQuery = false;
    }
  });

  intercept(prototype, 'connect', (proceed, args, self) => {
    const [pool, callback] = [self as Pool, args[0]];
    const taker: Taker = {
      caller: tap.caller(),
      sinceMs: monotonicMs(),
      explain: () => explain(pool),
      isQuery: isInQuery,
    };
    // The pool calls back in the context of whoever gave a client back.
    if (typeof callback === 'function')
      args[0] = function (this: unknown, ...given: unknown[]): unknown {
        if (given[0]) quietly(() => taker.wait?.wake(given[0]));
        const callBack = (): unknown => Reflect.apply(callback, this, given);
        return tap.asCaller(
          taker.caller,
          taker.isQuery && !given[0] ? () => asQueryOf(taker.caller, callBack) : callBack,
        );
      };
    asking = taker;
    try {
      return proceed();
    } finally {
      asking = undefined;
      quietly(() => {
        const item = pool._pendingQueue.at(-1);
        if (!item || takers.has(item)) return;
        takers.set(item, taker);
        const free = pool._idle.length + pool.options.max - pool._clients.length;
        if (pool._pendingQueue.length > free) addWaiter(tap, pool, item, taker);
      });
    }
  });

  intercept(prototype, 'newClient', (proceed, [item], pool) => {
    const taker = takers.get(item as object) ?? asking;
    if (!taker) return proceed();
    quietly(() => {
      takers.set(item as object, taker);
      waitsOf.get(pool as Pool)?.serve(taker);
    });
    return tap.asCaller(taker.caller, proceed);
  });

  intercept(prototype, '_acquireClient', (proceed, [client, item], pool) => {
    quietly(() => {
      const taker = takers.get(item as object);
      if (!taker) return;
      waitsOf.get(pool as Pool)?.serve(taker);
      taker.takenMs = monotonicMs();
      takers.set(client as object, taker);
    });
    return proceed();
  });

  // A taker's stack holds the bot's values.
  intercept(
    prototype,
    '_release',
    (proceed, [client]) => (quietly(() => takers.set(client as object, undefined)), proceed()),
  );
}
