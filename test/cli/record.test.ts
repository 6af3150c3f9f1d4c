import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { countMemoryKills } from '../../src/supervise/memory.js';
import { analyze, load } from '../../src/index.js';
import { findProgram } from '../replay/programs.js';
import { scratchFolder } from '../support/folders.js';
import { BIN, ENV, eventually, ROOT, start } from '../support/processes.js';
import { snapshotPaths } from '../support/recorders.js';

const NODE = process.execPath;
const CALL = "require('node:child_process').spawnSync('true');";

/** A project with nothing installed, whose `bot.cjs` is `source`. */
function project(source) {
  const cwd = join(scratchFolder(), "a bot's $home");
  fs.mkdirSync(cwd);
  fs.writeFileSync(join(cwd, 'bot.cjs'), source);
  fs.writeFileSync(join(cwd, 'package.json'), '{ "scripts": { "start": "node bot.cjs" } }');
  const dir = join(cwd, '.blackbox');
  function record(command = [NODE, 'bot.cjs'], { flags = [], bin = BIN, env, ...options } = {}) {
    const quiet = { npm_config_update_notifier: 'false', ...env };
    return start(NODE, [bin, 'record', ...flags, '--', ...command], { cwd, env: quiet, ...options });
  }
  return { cwd, dir, record, analysis: async () => analyze(await load(dir)) };
}

test('the example dies of a TypeError, and the report names the rate limit behind it', async () => {
  const { record, dir } = project('');
  const { status, stdout, stderr } = await record([NODE, `${ROOT}examples/order-bot.js`]).ended;
  expect([status, stdout.split('\n').length]).toEqual([1, 6]);
  expect(stderr).toMatch(/TypeError[^]*\n.*BLACKBOX v1 session.*\n.*root: n \d+ tool GET.*orders code HTTP_429/);
  expect(snapshotPaths(dir)).toHaveLength(1);
});

test('the example that hangs is reported with its await and its timer', async () => {
  const { record, dir } = project('');
  const bot = record([NODE, `${ROOT}examples/hanging-bot.js`]);
  const waits = async () => analyze(await load(dir)).waiting.map(({ text }) => text);
  await eventually(() => bot.output.stdout.includes('page 3'));
  await eventually(async () => (await waits().catch(() => []))[0]?.includes('earlier ones'));
  bot.child.kill('SIGTERM');
  await bot.ended;
  const lines = (await waits()).map((text) => /^an? (\w+).*hanging-bot\.js:(\d+)/.exec(text).slice(1).join(' '));
  expect(lines).toEqual(['await 13', 'timer 17', 'await 18']);
});

test('after a good end, the streams are unchanged and nothing is added', async () => {
  const { record, dir } = project(
    "process.stdin.pipe(process.stdout); console.error(process.argv.slice(2).join('|'));",
  );
  const bot = record([NODE, 'bot.cjs', '--dir', 'a b', '--help']);
  bot.child.stdin.end('line\r\n한');
  expect(await bot.ended).toEqual({ status: 0, signal: null, stdout: 'line\r\n한', stderr: '--dir|a b|--help\n' });
  expect(snapshotPaths(dir)).toEqual([]);
  expect((await load(dir)).ending).toMatchObject({ how: 'drained', code: 0 });
});

test('it works from a path with spaces, and keeps an existing NODE_OPTIONS', async () => {
  const { record, cwd, dir } = project(`${CALL} console.log(process.title);`);
  fs.cpSync(`${ROOT}dist`, join(cwd, 'the "tool"/dist'), { recursive: true });
  fs.writeFileSync(join(cwd, 'the "tool"/package.json'), '{ "type": "module" }');
  fs.symlinkSync(`${ROOT}node_modules`, join(cwd, 'the "tool"/node_modules'));
  const options = { bin: join(cwd, 'the "tool"/dist/bin.cjs'), env: { NODE_OPTIONS: '--title=mine' } };
  expect(await record(undefined, options).ended).toMatchObject({ stdout: 'mine\n', stderr: '' });
  expect((await load(dir)).entries).toHaveLength(2);
});

test.for([
  ['npm start', ['npm', 'start', '--silent']],
  ['tsx', [`${ROOT}node_modules/.bin/tsx`, 'bot.cjs']],
  ['a shell script', ['sh', '-c', 'node bot.cjs; exit $?']],
])('under %s it records the bot, and sees its SIGKILL', async ([, command]) => {
  const { record, dir } = project(
    `${CALL} require('node:fs').writeSync(1, String(process.pid)); process.kill(process.pid, 'SIGKILL');`,
  );
  const { stdout, stderr } = await record(command).ended;
  expect(await load(dir)).toMatchObject({ pid: Number(stdout), ending: { how: 'signal', signal: 'SIGKILL' } });
  expect(stderr).toMatch(/SIGKILL[^]*\nBLACKBOX v1/);
  expect(snapshotPaths(dir)).toHaveLength(1);
});

test('a launcher that fails after its bot ended well is a bad end', async () => {
  const { record, analysis } = project(CALL);
  expect((await record(['sh', '-c', 'node bot.cjs; exit 3']).ended).status).toBe(3);
  expect((await analysis()).root.code).toBe('EXIT_3');
});

test("a launcher of the user's own is followed by the report of the child that failed", async () => {
  const { record } = project(`if (process.send) throw new Error('the child failed');
    require('node:child_process').fork(__filename).on('exit', process.exit);`);
  expect((await record().ended).stderr).toMatch(/also ended badly:\n.*the child failed/);
});

test.for([
  ['a heap that fills in one tick', 'for (const all = []; ; ) all.push(Array(1000).fill(0.5));', 'out-of-memory'],
  ['an abort', 'process.abort();', 'signal'],
])('%s is told apart', async ([, source, how]) => {
  const { record, analysis } = project(source);
  const command = ['sh', '-c', 'ulimit -c 0; exec node --max-old-space-size=64 bot.cjs'];
  expect((await record(command).ended).signal).toBe('SIGABRT');
  expect(await analysis()).toMatchObject({ ending: { how }, verdict: { ok: false } });
});

test.for([
  ['0::/pods/a', 'pods/a/memory.events'],
  ['4:memory:/docker/b\n0::/', 'memory/memory.oom_control'],
])("the kernel's count of memory kills is found for the control group %j", ([groups, path]) => {
  const root = scratchFolder();
  for (const [name, text] of [
    ['proc/self/cgroup', groups],
    [`sys/fs/cgroup/${path}`, 'oom_kill_disable 0\noom_kill 2\n'],
  ]) {
    fs.mkdirSync(join(root, name, '..'), { recursive: true });
    fs.writeFileSync(join(root, name), text);
  }
  expect(countMemoryKills(root)).toBe(2);
});

// SIGUSR2 is always sent last and to the parent alone, so any signal that is passed on twice arrives before it.
const COUNTER = `
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP', 'SIGUSR1']) process.on(signal, () => console.log(signal));
  process.on('SIGUSR2', () => setTimeout(() => { console.log('tty', process.stdin.isTTY, process.stdout.isTTY); process.exit(); }, 100));
  setInterval(() => {}, 1000);
  console.log('ready', process.ppid, process.pid);`;

test('a signal arrives once, whether it was sent to the parent or to the whole group', async () => {
  const bot = project(COUNTER).record(undefined, { detached: true });
  await bot.printed('ready');
  for (const [target, signal] of [
    [1, 'SIGTERM'],
    [-1, 'SIGINT'],
    [-1, 'SIGHUP'],
    [1, 'SIGUSR1'],
  ]) {
    process.kill(target * bot.child.pid, signal);
    await bot.printed(signal);
  }
  const { stdout, stderr, status } = await bot.kill('SIGUSR2');
  expect([stdout.match(/SIG\w+/g), stderr, status]).toEqual([['SIGTERM', 'SIGINT', 'SIGHUP', 'SIGUSR1'], '', 0]);
});

const tmuxPath = findProgram(['tmux'], 'terminal test of record');

test.runIf(tmuxPath)('the bot has the terminal, and gets one SIGINT for one Ctrl-C', async () => {
  const { cwd } = project(COUNTER);
  const socket = join(scratchFolder(), 'tmux');
  const tmux = (...args) =>
    execFileSync(tmuxPath, ['-f', '/dev/null', '-S', socket, ...args], { cwd, encoding: 'utf8', env: ENV });
  tmux(
    'new-session',
    '-d',
    'sh',
    '-c',
    'trap : INT; "$@"; echo ended; read -r line',
    'sh',
    NODE,
    BIN,
    'record',
    '--',
    NODE,
    'bot.cjs',
  );
  onTestFinished(() => void tmux('kill-server'));
  const shown = (pattern) => eventually(() => pattern.exec(tmux('capture-pane', '-p')));
  const [, parent] = await shown(/ready (\d+)/);
  tmux('send-keys', 'C-c');
  await shown(/SIGINT/);
  process.kill(Number(parent), 'SIGUSR2');
  expect((await shown(/tty true true\nended/)).input.match(/SIGINT/g)).toHaveLength(1);
});

test('a healthy bot that is stopped ends by the same signal, with no report', async () => {
  const { record, dir } = project("setInterval(() => {}, 1000); console.log('ready');");
  const bot = record();
  await bot.printed('ready');
  expect(await bot.kill('SIGTERM')).toMatchObject({ signal: 'SIGTERM', stderr: '' });
  expect((await load(dir)).ending).toMatchObject({ how: 'signal', signal: 'SIGTERM' });
});

test('a SIGKILL of the parent ends the bot too', async () => {
  const { record, dir } = project(COUNTER);
  const bot = record();
  await bot.printed('ready');
  await bot.kill();
  await eventually(async () => (await load(dir)).writer === 'dead');
});

test('a command that is not Node has its ending recorded, and is told that its calls are not', async () => {
  const { record, analysis } = project('');
  const { status, stderr } = await record(['sh', '-c', 'exit 7']).ended;
  expect([status, stderr]).toEqual([7, expect.stringMatching(/calls were not recorded[^]*EXIT_7/)]);
  expect((await analysis()).ending).toMatchObject({ how: 'exit', code: 7 });
  expect((await record(['sh', '-c', 'kill -PIPE $$']).ended).signal).toBe('SIGPIPE');
});

test.for([
  ['no-such-program', 'there is no such program'],
  ['./bot.cjs', 'it is not an executable file'],
])('%s cannot start, and leaves no folder', async ([program, reason]) => {
  const { record, dir } = project('');
  expect(await record([program]).ended).toMatchObject({
    status: 2,
    stderr: `blackbox: Cannot start "${program}": ${reason}.\n`,
  });
  expect(fs.existsSync(dir)).toBe(false);
});

test('a folder that cannot be used costs one line, and the bot runs', async () => {
  const { record } = project("console.log('ran'); process.exitCode = 3;");
  const { stdout, stderr, status } = await record(undefined, { flags: ['--dir', 'bot.cjs/ring'] }).ended;
  expect([stdout, stderr, status]).toEqual([
    'ran\n',
    expect.stringMatching(/^blackbox: Not recording.*not a folder\n$/),
    3,
  ]);
});

test('a bot that may not load the recorder still runs', async () => {
  const { record, cwd } = project("console.log('ran');");
  const flag = process.allowedNodeEnvironmentFlags.has('--permission') ? '--permission' : '--experimental-permission';
  const { stdout, stderr, status } = await record([NODE, flag, `--allow-fs-read=${cwd}/*`, 'bot.cjs']).ended;
  expect([stdout, stderr, status]).toEqual(['ran\n', expect.stringContaining('blackbox: not recording'), 0]);
});

test('--ship gives up in time, goes on in the next run, retries, and ships each snapshot once', async () => {
  const { record, cwd, dir } = project('process.exit(Number(process.argv[2]))');
  const run = (status, ...flags) => record([NODE, 'bot.cjs', status], { flags }).ended;
  const hung = await run('3', '--ship', 'sleep 600', '--ship-wait-ms', '200');
  expect([hung.status, hung.stderr]).toEqual([3, expect.stringContaining('1 snapshot not shipped')]);

  const flaky = 'echo noise; [ -e up ] || { touch up; echo away >&2; exit 1; }; echo "$BLACKBOX_SNAPSHOT" >>shipped';
  expect(await run('4', '--ship', flaky)).toMatchObject({
    status: 4,
    stdout: '',
    stderr: expect.stringContaining('exited with 1: away'),
  });
  expect(await run('0', '--ship', flaky)).toMatchObject({ status: 0, stderr: '' });
  expect(snapshotPaths(dir)).toHaveLength(2);
  expect(fs.readFileSync(join(cwd, 'shipped'), 'utf8').trim().split('\n').sort()).toEqual(snapshotPaths(dir));
});

test('--ship sends a snapshot while the bot still runs', async () => {
  const { record, cwd } =
    project(`import('file://${ROOT}dist/register.js').then(({ recorder }) => recorder.snapshot('early'));
    setInterval(() => {}, 1000);`);
  record(undefined, { flags: ['--ship', 'cp "$BLACKBOX_SNAPSHOT" part && mv part copy'] });
  await eventually(() => fs.existsSync(join(cwd, 'copy')));
  expect((await load(join(cwd, 'copy'))).reason).toBe('early');
});

test.for([
  ['throws', 'throw new Error("no orders")', 'exit $status', /no orders[^]*\nBLACKBOX v1/],
  ['throws, though the script exits with 0', 'throw new Error("no orders")', 'exit 0', /no orders[^]*\nBLACKBOX v1/],
  [
    'is killed, though the script has a status of its own',
    'process.kill(process.pid, 9)',
    'exit 1',
    /killed[^]*\nBLACKBOX v1/,
  ],
  [
    'gives up after a failed call',
    'require("child_process").spawnSync("false"); process.exit(3)',
    'exit 0',
    /spawn_false/,
  ],
  ['exits with 3', 'process.exit(3)', 'exit $status', /EXIT_3/],
  ['is killed', 'process.kill(process.pid, "SIGKILL")', 'exit $status', /SIGKILL[^]*\nBLACKBOX v1/],
])('a later Node step does not hide that the bot %s', async ([, end, exit, report]) => {
  const { record } = project(`${CALL} ${end};`);
  const { stderr } = await record(['sh', '-c', `node bot.cjs; status=$?; node -e 0; ${exit}`]).ended;
  expect(stderr).toMatch(report);
  expect(stderr.match(/BLACKBOX v1 root/g)).toHaveLength(1);
});

test('a step whose failing status the script accepts is no bad end', async () => {
  const { record } = project(CALL);
  expect(await record(['sh', '-c', 'node -e "process.exit(1)" || node bot.cjs']).ended).toMatchObject({ stderr: '' });
});

test('where the options of an env file cannot be kept, one line says so', async () => {
  const { record, cwd } = project('');
  fs.writeFileSync(join(cwd, '.env'), 'NODE_OPTIONS=--title=mine');
  const { stderr } = await record(['sh', '-c', 'true && node --env-file=.env bot.cjs']).ended;
  expect(stderr).toMatch(/^blackbox: The NODE_OPTIONS of this --env-file do not apply.*\n$/);
});

test('a preload in NODE_OPTIONS leaves its port to the bot, and does not keep record running', async () => {
  const { record, cwd } = project('process.nextTick(() => process.exit(server.listening ? 0 : 1));');
  fs.writeFileSync(
    join(cwd, 'setup.cjs'),
    "globalThis.server = require('net').createServer().listen('port'); setInterval(() => {}, 1000);",
  );
  expect(await record(undefined, { env: { NODE_OPTIONS: '-r ./setup.cjs' } }).ended).toMatchObject({
    status: 0,
    stderr: expect.stringMatching(/^blackbox: The preload in NODE_OPTIONS.*\n$/),
  });
});

const writesCoreHere =
  process.platform === 'linux' && fs.readFileSync('/proc/sys/kernel/core_pattern', 'utf8') === 'core\n';

test.runIf(writesCoreHere)("the core file is the bot's", async () => {
  const { cwd } = project('');
  const command = [NODE, BIN, 'record', '--', 'sh', '-c', 'kill -ABRT $$ # the bot'];
  const { signal } = await start('sh', ['-c', 'ulimit -c "$(ulimit -H -c)"; exec "$@"', 'sh', ...command], { cwd })
    .ended;
  const cores = fs.readdirSync(cwd).filter((name) => name.startsWith('core'));
  expect([signal, cores.length]).toEqual(['SIGABRT', 1]);
  // Only the command's environment has this variable.
  expect(fs.readFileSync(join(cwd, cores[0])).includes('\0BLACKBOX_SESSION=')).toBe(true);
  expect(fs.statSync(join(cwd, cores[0])).size).toBeLessThan(10_000_000);
});

test.runIf(process.platform === 'linux')(
  'record is stopped while its bot is, and either one continues both',
  async () => {
    const bot = project(COUNTER).record();
    await bot.printed('ready');
    const pids = bot.output.stdout.match(/\d+/g).map(Number);
    const stopped = () => pids.filter((pid) => /\) T /.test(fs.readFileSync(`/proc/${pid}/stat`, 'latin1')));
    for (const pid of pids) {
      process.kill(pids[1], 'SIGSTOP');
      await eventually(() => stopped().length === 2);
      process.kill(pid, 'SIGCONT');
      await eventually(() => stopped().length === 0);
    }
  },
);

test("--ship leaves the snapshots of another bot in its folder, which that one's next run sends", async () => {
  const { record, cwd, dir } = project("console.log('ready'); process.stdin.resume();");
  const shipTo = (name) => ({ flags: ['--ship', `echo "$BLACKBOX_SNAPSHOT" >>${name}`] });
  const first = record(undefined, shipTo('first'));
  await first.printed('ready');
  await record([NODE, '-e', 'process.exit(1)']).ended;
  await record([NODE, '-e', 'process.exit(2)'], shipTo('second')).ended;
  await record([NODE, '-e', 'process.exit(3)']).ended;
  first.child.stdin.end();
  expect(await first.ended).toMatchObject({ status: 0, stderr: '' });
  expect(fs.existsSync(join(cwd, 'first'))).toBe(false);
  expect(fs.readFileSync(join(cwd, 'second'), 'utf8').trim().split('\n')).toEqual(
    snapshotPaths(join(dir, '1')).slice(0, 2),
  );
});

test('a later Node step does not hide a heap that filled before any call', async () => {
  const { record } = project('for (const all = []; ; ) all.push(Array(1000).fill(0.5));');
  const { stderr } = await record(['sh', '-c', 'ulimit -c 0; node --max-old-space-size=64 bot.cjs; node -e 0']).ended;
  expect(stderr).toMatch(/ran out of memory[^]*\nBLACKBOX v1/);
});

test('--ship sends what it had to leave in a slot, though its next run takes the folder', async () => {
  const { record, cwd, dir } = project("console.log('ready'); process.stdin.resume();");
  const flags = ['--ship-wait-ms', '300', '--ship', '[ -e up ] && echo "$BLACKBOX_SNAPSHOT" >>sent'];
  const overlapping = record();
  await overlapping.printed('ready');
  await record([NODE, '-e', 'process.exit(1)'], { flags }).ended;
  overlapping.child.stdin.end();
  await overlapping.ended;
  fs.writeFileSync(join(cwd, 'up'), '');
  await record([NODE, '-e', '0'], { flags: flags.slice(2) }).ended;
  expect(fs.readFileSync(join(cwd, 'sent'), 'utf8')).toBe(`${snapshotPaths(join(dir, '1'))[0]}\n`);
});

test("--ship sends the snapshot of a bot's own recorder, behind a script that drops the preload", async () => {
  const { record, cwd } = project(
    `require('${ROOT}dist/index.cjs').openRecorder().then((recorder) => recorder.snapshot('own'));`,
  );
  await record(['sh', '-c', 'unset NODE_OPTIONS; node bot.cjs; true'], {
    flags: ['--ship', 'cp "$BLACKBOX_SNAPSHOT" copy'],
  }).ended;
  expect((await load(join(cwd, 'copy'))).reason).toBe('own');
});

test.for(['NODE_OPTIONS="$flags" node bot.cjs', 'node --env-file=.env bot.cjs'])(
  'a bot that is sandboxed by %s runs',
  async (script) => {
    const { record, cwd } = project("console.log('ran');");
    const flag = process.allowedNodeEnvironmentFlags.has('--permission') ? '--permission' : '--experimental-permission';
    const flags = `${flag} --allow-fs-read=${tmpdir()}/*`;
    fs.writeFileSync(join(cwd, '.env'), `NODE_OPTIONS=${flags}`);
    expect(await record(['sh', '-c', script.replace('$flags', flags)]).ended).toMatchObject({
      stdout: 'ran\n',
      status: 0,
    });
  },
);

test('a bot that begins after its launcher has ended gets the folder, and is not called unrecorded', async () => {
  const { record, dir } = project(CALL);
  const { status, stderr } = await record(['sh', '-c', '(sleep 0.2; exec "$0" bot.cjs) &', NODE]).ended;
  expect([status, stderr]).toEqual([0, '']);
  expect((await load(dir)).entries.at(-1).tool).toBe('spawn true');
});

test("the watchdog's thread opens neither stdout nor stderr for the bot", async () => {
  const { record } = project(`setTimeout(() => {
    require('node:fs').writeSync(1, JSON.stringify(process._getActiveHandles().flatMap(({ fd }) => fd ?? [])));
  }, 1500);`);
  expect(await record().ended).toMatchObject({ status: 0, stdout: '[]' });
});
