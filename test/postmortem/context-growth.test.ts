import { expect, test } from 'vitest';
import { contextGrowth } from '../../src/postmortem/context-growth.js';
import { en } from '../../src/postmortem/words/en.js';
import { scratchRecorder } from '../sources/recorded.js';

/** The last of `uses` is refused. */
async function growthOf(uses) {
  const recorder = await scratchRecorder({ durability: 'process' });
  for (const model of uses) recorder.record({ tool: 'chat', ok: model !== uses.at(-1), model });
  const { entries } = recorder.trail();
  return contextGrowth(entries, entries.at(-1))?.text(en);
}

test('even growth is stated in tokens, without an earlier conversation', async () => {
  const grown = [1, 2, 3, 4].map((step) => ({ messages: step, inputTokens: 1000 * step, calls: ['search'] }));
  const growth = await growthOf([{ messages: 9, inputTokens: 50 }, ...grown, { messages: 5 }]);
  expect(growth).toBe('the prompt grew from 1000 to 4000 tokens over 4 calls');
});

test('one large result is named, also when only the refused request holds it', async () => {
  const growth = await growthOf([
    { inputTokens: 100, requestBytes: 400, calls: ['search'] },
    { inputTokens: 200, requestBytes: 800, calls: ['read_file'] },
    { requestBytes: 900_800 },
  ]);
  expect(growth).toBe(
    'the prompt grew from 100 to 200 tokens over 2 calls; the result of read_file added 900000 bytes at n 3',
  );
});

test('a first prompt that is too long has no growth', async () => {
  expect(await growthOf([{ requestBytes: 900_000 }])).toBeUndefined();
});
