// How often the post-mortem names the right line, beside the rule "the first error is the root".
// Usage: npx tsx bench/diagnosis/accuracy.ts <traces folder>
import { analyze } from '../../src/postmortem/analyze.js';
import { trailOf } from '../../test/support/trails.js';
import { readRuns } from '../traces.js';
import { Bot, seeded } from './bot.js';
import { FAULTS, INTERRUPTED_FAULTS } from './faults.js';

const folder = process.argv[2];
if (!folder) {
  console.error('Usage: npx tsx bench/diagnosis/accuracy.ts <traces folder>');
  process.exit(2);
}
const runs = readRuns(folder);
const realCalls = runs.flatMap(({ calls }) => calls.filter(({ ok }) => ok));
const AGENTS = { 'own tools': false, 'one shell': true };

const share = (count, total) => `${count}/${total} (${((100 * count) / total).toFixed(1)}%)`;
const rate = (items, holds) => share(items.filter(holds).length, items.length);

function judge(bot) {
  const trail = trailOf(bot.events);
  return { ...analyze(trail), firstErrorN: trail.entries.find(({ ok }) => ok === false)?.n };
}

/** Each run with the fault appended after its last call and `heartbeats` successful ones. */
function trials(fault, shell, random, heartbeats = 0) {
  return runs.map(({ calls }) => {
    const bot = new Bot(random, shell);
    const resultLines = bot.replay(calls);
    const { tool, args } = bot.pick(calls.length > 0 ? calls : realCalls);
    for (let beat = 0; beat < heartbeats; beat++) bot.call({ tool: 'heartbeat', args: {} });
    const n = fault(bot, { tool, args });
    const found = judge(bot);
    const ownErrors = resultLines.filter((_, index) => !calls[index].ok);
    return {
      hit: found.root?.n === n,
      cited: found.root?.n === n || found.evidence.then.includes(n),
      namesOwnError: ownErrors.includes(found.root?.n),
      firstErrorHit: found.firstErrorN === n,
    };
  });
}

function row(results) {
  return {
    'first error': rate(results, ({ firstErrorHit }) => firstErrorHit),
    analyze: rate(results, ({ hit }) => hit),
    "named the run's own error": results.filter(({ namesOwnError }) => namesOwnError).length,
    'root or cited in then': rate(results, ({ cited }) => cited),
  };
}

for (const [agent, shell] of Object.entries(AGENTS)) {
  const random = seeded(1);
  const all = Object.entries({ ...FAULTS, ...INTERRUPTED_FAULTS }).map(([kind, fault]) => [
    kind,
    trials(fault, shell, random),
  ]);
  const total = (kinds) => row(all.flatMap(([kind, results]) => (kind in kinds ? results : [])));
  console.log(`\nSynthetic episodes appended to ${runs.length} real runs, ${agent}: first line found`);
  console.table({
    ...Object.fromEntries(all.map(([kind, results]) => [kind, row(results)])),
    'all but the last two kinds': total(FAULTS),
    all: total({ ...FAULTS, ...INTERRUPTED_FAULTS }),
    'all, after five successful calls': row(
      Object.values({ ...FAULTS, ...INTERRUPTED_FAULTS }).flatMap((fault) => trials(fault, shell, random, 5)),
    ),
  });
}

function asRecorded(shell) {
  const random = seeded(2);
  return runs.map(({ calls, label }) => {
    const bot = new Bot(random, shell);
    const resultLines = bot.replay(calls);
    return { ...judge(bot), label, blamedN: label.call === null ? undefined : resultLines[label.call] };
  });
}

function realRow(results, rootN, isUnrecovered) {
  const passed = results.filter(({ label }) => label.category.endsWith('task-passed'));
  const annotated = results.filter(({ label }) => !label.category.startsWith('unlabelled'));
  const blamed = annotated.filter(({ blamedN }) => blamedN !== undefined);
  const blameless = annotated.filter(({ blamedN }) => blamedN === undefined);
  return {
    'successful runs accused': rate(passed, isUnrecovered),
    'AgentRx blamed a call: same call': rate(blamed, (run) => rootN(run) === run.blamedN),
    'AgentRx blamed no call: none accused': rate(blameless, (run) => !isUnrecovered(run)),
  };
}

console.log('\nReal runs with nothing appended');
console.table({
  'first error': realRow(
    asRecorded(false),
    (run) => run.firstErrorN,
    (run) => run.firstErrorN !== undefined,
  ),
  ...Object.fromEntries(
    Object.entries(AGENTS).map(([agent, shell]) => [
      `analyze, ${agent}`,
      realRow(
        asRecorded(shell),
        ({ root }) => root?.n,
        ({ root }) => root?.recovered === false,
      ),
    ]),
  ),
});
