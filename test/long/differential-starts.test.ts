import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { load } from '../../src/index.js';
import { sameStart } from '../differential/start-harness.js';
import { findProgram } from '../replay/programs.js';
import { eventually } from '../support/processes.js';
import { CALL, makeProject, NODE, RECORD, tool } from '../support/project.js';

const TYPESCRIPT = {
  'tsconfig.json': '{ "compilerOptions": { "module": "commonjs" } }',
  'side.ts': 'export enum Side { Buy, Sell }',
  'bot.ts': `import { Side } from './side'; ${CALL} console.log('side', Side.Sell);`,
};

for (const [name, command] of [
  ['ts-node', [tool('ts-node'), '-T', 'bot.ts']],
  ['tsx', [tool('tsx'), 'bot.ts']],
  ["tsx's loader", [NODE, '--import', import.meta.resolve('tsx'), 'bot.ts']],
])
  sameStart(`${name} starts a TypeScript bot`, TYPESCRIPT, command, { prints: 'side 1' });

// The two PM2_ switches keep it from asking its makers' server for a newer version.
const pm2Env = ({ cwd }) => ({ PM2_HOME: join(cwd, 'pm2'), PM2_DISCRETE_MODE: '1', PM2_DISABLE_VERSION_CHECK: '1' });
// pm2 loads an agent into the process that it starts, which sends metrics every second. The bot must outlive that.
const PM2_BOT = `${CALL} process.send('ready');
  setTimeout(() => require('fs').writeFileSync('ran', process.env.NODE_APP_INSTANCE), 2500);
  setInterval(() => {}, 1000);`;

test.for([
  ['cluster', { script: 'bot.js', node_args: '--require black-box-recorder/register' }],
  ['fork', { script: 'bot.js', node_args: '--require black-box-recorder/register' }],
  ['cluster', { script: RECORD[1], args: ['record', '--', NODE, 'bot.js'] }],
  ['fork', { script: RECORD[1], args: ['record', '--', NODE, 'bot.js'] }],
])("in pm2's %s mode, %j says that it is ready and records in its BLACKBOX_DIR", async ([mode, app], context) => {
  const settings = { ...app, exec_mode: mode, wait_ready: true, listen_timeout: 100_000, autorestart: false };
  const project = makeProject(context, {
    'app/bot.js': PM2_BOT,
    'pm2.json': JSON.stringify({ apps: [{ ...settings, cwd: 'app', env: { BLACKBOX_DIR: 'ring' } }] }),
  });
  const pm2 = (...args) => project.run([tool('pm2'), ...args], pm2Env(project));
  const dir = join(project.cwd, 'app/ring');
  try {
    expect((await pm2('start', 'pm2.json')).status).toBe(0);
    expect(await eventually(() => fs.readFileSync(join(project.cwd, 'app/ran'), 'utf8'))).toBe('0');
    expect(await load(dir)).toMatchObject({ writer: 'live', entries: [{ tool: 'spawn true' }, { ok: true }] });
    expect(fs.existsSync(project.dir)).toBe(false);
  } finally {
    await pm2('kill');
  }
  await eventually(async () => (await load(dir)).writer !== 'live');
});

const tmuxPath = findProgram(['tmux'], 'terminal test of job control');
const PROMPTS = {
  'at a readline prompt': `const prompt = require('readline').createInterface(process.stdin, process.stdout);
    prompt.on('SIGCONT', () => prompt.prompt()).on('line', (line) => (console.log('got', line), process.exit()));`,
  'while it reads lines': `process.stdin.on('data', (line) => (console.log('got', String(line)), process.exit()));`,
};

test.runIf(tmuxPath).for(
  Object.keys(PROMPTS).flatMap((name) => [
    [name, 'without', []],
    [name, 'with', RECORD],
  ]),
)('Ctrl-Z %s stops the job and fg resumes it, %s record', async ([name, , before], context) => {
  const { cwd, env } = makeProject(context, { 'bot.js': `${PROMPTS[name]} console.log('ready');` });
  const tmux = (...args) =>
    execFileSync(tmuxPath, ['-f', '/dev/null', '-S', join(cwd, 'tmux'), ...args], { cwd, encoding: 'utf8', env });
  const shown = (pattern) => eventually(() => pattern.test(tmux('capture-pane', '-p', '-J')));
  tmux('new-session', '-d', 'bash', '--norc');
  try {
    tmux('send-keys', [...before, NODE, 'bot.js'].join(' '), 'Enter');
    await shown(/^ready/m);
    tmux('send-keys', 'C-z');
    await shown(/Stopped/);
    tmux('send-keys', 'echo $((6 * 7)); fg; echo "status $?"', 'Enter');
    await shown(/^42\n.*bot\.js/m);
    tmux('send-keys', 'hello', 'Enter');
    await shown(/got hello\s+status 0/);
  } finally {
    tmux('kill-server');
  }
});
