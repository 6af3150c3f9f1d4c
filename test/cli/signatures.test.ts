import crypto from 'node:crypto';
import fs from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { sha256 } from '../../src/chain/hash.js';
import { seal } from '../../src/chain/seal.js';
import { scratchFolder } from '../support/folders.js';
import { blackbox, runScript } from '../support/processes.js';

function keyPair(type = 'ed25519') {
  const { privateKey, publicKey } = crypto.generateKeyPairSync(type);
  const publicPath = join(scratchFolder(), 'key.pub');
  fs.writeFileSync(publicPath, publicKey.export({ type: 'spki', format: 'pem' }));
  return { pem: privateKey.export({ type: 'pkcs8', format: 'pem' }), publicKey, publicPath };
}

/** Runs each script as a bot in one folder, and gives the one snapshot that they leave. */
function signedBy(key, scripts, options = {}) {
  const dir = scratchFolder();
  for (const script of scripts) {
    runScript(
      `import fs from 'node:fs';
       const dir = ${JSON.stringify(dir)};
       const saved = () => fs.existsSync(dir + '/snapshots') && fs.readdirSync(dir + '/snapshots').some((name) => name.endsWith('.jsonl'));
       const recorder = await openRecorder({ dir, signingKey: process.env.PEM, ...${JSON.stringify(options)} });
       recorder.record({ tool: 'move', args: { to: 'e4' }, code: 'ILLEGAL_MOVE' });
       recorder.record({ tool: 'ping', ok: true });
       ${script}`,
      { env: { PEM: key.pem } },
    );
  }
  const names = fs.readdirSync(join(dir, 'snapshots')).filter((name) => name.endsWith('.jsonl'));
  expect(names).toHaveLength(1);
  return { dir, path: join(dir, 'snapshots', names[0]) };
}

const linesIn = (path) => fs.readFileSync(path, 'utf8').trimEnd().split('\n').map(JSON.parse);
const verdictOf = (path, key) => blackbox(['verify', path, '--public-key', key.publicPath]);

/** Does what anyone with write access can: edits a snapshot, and makes every hash in it right again. */
function rebuild(path, edit) {
  const [header, ...entries] = linesIn(path).map(({ xxh, ...line }) => line);
  edit(header, entries);
  let head = entries[0].prev;
  const lines = entries.map((entry) => {
    const line = seal({ ...entry, prev: head });
    head = sha256(line);
    return line;
  });
  fs.writeFileSync(path, [seal({ ...header, head, lines: lines.length }), ...lines, ''].join('\n'));
}

const STUCK = `recorder.begin({ tool: 'wait' }); while (!saved()) await new Promise((wake) => setTimeout(wake, 10));`;

test.each([
  ['snapshot()', 'why', [`recorder.snapshot('why');`]],
  ['a guard', 'pacing RED', [`recorder.guard('pacing', 'RED');`]],
  ['an uncaught error', 'crash', [`throw new Error('boom');`]],
  ['recovery', 'crash', [`recorder.begin({ tool: 'wait' }); process.kill(process.pid, 'SIGKILL');`, '']],
  ['a blocked event loop', 'blocked', ['while (!saved());'], { watchdog: { blockedMs: 200 } }],
  ['a stuck call', 'stuck wait', [STUCK], { watchdog: { stuckCallMs: 50, blockedMs: 40_000 } }],
  ['a recorder in memory', 'why', [`recorder.snapshot('why');`], { durability: 'memory' }],
])('The snapshot of %s is signed', (_, reason, scripts, options) => {
  const key = keyPair();
  const { path } = signedBy(key, scripts, options);
  expect(linesIn(path)[0].reason).toBe(reason);
  expect(verdictOf(path, key)).toMatchObject({ status: 0, stdout: expect.stringContaining('signature ok') });
});

test.each([
  ['a rebuilt chain', (_, entries) => (entries[0].code = 'OTHER'), 'wrong'],
  ['a shortened chain', (_, entries) => entries.pop(), 'wrong'],
  ['another reason', (header) => (header.reason = 'all well'), 'wrong'],
  ['an added key', (header) => (header.approved = true), 'wrong'],
  ['a garbled signature', (header) => (header.signature = '!'), 'wrong'],
  ['a stripped signature', (header) => delete header.signature, 'missing'],
])('A snapshot with %s passes by its hashes, and fails by its signature', (_, edit, verdict) => {
  const key = keyPair();
  const { path } = signedBy(key, [`recorder.snapshot('why');`]);
  rebuild(path, edit);
  expect(blackbox(['verify', path]).status).toBe(0);
  expect(verdictOf(path, key)).toMatchObject({ status: 1, stdout: expect.stringContaining(`signature ${verdict}`) });
});

test('A true header fails over rebuilt lines, and so do lines with no header', () => {
  const key = keyPair();
  const { path } = signedBy(key, [`recorder.snapshot('why');`]);
  const [header] = fs.readFileSync(path, 'utf8').split('\n');
  rebuild(path, (_, entries) => (entries[0].code = 'OTHER'));
  for (const first of [header, '']) {
    fs.writeFileSync(path, fs.readFileSync(path, 'utf8').replace(/.*/, first));
    expect(verdictOf(path, key)).toMatchObject({ status: 1, stdout: expect.stringContaining('chain broken') });
  }
});

test('Another key fails, and a key of another type or a folder is bad usage', () => {
  const key = keyPair();
  const { dir, path } = signedBy(key, [`recorder.snapshot('why');`]);
  const verdicts = [verdictOf(path, keyPair()), verdictOf(path, keyPair('x25519')), verdictOf(dir, key)];
  expect(verdicts.map(({ status }) => status)).toEqual([1, 2, 2]);
});

test("The signed bytes are the header's own, without signature and xxh", () => {
  const key = keyPair();
  const { path } = signedBy(key, [`recorder.snapshot('왜');`]);
  const [header] = fs.readFileSync(path, 'utf8').split('\n');
  const signed = Buffer.from(header.replace(/,"(signature|xxh)":"[^"]*"/g, ''));
  expect(crypto.verify(null, signed, key.publicKey, Buffer.from(JSON.parse(header).signature, 'base64'))).toBe(true);
});
