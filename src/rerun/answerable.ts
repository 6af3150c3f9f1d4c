// Tells whether a run's results can answer the calls that its lines show.
import type { Entry } from '../chain/entry.js';
import { isObject } from '../chain/json.js';
import type { Trail } from '../chain/trail.js';
import { readRecording } from './recording.js';
import { revive, unkeptKind } from './revive.js';

/** The reading of a response's body has a line of its own, and is kept with its request. */
const isBodyRead = ({ args }: Entry): boolean => isObject(args) && args.part === 'body';

/** A quick read of a database has no start line. */
const isBriefRead = ({ tool, of }: Entry): boolean => of === undefined && /^(?:postgres|redis) /.test(tool);

/** False if the run's results were cut, or if it made a call that was not kept, such as one through `node:http`. */
export function canBeRerun(path: string, { entries, runFacts, writer, chain }: Trail): boolean {
  if (runFacts?.results !== 'whole' || writer !== undefined || !chain.ok) return false;
  const kept = new Map<string, number>();
  let keptRequests = 0;
  for (const event of readRecording(path).events) {
    if (event.kind !== 'call') continue;
    if (event.outcome && 'value' in event.outcome && unkeptKind(revive(event.outcome.value, () => {}))) return false;
    kept.set(event.name, (kept.get(event.name) ?? 0) + 1);
    if (/^[A-Z]+ /.test(event.name) || event.args.startsWith('{"method":')) keptRequests++;
  }
  // Few runs make no call at all. It is likelier that nothing was recording them.
  if (kept.size === 0) return false;
  const starts = entries.filter((line) => (line.phase === 'start' || isBriefRead(line)) && !isBodyRead(line));
  const parents = new Set(starts.map(({ parent }) => parent));
  /** A rerun skips the inside of a kept call. */
  const answered = new Set<number | undefined>();
  return starts.every(({ n, tool, parent, model }) => {
    const left = kept.get(tool) ?? 0;
    if (answered.has(parent)) return answered.add(n);
    if (left > 0) return kept.set(tool, left - 1) && answered.add(n);
    // A framework names a model's call in its own way, while the request under it is what was kept.
    if (model) return keptRequests-- > 0;
    return parents.has(n);
  });
}
