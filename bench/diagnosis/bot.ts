/** A seeded source of numbers in [0, 1). */
export function seeded(seed) {
  let state = seed;
  return () => (state = (Math.imul(state, 1664525) + 1013904223) >>> 0) / 2 ** 32;
}

/**
 * Writes calls as a bot would. The traces hold no latencies, so each tool gets a usual one from 20 ms to 2 s, and
 * each call from half to twice that. With `shell`, every call is a command of the one tool `bash`.
 */
export class Bot {
  events = [];
  #nowMs = 0;
  #usualMs = new Map();

  constructor(random, shell) {
    this.random = random;
    this.shell = shell;
    this.writesStarts = random() < 0.5;
  }

  between(low, high) {
    return low + Math.floor(this.random() * (high - low + 1));
  }

  pick(items) {
    return items[this.between(0, items.length - 1)];
  }

  repeat(low, high, act) {
    for (let left = this.between(low, high); left > 0; left--) act();
  }

  usualMs(tool) {
    if (!this.#usualMs.has(tool)) this.#usualMs.set(tool, 20 * 100 ** this.random());
    return this.#usualMs.get(tool);
  }

  /** Returns the line's `n`. */
  line(event, afterMs = 5) {
    return this.events.push({ ...event, at: (this.#nowMs += afterMs) });
  }

  #fields({ tool, args, agent }) {
    return this.shell
      ? { tool: 'bash', args: { command: `${tool} ${JSON.stringify(args)}` }, agent }
      : { tool, args, agent };
  }

  begin(call) {
    return this.line({ ...this.#fields(call), phase: 'start' });
  }

  end(call, of, outcome) {
    const ms = Math.round(outcome.ms ?? this.usualMs(call.tool) * 2 ** (2 * this.random() - 1));
    return this.line({ ...this.#fields(call), ...outcome, ms, of }, ms);
  }

  /** Returns the `n` of the result line. */
  call(call, outcome = { ok: true }) {
    return this.end(call, this.writesStarts ? this.begin(call) : undefined, outcome);
  }

  /** Returns the `n` of each call's result line. */
  replay(calls) {
    return calls.map((call) => this.call(call, call.ok ? { ok: true } : { error: call.error }));
  }

  freeze(tool, note) {
    this.line({ tool, kind: 'guard', ok: false, note });
  }
}
