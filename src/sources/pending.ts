import type { Outcome } from '../recorder/types.js';

const MAX_PENDING = 4096;

/** What waits for an answer, by id. Answers may never come, so the oldest make way. */
export class Pending<Value> {
  readonly #values = new Map<unknown, Value>();
  readonly #onDropped: ((value: Value) => void) | undefined;

  constructor(onDropped?: (value: Value) => void) {
    this.#onDropped = onDropped;
  }

  get size(): number {
    return this.#values.size;
  }

  add(id: unknown, value: Value): void {
    const isFull = this.#values.size >= MAX_PENDING && !this.#values.has(id);
    const dropped = this.take(isFull ? this.#values.keys().next().value : id);
    if (dropped !== undefined) this.#onDropped?.(dropped);
    this.#values.set(id, value);
  }

  get(id: unknown): Value | undefined {
    return this.#values.get(id);
  }

  take(id: unknown): Value | undefined {
    const value = this.#values.get(id);
    this.#values.delete(id);
    return value;
  }

  takeAll(): Value[] {
    const values = [...this.#values.values()];
    this.#values.clear();
    return values;
  }
}

/** Ends a call whose answer can no longer be matched to it, so that it does not read as a hang. */
export function giveUp(call: { end(outcome: Outcome): unknown }): void {
  call.end({ ok: null, note: 'no longer followed: its id was reused, or too many calls are open' });
}
