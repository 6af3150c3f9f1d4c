export interface IterationListener<Item> {
  /** Runs one step of the iteration. */
  within?<Value>(step: () => Value): Value;
  onItem(item: Item): void;
  onEnd(): void;
  onError(error: unknown): void;
  /** The reader has stopped early. */
  onLeft(): void;
}

/** The same items, read no sooner than the caller asks for them. */
export function followIterable<Item>(
  items: AsyncIterable<Item>,
  listener: IterationListener<Item>,
): AsyncIterableIterator<Item> {
  const { within = (step) => step() } = listener;
  let source: AsyncIterator<Item> | undefined;

  async function step(method: 'next' | 'return' | 'throw', value?: unknown): Promise<IteratorResult<Item>> {
    try {
      const iterator = (source ??= items[Symbol.asyncIterator]());
      if (method === 'throw' && !iterator.throw) throw value;
      const result = (await within(() => iterator[method]?.(value))) ?? { done: true, value };
      if (!result.done) listener.onItem(result.value);
      else if (method === 'return') listener.onLeft();
      else listener.onEnd();
      return result;
    } catch (error) {
      listener.onError(error);
      throw error;
    }
  }

  return {
    next: (value) => step('next', value),
    return: (value) => step('return', value),
    throw: (error) => step('throw', error),
    [Symbol.asyncIterator]() {
      return this;
    },
  };
}
