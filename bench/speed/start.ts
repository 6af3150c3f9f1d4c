import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { interleave, percentiles, printRatios } from './rounds.js';

const ROUNDS = 61;
const LINE = `recorder.record({ tool: 'move', args: { to: 'e4' } })`;
const PROGRAMS = {
  'bot.mjs': `import { openRecorder } from 'black-box-recorder'; const recorder = await openRecorder({ dir: process.argv[2] }); ${LINE};`,
  'bot.cjs': `require('black-box-recorder').openRecorder({ dir: process.argv[2] }).then((recorder) => ${LINE});`,
  'empty.mjs': '',
  'import.mjs': `import 'black-box-recorder';`,
  // What the format and the lock need of Node, with none of our code.
  'floor.mjs': `const [fs, net, crypto] = ['fs', 'net', 'crypto'].map((name) => process.getBuiltinModule(name));
    net.createServer().listen('floor.sock').close();
    await WebAssembly.instantiate(Uint8Array.of(0, 97, 115, 109, 1, 0, 0, 0));
    const fd = fs.openSync('floor.line', 'a');
    fs.writeSync(fd, crypto.hash('sha256', 'line'));
    fs.fdatasyncSync(fd);`,
};

/** Start, import, open, one line, exit. */
export async function benchStart(folder) {
  fs.mkdirSync(join(folder, 'node_modules'));
  fs.symlinkSync(fileURLToPath(new URL('../..', import.meta.url)), join(folder, 'node_modules/black-box-recorder'));
  for (const [name, source] of Object.entries(PROGRAMS)) fs.writeFileSync(join(folder, name), source);
  // Loading extra certificates would slow both sides, and flatter the ratio.
  const { NODE_EXTRA_CA_CERTS, NODE_OPTIONS, ...env } = process.env;
  const node = (argsOf) => (round, report) => {
    const start = performance.now();
    execFileSync(process.execPath, argsOf(round), { cwd: folder, env, stdio: 'ignore' });
    report(performance.now() - start);
  };
  const { bare, empty, floor, imported, esm, cjs, first } = await interleave(
    {
      bare: node(() => ['-e', '0']),
      empty: node(() => ['empty.mjs']),
      floor: node(() => ['floor.mjs']),
      imported: node(() => ['import.mjs']),
      esm: node(() => ['bot.mjs', 'esm']),
      cjs: node(() => ['bot.cjs', 'cjs']),
      first: node((round) => ['bot.mjs', `new-${round}`]),
    },
    ROUNDS,
  );
  const rows = [
    ['start, import, open, one line, exit', esm, 2.5],
    ['the same with require', cjs, 2.5],
    ['the same with import, in a new folder', first, 2.5],
    ['an empty ES module', empty],
    ['a socket, WebAssembly, a hash and a sync, without this package', floor],
    ['import alone', imported],
  ];
  printRatios(
    rows.map(([name, ours, goal]) => [name, ours, 'node -e 0', bare, 'time', goal]),
    (result) => percentiles(result, 1, 'ms'),
  );
}
