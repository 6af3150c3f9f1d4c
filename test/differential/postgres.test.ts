import fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect } from 'vitest';
import { bundle } from '../support/bundle.js';
import { lacksPostgres, usePostgres } from '../support/postgres.js';
import { ROOT } from '../support/processes.js';
import { prints, sameWithRecorder } from './harness.js';

const SHARED = ['postgres insert into notes', 'postgres copy notes', 'postgres listen'];
const dies = (words) => ({ status: 1, stderr: expect.stringContaining(words) });

describe.skipIf(lacksPostgres)('with PostgreSQL', () => {
  const given = { routes: ['register'], env: usePostgres() };

  for (const [driver, bot, tools] of [
    ['pg', 'pg.js', [...SHARED, 'postgres pool wait']],
    ['postgres.js', 'postgres-js.js', [...SHARED, 'postgres select pg_sleep']],
  ]) {
    const folder = join(tmpdir(), `blackbox-${process.pid}-${bot}`);
    beforeAll(() => bundle(`${ROOT}test/differential/bots/${bot}`, folder));
    afterAll(() => fs.rmSync(folder, { recursive: true, force: true }));

    const whole = { ...given, bare: prints('done'), tools };
    sameWithRecorder(`${driver} works as before`, bot, whole);
    sameWithRecorder(`${driver} works in a minified bundle, under TLS`, join(folder, 'bundle.mjs'), {
      ...whole,
      args: ['tls'],
    });
    sameWithRecorder(`a rejection of ${driver} stays unhandled`, bot, {
      ...given,
      args: ['rejection'],
      bare: dies('does not exist'),
      tools: ['postgres select from missing'],
    });
  }

  sameWithRecorder("an 'error' that nobody hears still ends the bot", 'pg.js', {
    ...given,
    args: ['event'],
    bare: dies("Emitted 'error' event"),
    tools: ['postgres select pg_terminate_backend'],
  });
});
