/** A subclass adds its fields to whatever this is given. */
class Given {
  constructor(target: object) {
    return target;
  }
}

export interface Attached<Key extends object, Value> {
  has(key: Key): boolean;
  get(key: Key): Value | undefined;
  set(key: Key, value: Value | undefined): void;
}

/**
 * A `WeakMap` for objects that are made for each call. It keeps a value in a private field of its key, which no other
 * code can see. A real one keeps its values, and all that they hold, alive through V8's minor collections.
 */
export function attached<Key extends object, Value>(): Attached<Key, Value> {
  return class Holder extends Given {
    #value: Value | undefined;

    static has(key: Key): boolean {
      return typeof key === 'object' && key !== null && #value in key;
    }

    static get(key: Key): Value | undefined {
      return Holder.has(key) ? (key as unknown as Holder).#value : undefined;
    }

    static set(key: Key, value: Value | undefined): void {
      (#value in key ? key : new Holder(key)).#value = value;
    }
  };
}
