import fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll } from 'vitest';
import { bundle } from '../support/bundle.js';
import { ROOT } from '../support/processes.js';
import { prints, sameWithRecorder } from './harness.js';

const folder = fs.mkdtempSync(join(tmpdir(), 'blackbox-'));
afterAll(() => fs.rmSync(folder, { recursive: true, force: true }));

for (const [how, bot] of [
  ['', 'handles.js'],
  [' in a minified bundle', await bundle(`${ROOT}test/differential/bots/handles.js`, folder)],
])
  sameWithRecorder(`timers, handles and awaits behave the same${how}, and the bot ends by itself`, bot, {
    routes: ['register'],
    input: 'stdin',
    bare: prints('child\n/web\necho\nstdin\nudp\n["worker"]\nended by itself with 0'),
    tools: ['spawn cat'],
  });
