// The process of one incident's bot.
import { writeSync } from 'node:fs';
import { BATCHES } from './batches.js';

const { batch, index, dir, url, port, start } = JSON.parse(process.argv[2]);

/** Gives the recorder, and a `fetch` that it records. */
async function open(options) {
  const { openRecorder } = await import('../../dist/index.js');
  const { recordFetch } = await import('../../dist/fetch.js');
  const recorder = await openRecorder({ dir, ...options });
  return { recorder, fetch: recordFetch(recorder, fetch) };
}

const ready = (ownUrl = '') => writeSync(1, `ready ${process.pid} ${ownUrl}\n`);

// Not awaited: a top-level await that never settles would change the exit status.
void BATCHES[batch][index].bot({ open, url, port, start, ready });
