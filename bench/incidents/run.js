// Runs one incident's bot, does to it what its operator would, and picks the trail as `blackbox report` does.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { pickIncident } from '../../src/incidents/pick.js';
import { startServer } from './server.js';

const BIN = fileURLToPath(new URL('../../dist/bin.cjs', import.meta.url));
const BOT = fileURLToPath(new URL('bot.js', import.meta.url));
const LIMIT_MS = 90_000;

/** Signals the bot's whole process group, as a container's runtime and a terminal do. */
function signalGroup(child, signal) {
  try {
    process.kill(-child.pid, signal);
  } catch {
    // It has ended.
  }
}

function readyOf(child) {
  return new Promise((resolve) => {
    createInterface(child.stdout).on('line', (line) => {
      const [word, pid, url] = line.split(' ');
      if (word === 'ready') resolve({ pid: Number(pid), url });
    });
  });
}

function startBot({ batch, index, incident }, { home, ...context }) {
  const node = [process.execPath, ...(incident.flags ?? []), BOT, JSON.stringify({ batch, index, ...context })];
  const shell = incident.shell ? ['sh', '-c', incident.shell, 'sh'] : [];
  const record = incident.record ? [process.execPath, BIN, 'record', '--dir', context.dir, '--'] : [];
  const [command, ...args] = [...record, ...shell, ...node];
  // No proxy, key or endpoint of the caller's reaches a client.
  const env = { PATH: process.env.PATH, HOME: home };
  const child = spawn(command, args, { cwd: home, env, detached: true, stdio: ['ignore', 'pipe', 'pipe'] });
  const bot = { child, stderr: '', ended: once(child, 'exit'), ready: readyOf(child) };
  child.stderr.on('data', (text) => (bot.stderr += text));
  return bot;
}

async function operate(bot, steps) {
  const { child, ended, ready } = bot;
  if (!steps) return ended;
  if (!(await Promise.race([ready, ended.then(() => false)]))) throw new Error(`The bot ended too soon: ${bot.stderr}`);
  for (const step of steps) {
    if (typeof step === 'number') await sleep(step);
    else if (typeof step === 'function') await step({ ...(await ready), ended });
    else signalGroup(child, step);
  }
  if (typeof steps.at(-1) === 'string') await ended;
}

export async function runIncident(item) {
  const { incident } = item;
  const home = await mkdtemp(join(tmpdir(), 'incident-'));
  const dir = join(home, 'trail');
  const server = await startServer(incident);
  const bots = [];
  const killAll = () => bots.forEach(({ child }) => signalGroup(child, 'SIGKILL'));
  let isLate = false;
  const limit = setTimeout(() => ((isLate = true), killAll()), LIMIT_MS);
  try {
    for (let start = 0; start < (incident.starts ?? 1); start++) {
      bots.push(startBot(item, { home, dir, url: server.url, port: server.port, start }));
      await operate(bots.at(-1), incident.then);
    }
    if (isLate) throw new Error(`"${incident.name}" did not get to its end: ${bots.at(-1).stderr}`);
    return { trail: (await pickIncident(dir)).trail, home, stderr: bots.at(-1).stderr };
  } finally {
    clearTimeout(limit);
    killAll();
    await Promise.all(bots.map(({ ended }) => ended));
    server.stop();
    await rm(home, { recursive: true, force: true });
  }
}
