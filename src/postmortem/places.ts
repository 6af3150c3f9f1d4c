// The stacks that say where in the bot's code an incident happened.
import type { Entry } from '../chain/entry.js';
import { ownFrame } from '../chain/frames.js';
import type { Diagnosis } from './diagnose.js';
import { type Fact, PROCESS_TOOL } from './fact.js';
import type { Words } from './words/index.js';
import { nameOf } from './words/text.js';

export interface Place {
  stack: string;
  /** What happened there, such as `where the error was thrown`. */
  what: Words;
  n?: number;
}

/** The places to show: where the fact happened, and then where its root did. With no fact, where the bot may be stuck. */
export function placesOf({ events, fact, standing, waits }: Diagnosis): Place[] {
  const { block, ending, heapGrowth } = events.trail;
  const at = (stack: unknown, what: Words, n?: number): Place[] =>
    typeof stack === 'string' && stack.trim() ? [{ stack, what, n }] : [];
  if (!fact) return waits[0]?.mayBeStuck ? at(waits[0].place, (say) => say.where.waiting) : [];
  const { root, cause, calledAt } = fact;
  const thrownAt = (line?: Entry): Place[] => at(line?.stack, (say) => say.where.thrown, line?.n);
  const linesOf = (facts: Fact[]): Entry[] => facts.flatMap(({ lines }) => lines.flatMap((n) => events.line(n) ?? []));
  const errors = linesOf([fact]).filter((line) => cause && events.typeOf(line) !== 'call');
  const isOfProcess = root?.tool === PROCESS_TOOL && !cause;
  const ofRoot = (stack: unknown): unknown => isOfProcess && ownFrame(stack)?.site === root.site && stack;
  const all = [
    ...thrownAt(errors.findLast(({ stack }) => stack)),
    ...at(root?.code === 'BLOCKED' && block?.stack, (say) => say.where.blocked),
    ...at(root?.site && ofRoot(heapGrowth?.place), (say) => say.where.allocated),
    ...at(root?.site && ofRoot(waits.find(({ kind }) => kind === 'await')?.place), (say) => say.where.waiting),
    ...at(calledAt, (say) => say.where.called(nameOf(root!.tool)), root?.n),
    ...thrownAt(calledAt ? undefined : cause?.origin),
    // A loop has no place of its own, but may have ended in an error.
    ...thrownAt(root?.code === 'LOOP' ? linesOf(standing).findLast(({ stack }) => stack) : undefined),
    ...at(ending?.code && ending.stack, (say) => say.where.exited),
  ];
  const keyOf = ({ stack }: Place): string => ownFrame(stack)?.site?.replace(/(:\d+):\d+$/, '$1') ?? stack;
  return all.filter((place, index) => all.findIndex((other) => keyOf(other) === keyOf(place)) === index);
}
