import { expect, test } from 'vitest';
import { ROOT, start } from '../support/processes.js';

async function crash(context, ...args) {
  const ended = await start(process.execPath, [`${ROOT}test/crash/real.js`, ...args]).ended;
  if (ended.stdout.startsWith('skipped')) {
    console.warn(ended.stdout);
    context.skip();
  }
  return ended;
}

test('a writer killed at random moments loses no promised line', async (context) => {
  expect(await crash(context, 'kill', '30')).toMatchObject({
    status: 0,
    stderr: '',
    stdout: expect.stringMatching(/none of [1-9]\d+ /),
  });
});

test.for(['disk', 'background'])('nor do power cuts on ext4, with durability %s', async (durability, context) => {
  expect(await crash(context, 'power', '10', durability)).toMatchObject({
    status: 0,
    stderr: '',
    // In the background few lines are both promised and still in the ring, but an open run keeps all of its own.
    stdout: expect.stringMatching(/ of [1-9]\d+ /),
  });
});

test('the same power cuts do lose lines that were never synced', async (context) => {
  expect(await crash(context, 'power', '10', 'process')).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/AssertionError|BlackboxError/),
  });
});

test('recording goes on when the file system is really full', async (context) => {
  expect(await crash(context, 'full')).toMatchObject({ status: 0, stderr: '' });
});
