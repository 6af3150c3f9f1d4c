// A bot with a bug: it retries a refused move without waiting. Its pacing guard freezes it, and the report says why.
import { randomBytes } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { analyze, formatReport, load, openRecorder } from 'black-box-recorder';
import { startArena } from './arena-server.js';

const arena = await startArena();
const recorder = await openRecorder();

function callArena(tool, args, kind = 'read') {
  async function send() {
    const response = await fetch(`${arena.url}/${tool}`, { method: 'POST', body: JSON.stringify(args) });
    const body = await response.json();
    if (!response.ok) throw Object.assign(new Error(body.message), body);
    return body;
  }
  return recorder.call(tool, args, send, { kind, meta: { match: 12 } });
}

/** Plays until the pacing guard freezes the bot, and returns the path of that snapshot. */
async function play() {
  // The key is masked before it reaches the disk.
  await callArena('join', { match_id: 12, key: randomBytes(16).toString('hex') }, 'write');
  for (const to of ['e4', 'Nf3', 'Bc4', 'd3', 'O-O', 'c3']) {
    await callArena('get_state', { match_id: 12 });
    for (let refusals = 1; ; refusals++) {
      const moved = await callArena('move', { match_id: 12, to }, 'write').catch(() => null);
      if (moved) break;
      const { frozen, path } = recorder.guard('pacing', refusals < 3 ? 'AMBER' : 'RED');
      if (frozen) return path;
      await sleep(40);
    }
  }
}

const path = await play();
arena.close();
if (path) {
  console.log(formatReport(analyze(await load(path))));
  console.error('\nSee it happen: npx blackbox replay');
}
