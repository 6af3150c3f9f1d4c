// Ends a call when its function's result settles, and gives the caller what it would have had without us.
import { types } from 'node:util';
import type { Outcome } from '../../outcome/outcome.js';
import type { OpenCall } from './types.js';

type Thenable = PromiseLike<unknown> & Record<PropertyKey, unknown>;

const PROMISE_METHODS: PropertyKey[] = ['then', 'catch', 'finally'];

/** Nobody can await a promise that has been collected, so its call must not read as hanging. */
const unawaited = new FinalizationRegistry<OpenCall>((call) => call.end({ ok: null, note: 'never awaited' }));

function ignore(): void {}

export function isThenable(value: unknown): value is Thenable {
  try {
    return typeof (value as Thenable | undefined)?.then === 'function';
  } catch {
    return false;
  }
}

/** Whether its `then` is the language's own, of any realm. Any other may start work or use up a body. */
function hasNativeThen(value: object): boolean {
  let holder = value;
  if (!types.isPromise(value)) return false;
  while (!Object.hasOwn(holder, 'then')) holder = Object.getPrototypeOf(holder);
  return Object.hasOwn(holder, Symbol.toStringTag);
}

function isPlainPromise(value: object): boolean {
  return (
    types.isPromise(value) &&
    Object.hasOwn(Object.getPrototypeOf(value), Symbol.toStringTag) &&
    Object.getOwnPropertyNames(value).length === 0
  );
}

/**
 * Runs `fn` as the inside of `call`, which ends with its throw or with what `read` makes of its value. A value that is
 * no promise stays so. A call that has an answer gives that, and `fn` does not run.
 */
export function follow<Value>(
  call: OpenCall,
  fn: () => Value,
  read: (value: Awaited<Value>) => Outcome | undefined,
): Value {
  if (call.answer) return call.answer as Value;
  function succeed(value: unknown): unknown {
    call.resolve(value as Awaited<Value>, read);
    return value;
  }
  function fail(error: unknown): never {
    call.reject(error);
    throw error;
  }
  let result: Value;
  try {
    result = call.inside(fn)();
  } catch (error) {
    fail(error);
  }
  if (!isThenable(result)) return succeed(result) as Value;
  // A handler on the original would hide an unhandled rejection, so the caller gets the promise derived from it.
  const derive = (source: PromiseLike<unknown>): Promise<unknown> => Promise.resolve(source).then(succeed, fail);
  return (isPlainPromise(result) ? derive(result) : withOwnMembers(result, derive, call)) as Value;
}

/** A promise that also has the members of `original`, a client's own kind of promise. */
function withOwnMembers(original: Thenable, derive: (source: Thenable) => Promise<unknown>, call: OpenCall): unknown {
  let derived = hasNativeThen(original) ? derive(original) : undefined;
  if (!derived) unawaited.register(original, call, call);

  function settled(): Promise<unknown> {
    unawaited.unregister(call);
    return (derived ??= derive(original));
  }

  function callMember(key: PropertyKey, member: (...args: unknown[]) => unknown, args: unknown[]): unknown {
    const result = Reflect.apply(member, original, args);
    if (result === original) return proxy;
    const isAnswer = isThenable(result);
    // The caller takes the outcome in this other way, so the derived promise's rejection is not left unhandled.
    if (key === Symbol.asyncIterator) settled().catch(ignore);
    else if (isAnswer) derived?.catch(ignore);
    if (!isAnswer || derived) return result;
    // As for `withResponse()`, which settles in place of the original.
    unawaited.unregister(call);
    return isPlainPromise(result) ? derive(result) : withOwnMembers(result, derive, call);
  }

  const proxy: unknown = new Proxy(Object.create(original instanceof Promise ? original : Promise.prototype), {
    get(_, key) {
      if (PROMISE_METHODS.includes(key)) return (...args: []) => settled()[key as 'then'](...args);
      const member = original[key];
      if (typeof member !== 'function' || key === 'constructor') return member;
      return new Proxy(member as () => unknown, { apply: (target, _this, args) => callMember(key, target, args) });
    },
    set: (_, key, value) => Reflect.set(original, key, value),
  });
  return proxy;
}
