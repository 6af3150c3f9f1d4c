// npx tsx bench/redaction.ts [--cases <module>] [--traces <folder>]
// The module exports secretCases, benignCases, leaks and keeps, as redaction/cases.ts does.
import { pathToFileURL } from 'node:url';
import { parseArgs } from 'node:util';
import * as own from './redaction/cases.js';
import { freshRedactor, WRITERS } from './redaction/peers.js';
import { hugeValues, leastMs, worstCases } from './redaction/scaling.js';
import { readRuns } from './traces.js';

const SEEDS = Array.from({ length: 10 }, (_, i) => 1000 + i);
const { values: paths } = parseArgs({ options: { cases: { type: 'string' }, traces: { type: 'string' } } });

async function percent(cases, write, judge) {
  let count = 0;
  for (const each of cases) if (judge(each, await write(each.args))) count++;
  return +((100 * count) / cases.length).toFixed(1);
}

async function score(name, { secretCases, benignCases, leaks, keeps }) {
  const [secrets, harmless] = [secretCases, benignCases].map((make) => SEEDS.flatMap((seed) => make(seed)));
  const rows = {};
  // A redactor remembers secrets, so each case gets its own.
  const alone = (args) => freshRedactor().event({ args }).args;
  for (const [writer, write] of Object.entries({ ...WRITERS, 'black-box-recorder': alone })) {
    rows[writer] = {
      'hidden, %': await percent(secrets, write, (each, written) => !leaks(each, written)),
      'false alarms, %': await percent(harmless, write, (each, written) => !keeps(each, written)),
    };
  }
  console.log(
    `${name}: ${secrets.length / SEEDS.length} secrets and ${harmless.length / SEEDS.length} look-alikes, ${SEEDS.length} seeds`,
  );
  console.table(rows);
}

async function speed(name, allArgs) {
  const perCall = (ms) => ({ 'µs a call': +((1000 * ms) / allArgs.length).toFixed(1) });
  const start = process.cpuUsage();
  for (const args of allArgs) await WRITERS.secretlint(args);
  const { user, system } = process.cpuUsage(start);
  const secretlint = perCall((user + system) / 1000);
  const timed = ['black-box-recorder', 'pino'].map((writer) => [
    writer,
    perCall(leastMs(() => allArgs.forEach(WRITERS[writer]), 50)),
  ]);
  console.log(`Speed on ${allArgs.length} ${name}`);
  console.table({ ...Object.fromEntries(timed), secretlint });
}

if (paths.traces) {
  const calls = readRuns(paths.traces).flatMap((run) => run.calls);
  await speed(
    'recorded calls',
    calls.map((call) => call.args),
  );
  const redactor = freshRedactor();
  const masks = calls.flatMap((call) => JSON.stringify(redactor.event(call)).match(/.{0,40}•••.{8}/g) ?? []);
  console.log(`Masks in their arguments, results and errors: ${masks.length}`, ...new Set(masks));
} else {
  await speed(
    'look-alikes',
    own.benignCases(1).map((each) => each.args),
  );
}

if (paths.cases) await score('Given cases', await import(pathToFileURL(paths.cases).href));
await score('The cases that the rules were fitted to', own);
console.table(worstCases());
console.table(hugeValues());
