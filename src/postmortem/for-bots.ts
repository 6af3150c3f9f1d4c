// The part of the post-mortem that runs inside a bot, in English alone. It is reached only through on-demand.ts.
import type { Trail } from '../chain/trail.js';
import { analyze, verdictOf } from './analyze.js';
import { bugOf, isSameBug } from './bug.js';
import { diagnose } from './diagnose.js';
import { narrateIn } from './narrate.js';
import { partsText, type ReadSource } from './parts.js';
import { formatReport } from './report.js';
import { en } from './words/en.js';

/** What a person reads, and then the four lines. */
function reportText(trail: Trail, readSource?: ReadSource): string {
  const { analysis, verdict, parts } = narrateIn(trail, en, { readSource });
  return [verdict.text, ...partsText(parts), '', formatReport(analysis), ''].join('\n');
}

export default { analyze, bugOf, diagnose, en, isSameBug, reportText, verdictOf };
