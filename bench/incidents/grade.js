import { analyze } from '../../src/postmortem/analyze.js';
import { BATCHES } from './batches.js';
import { withNoise } from './noise.js';
import { score } from './score.js';
import { readTrails } from './stored.js';

/** How many unrelated successful calls follow each result. */
export const NOISES = [0, 1, 3, 10];

/** The report and the score of each incident's stored trail, with `noise` calls after each result. */
export function grade(items, noise) {
  const trails = Object.fromEntries(Object.keys(BATCHES).map((batch) => [batch, readTrails(batch)]));
  return items.map(({ batch, incident }) => {
    const stored = trails[batch][incident.name];
    if (!stored) throw new Error(`"${incident.name}" has no trail. Run npm run bench:incidents:record.`);
    const trail = withNoise(stored, noise);
    const report = analyze(trail);
    return { incident, report, ...score(incident, report, trail) };
  });
}

export function totalsOf(results) {
  const count = (found) => results.filter((each) => each.found === found).length;
  const misleading = results.filter(({ misleads }) => misleads.length > 0).length;
  return { incidents: results.length, root: count('root'), lead: count('lead'), missed: count('missed'), misleading };
}
