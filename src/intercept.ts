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

type Around<State> = (state: State, proceed: () => never, args: unknown[]) => unknown;

/**
 * `intercept` for objects that are made for each call, where new functions for each would cost more than the call's lines.
 * The function that this returns intercepts the methods that `arounds` names, and they get its `state`.
 */
export function interceptor<State>(
  arounds: Record<PropertyKey, Around<State>>,
): (target: object, state: State) => void {
  // A property, since a method may be called on a proxy of the object, or on one that inherits from it.
  const STATE = Symbol('black-box-recorder');
  const methods = Reflect.ownKeys(arounds).map((key) => ({ key, around: arounds[key]!, wrappers: new WeakMap() }));

  function wrapperOf(method: () => never, around: Around<State>): object {
    return posingAs(method, function (this: unknown, ...args: unknown[]): unknown {
      const state = Reflect.get(Object(this), STATE) as State | undefined;
      const proceed = (): never => Reflect.apply(method, this, args) as never;
      return state === undefined ? proceed() : around(state, proceed, args);
    });
  }

  return (target, state) => {
    // An object has room for one state, so a second one gets functions of its own.
    const isFirst =
      !Reflect.has(target, STATE) && Reflect.defineProperty(target, STATE, { value: state, configurable: true });
    for (const { key, around, wrappers } of methods) {
      // On Node 20 each web stream has a hidden class of its own, which makes `target[key]` far slower than this.
      const method = Reflect.get(target, key) as () => never;
      if (typeof method !== 'function') continue;
      if (isFirst) {
        if (!wrappers.has(method)) wrappers.set(method, wrapperOf(method, around));
        Reflect.defineProperty(target, key, { value: wrappers.get(method), writable: true, configurable: true });
      } else intercept<never>(target, key, (proceed, args) => around(state, proceed, args) as never);
    }
  };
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
    try {
      see(this, args);
    } catch {
      // The bot's call goes on.
    }
    return Reflect.apply(isOwn ? method : Object.getPrototypeOf(prototype)[key], this, args);
  }
  Reflect.set(prototype, key, posingAs(method, value));
}
