// Installs the last commit from a local git URL, which builds it, and runs it by import, by require and as a command.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

const project = mkdtempSync(join(tmpdir(), 'blackbox-'));
const run = (command, ...args) =>
  execFileSync(command, args, { cwd: project, encoding: 'utf8', stdio: ['ignore', 'pipe', 'inherit'] });
const record = `.then(({ openRecorder }) => openRecorder()).then((recorder) => recorder.record({ tool: 'a', ok: true }))`;
try {
  writeFileSync(join(project, 'package.json'), '{ "private": true }');
  run('npm', 'install', '--no-audit', `git+${new URL('..', import.meta.url)}`);
  run(process.execPath, '-e', `import('black-box-recorder')${record}`);
  run(process.execPath, '-e', `Promise.resolve(require('black-box-recorder'))${record}`);
  assert.match(run(join(project, 'node_modules/.bin/blackbox'), 'verify'), /^chain ok: 2 lines/);
  console.log('installs and runs from a git URL');
} finally {
  rmSync(project, { recursive: true });
}
