import fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect } from 'vitest';
import { bundle } from '../support/bundle.js';
import { makeCertificate } from '../support/certificate.js';
import { ROOT } from '../support/processes.js';
import { sameWithRecorder } from './harness.js';

const has = (text) => expect.stringContaining(text);
const folder = fs.mkdtempSync(join(tmpdir(), 'blackbox-'));
afterAll(() => fs.rmSync(folder, { recursive: true }));
const { key, cert } = makeCertificate(folder);
const env = { TLS_KEY: key, NODE_EXTRA_CA_CERTS: cert };
const bundled = (bot) => bundle(`${ROOT}test/differential/bots/${bot}`, fs.mkdtempSync(join(folder, 'bot-')));

const replies = {
  bare: {
    stdout: expect.stringMatching(/service_unavailable\n.*\nunread: false false.*\npaused: null false/),
    status: 1,
  },
  tools: [has('/outage/conversations.list'), has('/refused/stall')],
};
sameWithRecorder('failed replies are read as before', 'failed-replies.js', {
  ...replies,
  routes: ['register', 'fetch:process'],
});
sameWithRecorder('also bundled and under TLS', await bundled('failed-replies.js'), {
  ...replies,
  routes: ['register'],
  env,
});

const clients = {
  routes: ['register'],
  bare: { stdout: expect.stringMatching(/paused: null[^]*INVALID_SESSION/), stderr: has('nobody hears'), status: 1 },
  tools: [has('/shop.v1.Shop/Chat'), has('/converse-stream'), has('/hang')],
};
sameWithRecorder('HTTP/2 clients get the same, and an unheard error still kills', 'http2-clients.js', clients);
sameWithRecorder('also bundled and under TLS, where a rejection kills', await bundled('http2-clients.js'), {
  ...clients,
  args: ['rejection'],
  env,
});
