import fc from 'fast-check';
import { expect, test } from 'vitest';
import { MessageReader } from '../../../src/sources/mcp/messages.js';

function read(chunks) {
  const seen = [];
  const note = (item) => seen.push(item);
  const reader = new MessageReader({ onMessage: note, onStrayLine: note, onTooLong: () => note('too long') });
  for (const chunk of chunks) reader.push(Buffer.from(chunk));
  return { seen, reader };
}

test('messages and stray lines are the same wherever the bytes are cut, with a BOM, CRLF, blank lines and batches', () => {
  const messages = [{ method: 'é😀' }, { id: 1, result: {} }, { id: 2, error: {} }, { method: 'last' }];
  const [first, second, third, last] = messages.map((message) => JSON.stringify(message));
  const bytes = Buffer.from(`\uFEFF${first}\r\n\nstarting {up}\n[${second},${third}]\n{"level":30}\n${last}`);
  fc.assert(
    fc.property(fc.uniqueArray(fc.nat(bytes.length)), (points) => {
      const cuts = [0, ...points.sort((a, b) => a - b)];
      const { seen, reader } = read(cuts.map((from, index) => bytes.subarray(from, cuts[index + 1])));
      reader.endLine();
      expect(seen).toEqual([messages[0], 'starting {up}', messages[1], messages[2], '{"level":30}', messages[3]]);
    }),
    { seed: 8, numRuns: 300 },
  );
});

test('a whole message is read before its line end comes', () => {
  expect(read(['{"id":1,"result":{}', '}']).seen).toEqual([{ id: 1, result: {} }]);
});

test('a message that is cut short by the end of the stream is no stray line', () => {
  const { seen, reader } = read(['{"id":1,"result":"the start of a']);
  reader.endLine();
  expect(seen).toEqual([]);
});

test('a line past the limit is reported, and the next is read', () => {
  const chunks = [...Array(65).fill('x'.repeat(2 ** 20)), '\n{"method":"a"}\n'];
  expect(read(chunks).seen).toEqual(['too long', { method: 'a' }]);
});
