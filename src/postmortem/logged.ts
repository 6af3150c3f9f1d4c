// The errors that a recorded bot logged, with those of one kind together.
import { BUG_STACK } from '../chain/bugs.js';
import type { Entry } from '../chain/entry.js';
import { framesOf, isOwnFile } from '../chain/frames.js';
import { failureKey, wordingOf } from '../chain/sameness.js';
import { grouped } from '../grouped.js';
import { cached } from './cached.js';
import { isPast } from './over.js';
import { topFrame } from './words/text.js';

export interface LoggedKind {
  /** By `n`. Most repeats have no line. */
  lines: Entry[];
  count: number;
  isPast: boolean;
}

/** Whether it is a TypeError or the like, thrown in the bot's own code. `fetch failed` is one too, but has a fault. */
export function isBug({ stack = '', fault }: Entry): boolean {
  if (!BUG_STACK.test(stack) || fault) return false;
  // A built-in function throws for a mistake of its caller's, except that a SyntaxError is about the data it was given.
  const thrower = framesOf(stack).find(({ text }) => stack.startsWith('Syntax') || !text.endsWith('<anonymous>)'));
  return isOwnFile(thrower?.file);
}

/** The kind that was logged last comes first. */
export const loggedKindsOf = cached((events): LoggedKind[] => {
  const counted = new Map(events.loggedErrors.map((logged) => [logged.n, logged]));
  const keyOf = (line: Entry): string =>
    [
      failureKey({ ...line, code: null }),
      wordingOf(line.note ?? ''),
      topFrame(line.stack),
      line.n < events.sessionN,
    ].join();
  const kinds = [...grouped(events.linesOf('logged'), keyOf).values()].map((lines) => {
    const { n, at } = lines.at(-1)!;
    const { count = 0, lastAt = at } = counted.get(n) ?? {};
    return { lines, count: Math.max(lines.length, count), isPast: isPast(events, { n, at: lastAt }), lastAt };
  });
  return kinds.reverse().sort((a, b) => Date.parse(b.lastAt) - Date.parse(a.lastAt));
});
