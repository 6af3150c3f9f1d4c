import { randomBytes } from 'node:crypto';
import fs from 'node:fs';
import { expect, test } from 'vitest';
import { openFresh } from '../support/recorders.js';

// It has no shape, so only its name in the arguments gives it away.
const core = randomBytes(5).toString('hex');
const password = `${core}@ "x`;
const quoting = (text) => new Error(`rejected ${text} twice`);

test.for([
  [
    'the error of a call',
    (r) => r.call('login', { password }, () => Promise.reject(quoting(password))).catch(() => {}),
  ],
  ['its result', (r) => r.call('login', { password }, () => `hello ${password}`, { result: true })],
  [
    'an error, URL-encoded',
    (r) => r.begin({ tool: 'login', args: { password } }).end({ error: quoting(encodeURIComponent(password)) }),
  ],
  [
    'an error, as JSON',
    (r) => r.begin({ tool: 'login', args: { password } }).end({ error: quoting(JSON.stringify(password)) }),
  ],
  [
    "an intent's outcome",
    (r) => [r.record({ tool: 'login', args: { password } }), r.record({ tool: 'login', error: quoting(password) })],
  ],
  ['an earlier argument', (r) => r.record({ tool: 'login', args: { a: `use ${password}`, password } })],
  ["a snapshot's reason", (r) => [r.record({ tool: 'login', args: { password } }), r.snapshot(`refused ${password}`)]],
])('a password from the arguments is masked in %s', async ([, act]) => {
  const { recorder, dir } = await openFresh();
  await act(recorder);
  recorder.snapshot('done');
  const snapshots = fs
    .readdirSync(`${dir}/snapshots`)
    .map((name) => name + fs.readFileSync(`${dir}/snapshots/${name}`));
  expect(snapshots.join()).toContain('•••');
  expect(snapshots.join()).not.toContain(core);
});

test('a listed secret is masked as a number too, a password that starts with $ is one, and a chess position is none', async () => {
  const { recorder } = await openFresh({ redact: { secrets: ['73916482'] } });
  const fen = 'r1bqkbnr/pppp1ppp/2n5/4p3/4P3/5N2/PPPP1PPP/RNBQKB1R w KQkq - 2 3';
  recorder.record({ tool: 'move', id: 73916482, args: { fen, password: '$ABC123' } });
  const masked = expect.stringMatching(/^•••\w+$/);
  expect(recorder.trail().entries).toMatchObject([{ id: masked, args: { fen, password: masked } }]);
});
