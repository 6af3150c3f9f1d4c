import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect } from 'vitest';
import { bundle } from '../support/bundle.js';
import { makeCertificate } from '../support/certificate.js';
import { ROOT } from '../support/processes.js';
import { sameWithRecorder } from './harness.js';

const folder = mkdtempSync(join(tmpdir(), 'blackbox-'));
afterAll(() => rmSync(folder, { recursive: true }));
const { key, cert } = makeCertificate(folder);

const options = {
  routes: ['register'],
  env: { KEY: key, CERT: cert },
  bare: { stdout: expect.stringMatching(/unanswered[^]*\/two[^]*\/one 200/), status: 1 },
  tools: ['POST /upload', 'GET /left', 'GET /second', 'POST /sum', 'GET /thrown', 'GET /two', 'GET /one'].map(
    (route) => `serve ${route}`,
  ),
};

sameWithRecorder('servers answer the same, and a handler that throws still kills', 'servers.js', options);
sameWithRecorder('so do bundled servers', await bundle(`${ROOT}test/differential/bots/servers.js`, folder), options);
