import type { Events } from '../chain/events.js';

/** Makes `read` run once for each trail, however many facts ask. */
export function cached<Value>(read: (events: Events) => Value): (events: Events) => Value {
  const values = new WeakMap<Events, Value>();
  return (events) => {
    if (!values.has(events)) values.set(events, read(events));
    return values.get(events)!;
  };
}
