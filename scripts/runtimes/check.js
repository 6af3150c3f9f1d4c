// Records, crashes, reopens and reports on another runtime, with both the bot and the command on that runtime.
// Usage: node scripts/runtimes/check.js bun deno wine
import assert from 'node:assert/strict';
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { buildSync } from 'esbuild';
import { INSTALLERS } from './install.js';

const BOT = join(import.meta.dirname, 'bot.js');
const BIN = join(import.meta.dirname, '../../dist/bin.cjs');
const REGISTER = join(import.meta.dirname, '../../dist/register.cjs');
const HANDLES_BOT = join(import.meta.dirname, '../../test/differential/bots/handles.js');

async function until(condition) {
  for (let waitedMs = 0; !condition(); waitedMs += await sleep(50, 50)) {
    assert.ok(waitedMs < 60_000, `never true: ${condition}`);
  }
}

function runnerOf({ command: [program, ...flags], env, pathOf = (path) => path }, cwd) {
  let runs = 0;
  // Output goes to a file, since Node under Wine cannot write to a Unix pipe.
  function start(script, ...args) {
    const log = join(cwd, `output-${++runs}`);
    const fd = fs.openSync(log, 'w+');
    const options = {
      cwd,
      env: { ...process.env, ...env },
      stdio: [fd, fd, fd],
      timeout: 60_000,
      killSignal: 'SIGKILL',
    };
    const child = spawn(program, [...flags, pathOf(script), ...args], options);
    fs.closeSync(fd);
    const output = () => fs.readFileSync(log, 'utf8');
    return { child, output, ended: once(child, 'exit').then(([status]) => ({ status, output: output() })) };
  }
  const run = (...args) => start(...args).ended;
  async function json(...args) {
    const { output } = await run(BIN, ...args, '--json');
    return JSON.parse(/^\{.*/m.exec(output)?.[0] ?? assert.fail(output));
  }
  async function beside(ending, look) {
    const bot = start(BOT, ending, ending);
    try {
      await until(() => bot.output().includes('ready'));
      await look();
    } finally {
      bot.child.kill('SIGKILL');
      await bot.ended;
    }
  }
  return { run, json, beside };
}

const snapshotsOf = (dir) => (fs.existsSync(`${dir}/snapshots`) ? fs.readdirSync(`${dir}/snapshots`) : []).join();

const CHECKS = {
  async 'a killed bot is reported, saved at the next start, and its chain goes on'({ run, json }, cwd) {
    await run(BOT, 'kill', 'kill');
    const { root } = await json('report', 'kill');
    assert.deepEqual([root.tool, root.code], ['move', 'IN_FLIGHT']);
    assert.deepEqual(await run(BOT, 'kill', 'close'), { status: 0, output: '' });
    assert.match(snapshotsOf(join(cwd, 'kill')), /crash/);
    assert.equal((await run(BIN, 'verify', 'kill')).status, 0);
    const lines = fs.readFileSync(join(cwd, 'kill/ring-0.jsonl'), 'utf8');
    assert.equal(lines.trim().split('\n').length, 5);
    assert.doesNotMatch(lines, /sesame/);
  },
  async 'an uncaught error is recorded, and still ends the bot'({ run, json }) {
    assert.equal((await run(BOT, 'throw', 'throw')).status, 1);
    assert.equal((await json('report', 'throw')).root?.tool, 'uncaughtException');
  },
  async 'an unhandled rejection is recorded, and still ends the bot'({ run, json }) {
    const { status, output } = await run(BOT, 'reject', 'reject');
    assert.equal(status, 1);
    assert.match(output, /nobody waits for this/);
    assert.equal((await json('report', 'reject')).root?.tool, 'unhandledRejection');
  },
  'a live bot keeps its folder': ({ run, json, beside }) =>
    beside('wait', async () => {
      assert.deepEqual(await run(BOT, 'wait', 'close'), { status: 9, output: 'BLACKBOX_LOCKED' });
      assert.equal((await json('status', 'wait')).writer, 'live');
    }),
  'a blocked bot gets a snapshot, and is reported however often it is asked': ({ json, beside }, cwd) =>
    beside('block', async () => {
      await until(() => snapshotsOf(join(cwd, 'block')).includes('blocked'));
      for (let asked = 0; asked < 6; asked++) await json('report', 'block');
      assert.equal((await json('status', 'block')).writer, 'frozen');
    }),
};

/** One minified file, but for the module that loads the recorder. */
function bundled(bot, cwd) {
  const [outfile, route] = [join(cwd, 'bundle.mjs'), join(bot, '../route.js')];
  const banner = { js: "import { createRequire as from } from 'node:module'; const require = from(import.meta.url);" };
  const options = { bundle: true, minify: true, platform: 'node', format: 'esm', external: ['./route.js'] };
  buildSync({ entryPoints: [bot], outfile, banner, ...options });
  fs.writeFileSync(outfile, fs.readFileSync(outfile, 'utf8').replace('"./route.js"', JSON.stringify(route)));
  return outfile;
}

/** For a runtime with a flag that preloads. `route` is as in the differential tests. */
function checkUnharmed({ command: [program, ...flags], env, preload }, bot, cwd) {
  const run = (route) => {
    const BLACKBOX_DIR = join(fs.mkdtempSync(join(cwd, 'handles-')), 'ring');
    const args = [...flags, ...(route === 'register' ? [preload, REGISTER] : []), bot];
    const options = { cwd, input: 'stdin', encoding: 'utf8', timeout: 60_000, killSignal: 'SIGKILL' };
    const { status, stdout, stderr } = spawnSync(program, args, {
      ...options,
      env: { ...process.env, ...env, ROUTE: route, BLACKBOX_DIR },
    });
    assert.equal(fs.existsSync(BLACKBOX_DIR), route !== 'bare', `${route}: ${stderr}`);
    return { status, stdout, stderr };
  };
  const bare = run('bare');
  assert.match(bare.stdout, /ended by itself with 0/, bare.stderr);
  for (const route of ['wrap:background', 'register']) assert.deepEqual(run(route), bare);
}

const preloadChecks = (runtime) => ({
  'timers, handles and awaits behave the same with the library and with register': (_, cwd) =>
    checkUnharmed(runtime, HANDLES_BOT, cwd),
  'so they do in a minified bundle': (_, cwd) => checkUnharmed(runtime, bundled(HANDLES_BOT, cwd), cwd),
});

const names = process.argv.slice(2);
assert.ok(
  names.length > 0 && names.every((name) => Object.hasOwn(INSTALLERS, name)),
  `Name any of: ${Object.keys(INSTALLERS).join(', ')}.`,
);
for (const name of names) {
  const runtime = INSTALLERS[name]();
  const cwd = fs.mkdtempSync(join(tmpdir(), 'blackbox-'));
  const runner = runnerOf(runtime, cwd);
  for (const [title, check] of Object.entries({ ...CHECKS, ...(runtime.preload && preloadChecks(runtime)) })) {
    try {
      await check(runner, cwd);
      console.log(`ok      ${runtime.title}: ${title}`);
    } catch (error) {
      console.log(`FAILED  ${runtime.title}: ${title}\n${error.message}`);
      process.exitCode = 1;
    }
  }
  fs.rmSync(cwd, { recursive: true, force: true });
}
