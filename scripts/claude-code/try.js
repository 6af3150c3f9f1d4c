// Tries the packed plugin in the real Claude Code, sealed, and prints its screens. Needs Linux, bubblewrap and tmux.
// Usage: node scripts/claude-code/try.js [--version <of Claude Code>] [--keep]
import { execFileSync, spawnSync } from 'node:child_process';
import { cpSync, mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';

const TESTED_VERSION = '2.1.358';
const CLIENT = `@anthropic-ai/claude-code-linux-${process.arch}`;
const HERE = dirname(fileURLToPath(import.meta.url));

const options = { version: { type: 'string', default: TESTED_VERSION }, keep: { type: 'boolean' } };
const { version, keep } = parseArgs({ options }).values;
const box = mkdtempSync(join(tmpdir(), 'blackbox-claude-code-'));
const npm = (...args) => execFileSync('npm', [...args, '--silent'], { cwd: join(HERE, '../..'), encoding: 'utf8' });

try {
  const tarball = npm('pack', '--pack-destination', box).trim().split('\n').at(-1);
  npm('install', '--ignore-scripts', '--prefix', box, join(box, tarball), `${CLIENT}@${version}`);
  symlinkSync(`node_modules/${CLIENT}`, join(box, 'client'));
  cpSync(join(HERE, 'inside'), join(box, 'inside'), { recursive: true });
  cpSync(join(HERE, 'inside/script.json'), join(box, 'script.json'));
  writeFileSync(join(box, 'inside/package.json'), '{"type":"module"}');
  mkdirSync(join(box, 'project'));
  const run = spawnSync(join(HERE, 'sandbox.sh'), [box, 'node', '../inside/scenes.js'], { stdio: 'inherit' });
  process.exitCode = run.status ?? 1;
} finally {
  if (keep) console.log(`The sandbox's home is ${box}`);
  else rmSync(box, { recursive: true, force: true });
}
