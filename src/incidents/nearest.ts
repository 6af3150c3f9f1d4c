/** How many characters must be added, removed or replaced to turn `a` into `b`. */
function editDistance(a: string, b: string): number {
  let above = Array.from({ length: b.length + 1 }, (_, column) => column);
  for (let row = 1; row <= a.length; row++) {
    const current = [row];
    for (let column = 1; column <= b.length; column++) {
      const replaced = above[column - 1]! + Number(a[row - 1] !== b[column - 1]);
      current.push(Math.min(replaced, above[column]! + 1, current[column - 1]! + 1));
    }
    above = current;
  }
  return above[b.length]!;
}

const MAX_COMPARED_CHARS = 100;

/** The `count` names most like `typed`: first those that contain it, as when it is the start of a long id. */
export function nearest(typed: string, names: string[], count: number): string[] {
  const compared = (text: string): string => text.slice(0, MAX_COMPARED_CHARS).toLowerCase();
  const wanted = compared(typed);
  return names
    .map((name) => ({
      name,
      lacks: Number(!compared(name).includes(wanted)),
      distance: editDistance(wanted, compared(name)),
    }))
    .sort((a, b) => a.lacks - b.lacks || a.distance - b.distance)
    .slice(0, count)
    .map(({ name }) => name);
}
