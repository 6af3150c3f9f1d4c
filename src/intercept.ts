import { quietly } from './errors.js';

/**
 * Puts `around` in the place of an object's method, unseen by whatever lists, copies or prints the object.
 * `proceed` calls the method itself, with `args`. An object that has no such method, or is frozen, is left as it is.
 */
export function intercept<Result>(
  target: object,
  key: PropertyKey,
  around: (proceed: () => Result, args: unknown[], self: unknown) => Result,
): void {
  const method: unknown = Reflect.get(target, key);
  if (typeof method !== 'function') return;
  function value(this: unknown, ...args: unknown[]): Result {
    return around(() => Reflect.apply(method as () => Result, this, args), args, this);
  }
  Reflect.defineProperty(target, key, { value: posingAs(method, value), writable: true, configurable: true });
}

/** Gives `wrapper` the name and parameter count of `original`, which some frameworks read. */
export function posingAs<Wrapper extends object>(
  original: { name: string; length: number },
  wrapper: Wrapper,
): Wrapper {
  return Object.defineProperties(wrapper, { name: { value: original.name }, length: { value: original.length } });
}

/**
 * Has `see` called before a method of a prototype. Unlike `intercept`, it hides no later patch of a base class, and
 * adds only one frame, which leaves room for the bot's in a stack.
 */
export function before<Self>(prototype: object, key: string, see: (self: Self, args: unknown[]) => unknown): void {
  const method = Reflect.get(prototype, key) as () => unknown;
  const isOwn = Object.hasOwn(prototype, key);
  function value(this: Self, ...args: unknown[]): unknown {
    quietly(() => see(this, args));
    return Reflect.apply(isOwn ? method : Object.getPrototypeOf(prototype)[key], this, args);
  }
  Reflect.set(prototype, key, posingAs(method, value));
}
