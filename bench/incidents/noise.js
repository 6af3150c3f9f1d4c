// Puts unrelated successful calls into a trail, as a bot's database traffic would.

const isResult = ({ kind, ok }) => kind !== 'guard' && typeof ok === 'boolean';

/** `countAfter(line)` calls follow each line. `moved` gives the new number of a line that had the number `n`. */
export function withCallsBetween(trail, countAfter) {
  const counts = trail.entries.map(countAfter);
  const firstN = trail.entries[0]?.n ?? Infinity;
  const shifts = new Map();
  let total = 0;
  for (const [index, { n }] of trail.entries.entries()) {
    shifts.set(n, total);
    total += counts[index];
  }
  const shiftOf = (n) => shifts.get(n) ?? (n < firstN ? 0 : n > trail.entries.at(-1).n ? total : shiftOf(n + 1));
  const moved = (n) => n + shiftOf(n);
  const renumbered = (holder, ...keys) => {
    const given = keys.filter((key) => typeof holder?.[key] === 'number');
    return holder && { ...holder, ...Object.fromEntries(given.map((key) => [key, moved(holder[key])])) };
  };
  const entries = trail.entries.flatMap((line, index) => [
    renumbered(line, 'n', 'of', 'parent', 'sameError', 'after'),
    ...Array.from({ length: counts[index] }, (_, row) => {
      const n = moved(line.n) + row + 1;
      return { n, at: line.at, tool: 'postgres select from settings', kind: 'read', args: { n }, ms: 1, ok: true };
    }),
  ]);
  const lists = ['openCalls', 'watchedCalls', 'silences', 'failingTools'].map((key) => [
    key,
    trail[key]?.map((each) => renumbered(each, 'n', 'parent', 'lastN')),
  ]);
  // The calls that follow the last line before a block came before that block too.
  const block = trail.block && { ...trail.block, n: moved(trail.block.n + 1) - 1 };
  const ending = renumbered(trail.ending, 'after');
  return { trail: { ...renumbered(trail, 'sinceN'), ...Object.fromEntries(lists), entries, block, ending }, moved };
}

/** `count` calls follow every result but the last. An uncaught error counts as a result. */
export function withNoise(trail, count) {
  const last = trail.entries.findLast(isResult);
  return withCallsBetween(trail, (line) => (isResult(line) && line !== last ? count : 0)).trail;
}
