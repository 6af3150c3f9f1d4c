// What the replay needs of the post-mortem. It is worked out in Node, so the page carries no diagnosis code.
import type { Fault } from '../chain/entry.js';
import { withOriginalSites } from '../chain/mapped-sites.js';
import type { Trail } from '../chain/trail.js';
import { tidy } from '../chain/upgrade.js';
import type { Analysis, AnalyzeOptions } from '../postmortem/analyze.js';
import { incidentTimeOf } from '../chain/time.js';
import { narrate, type Narration } from '../postmortem/narrate.js';
import { sourceReader } from '../snapshot/source-lines.js';
import type { Lang } from './labels.js';

export interface SourceOptions extends AnalyzeOptions {
  lang?: Lang;
  /** The ring of the same process, which knows what the bot has been waiting for since the snapshot. */
  later?: Trail;
}

export interface ViewSource {
  trail: Trail;
  lang: Lang;
  analysis: Analysis;
  narration: Narration;
  /** The fault of each failed line that has one, by `n`. Lines of older releases do not state theirs. */
  faults: Record<number, Fault>;
}

export function viewSource(trail: Trail, { lang = 'en', fixes, later }: SourceOptions = {}): ViewSource {
  const { analysis, ...narration } = narrate(trail, lang, { fixes, later, readSource: sourceReader(trail) });
  const faults: ViewSource['faults'] = {};
  for (const line of trail.entries) {
    const fault = line.ok !== true && line.kind !== 'guard' && tidy(line).fault;
    if (fault) faults[line.n] = fault;
  }
  return { trail: { ...withOriginalSites(trail), at: incidentTimeOf(trail) }, lang, analysis, narration, faults };
}
