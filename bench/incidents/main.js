// Grades the report on the stored trails of real failing and healthy bots.
// Usage: npm run bench:incidents -- [--batch 2] [--name <part of a name>] [--verbose]
import { parseArgs } from 'node:util';
import { CHOICE, chosenIncidents } from './batches.js';
import { grade, NOISES, totalsOf } from './grade.js';

const { values: flags } = parseArgs({ options: { ...CHOICE, verbose: { type: 'boolean' } } });

function print({ incident, report, found, misleads, lacks }, noise) {
  console.log(`${found.padEnd(6)} ${incident.name} (${incident.source})${noise ? `, with ${noise} inserted` : ''}`);
  const said = [report.verdict.text, ...report.leads.map(({ text }) => `lead: ${text}`), `fix: ${report.fix}`];
  const faults = [...misleads.map((what) => `MISLEADING: ${what}`), ...lacks.map((what) => `lacks: ${what}`)];
  for (const line of [...faults, ...said]) console.log(`       ${line}`);
}

const graded = NOISES.map((noise) => grade(chosenIncidents(flags), noise));
const gistOf = ({ found, misleads, lacks }) => [found, ...misleads, ...lacks].join();
for (const [level, results] of graded.entries()) {
  for (const [index, result] of results.entries()) {
    const before = level > 0 ? gistOf(graded[level - 1][index]) : !flags.verbose && 'root';
    if (gistOf(result) !== before) print(result, NOISES[level]);
  }
}
console.table(Object.fromEntries(graded.map((results, level) => [`${NOISES[level]} inserted`, totalsOf(results)])));
