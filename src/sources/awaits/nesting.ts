// Which of the pending awaits only wait for another. tsx and minifiers put a file on one line, so lines alone cannot tell.
import { setBounded } from '../../chain/call-index.js';
import { grouped } from '../../grouped.js';

export interface Position {
  key: string;
  /** In characters, from the start of the file. */
  offset: number;
  /** `file:line`. */
  line: string;
  /** Where the function around it begins: `file:line`, and the column. */
  functionLine: string;
  functionColumn: number;
  column: number;
  /** V8 found it by following promises, and it is that of an `await` keyword. */
  isAsync: boolean;
}

const MAX_POSITIONS = 10_000;
/** A line that goes on past this holds many statements. */
const MAX_WRITTEN_COLUMN = 160;

const positions = new Map<string, Position>();

export function positionOf(site: NodeJS.CallSite): Position {
  const [file, offset, isAsync] = [site.getFileName(), site.getPosition(), site.isAsync()];
  const key = `${file}:${offset}${isAsync ? ' async' : ''}`;
  if (!positions.has(key))
    setBounded(positions, MAX_POSITIONS, key, {
      ...{ key, offset, isAsync, line: `${file}:${site.getLineNumber()}`, column: site.getColumnNumber()! },
      functionLine: `${file}:${site.getEnclosingLineNumber()}`,
      functionColumn: site.getEnclosingColumnNumber()!,
    });
  return positions.get(key)!;
}

const functionOf = ({ functionLine, functionColumn }: Position): string => `${functionLine}:${functionColumn}`;

/** From each place that waits for another, to that one. V8 places an `await` at the last call in its expression. */
export function outerAwaits<Place extends { position: Position }>(
  places: Place[],
  callersOf: (place: Place) => Position[],
): Map<Place, Place> {
  const inOrder = places.toSorted((a, b) => a.position.offset - b.position.offset);
  const written = inOrder.filter(({ position }) => position.column <= MAX_WRITTEN_COLUMN);
  const byLine = grouped(written, ({ position }) => position.line);
  const byFunction = grouped(inOrder, ({ position }) => functionOf(position));
  const innerOf = new Map<Place, Place>();
  for (const inner of places) {
    const { line, functionLine, functionColumn } = inner.position;
    const onLine = (other: string): Place[] => (other !== line && byLine.get(other)) || [];
    // A callback that is written in the awaited expression, as for a lock, a transaction or a queue.
    const outers = onLine(functionLine).filter(({ position }) => position.column < functionColumn);
    for (const caller of new Set(callersOf(inner))) {
      const next = byFunction.get(functionOf(caller))?.find(({ position }) => position.offset >= caller.offset);
      const beside = caller.column <= MAX_WRITTEN_COLUMN ? onLine(caller.line) : [];
      if (beside.length > 0) outers.push(...beside);
      else if (next && (caller.isAsync || next.position.offset === caller.offset)) outers.push(next);
    }
    for (const outer of outers) if (outer !== inner) innerOf.set(outer, inner);
  }
  return innerOf;
}
