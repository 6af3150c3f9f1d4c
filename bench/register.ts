// What `register` adds to 64 concurrent fetch loops and to a start, beside OpenTelemetry's automatic instrumentation.
// Run `npm run build` and `npm --prefix bench ci` first. Usage: npx tsx bench/register.ts
import { execFile, fork } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { load } from '../dist/index.js';
import { forEachSide, row, startBackend } from './sides.js';
import { interleave, median, printTable } from './speed/rounds.js';

const [LOOPS, ROUND_CALLS, WARM_UP_ROUNDS, ROUNDS, STARTS] = [64, 640, 6, 16, 9];

let exports = 0;
const { server, origin, env } = await startBackend(() => exports++);

const cwd = mkdtempSync(join(tmpdir(), 'blackbox-bench-'));
writeFileSync(join(cwd, 'start.mjs'), 'console.log(performance.now());');
// Answers each message with a round of calls, and then the CPU that all its threads have used so far.
writeFileSync(
  join(cwd, 'loops.mjs'),
  `process.on('message', async () => {
    await Promise.all(Array.from({ length: ${LOOPS} }, async () => {
      for (let call = 0; call < ${ROUND_CALLS / LOOPS}; call++) await (await fetch('${origin}/v1/quotes/' + call + '?depth=5')).json();
    }));
    const { user, system } = process.cpuUsage();
    process.send(user + system);
  });`,
);

const startLoops = (execArgv) => fork('loops.mjs', { cwd, env, execArgv });

/** The bots take short turns, so that they meet the same machine. Work that one puts off is still counted. */
async function compareCalls() {
  const bots = { ...forEachSide(startLoops), floor: startLoops(['--require', join(import.meta.dirname, 'floor.cjs')]) };
  const usedUs = { bare: [], ours: [], peer: [], floor: [] };
  for (let round = 0; round < WARM_UP_ROUNDS + ROUNDS; round++) {
    for (const [side, bot] of Object.entries(bots)) {
      bot.send('go');
      usedUs[side].push((await once(bot, 'message'))[0]);
    }
  }
  await Promise.all(Object.values(bots).map((bot) => (bot.disconnect(), once(bot, 'exit'))));
  const [bare, ours, peer, floor] = Object.values(usedUs).map(
    (used) => (used.at(-1) - used[WARM_UP_ROUNDS - 1]) / ROUNDS / ROUND_CALLS,
  );
  return [bare, ours - bare, peer - bare, floor - bare];
}

async function compareStarts() {
  const contenders = forEachSide((flags) => async (_round, report) => {
    const { stdout } = await promisify(execFile)(process.execPath, [...flags, 'start.mjs'], { cwd, env });
    report(Number(stdout));
  });
  const { bare, ours, peer } = await interleave(contenders, STARTS);
  const added = ({ operationMs }) => median(operationMs.map((ms, round) => ms - bare.operationMs[round]));
  return [median(bare.operationMs), added(ours), added(peer)];
}

const [bareUs, oursUs, peerUs, floorUs] = await compareCalls();
const rows = [
  row('CPU of a call, in 64 loops', [bareUs, oursUs, peerUs], (us) => `${us.toFixed(0)} µs`, 0.75),
  row("Time to the bot's first line", await compareStarts(), (ms) => `${ms.toFixed(0)} ms`, 0.15),
];
const lines = (await load(join(cwd, '.blackbox'))).entries.at(-1).n;
if (exports === 0 || lines < 2 * ROUND_CALLS * ROUNDS) throw new Error('One of the two recorded nothing.');
printTable(['Case', 'Bare', 'register adds', 'OpenTelemetry adds', 'Ratio', 'Goal'], rows);
console.log(
  `\nThe floor adds ${floorUs.toFixed(0)} µs to a call: ${(floorUs / peerUs).toFixed(2)} of what OpenTelemetry adds.`,
);
server.close();
rmSync(cwd, { recursive: true });
