import fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, describe, expect } from 'vitest';
import { bundle } from '../support/bundle.js';
import { makeCertificate } from '../support/certificate.js';
import { ROOT } from '../support/processes.js';
import { hasRedis, startRedis } from '../support/redis.js';
import { sameWithRecorder } from './harness.js';

const has = (text) => expect.stringContaining(text);
const folder = fs.mkdtempSync(join(tmpdir(), 'blackbox-'));
const bundled = (bot) => bundle(`${ROOT}test/differential/bots/${bot}`, fs.mkdtempSync(join(folder, 'bundle-')));
const redis = hasRedis ? await startRedis({ hasTls: true }) : undefined;
const { key, cert } = makeCertificate(folder);

afterAll(() => (fs.rmSync(folder, { recursive: true, force: true }), redis?.stop()));

for (const [how, bot] of [
  ['', 'sockets.js'],
  [' in a bundle', await bundled('sockets.js')],
])
  sameWithRecorder(`MQTT and plain sockets run the same${how}, and an unheard error still kills`, bot, {
    routes: ['register'],
    args: [key, cert],
    bare: { stdout: expect.stringMatching(/mqtts power 500000[^]*last/), stderr: has('ENOENT'), status: 1 },
    tools: [has('connect mqtt 127.0.0.1:'), 'redis GET', 'connect no-such.sock'],
  });

describe.skipIf(!hasRedis)('Redis', async () => {
  for (const [how, bot, args] of [
    ['', 'redis.js', [redis?.port]],
    [' in a bundle under TLS', await bundled('redis.js'), [redis?.tlsPort, redis?.cert]],
  ])
    sameWithRecorder(`its clients run the same${how}, and an unhandled rejection still kills`, bot, {
      routes: ['register'],
      args: args.map(String),
      bare: { stdout: expect.stringMatching(/(unhandled WRONGTYPE[^]*){4}job 42/), stderr: has('NOPE'), status: 1 },
      tools: ['redis EXEC', 'redis subscription', 'redis EVAL', 'redis NOPE'],
    });
});
