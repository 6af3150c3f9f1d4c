import fc from 'fast-check';
import { expect, test } from 'vitest';
import { MessageReader } from '../../../src/adapters/mcp/messages.js';

function read(chunks) {
  const seen = [];
  const reader = new MessageReader(
    (message) => seen.push(message),
    () => seen.push('too long'),
  );
  for (const chunk of chunks) reader.push(Buffer.from(chunk));
  return { seen, reader };
}

test('messages are the same wherever the bytes are cut, with a BOM, CRLF, blank lines, batches and noise', () => {
  const bytes = Buffer.from('\uFEFF{"a":"é😀"}\r\n\nstarting {up}\n[{"b":{}},{"c":2}]\n{"d":{"e":{}}}\n{"f":1}');
  fc.assert(
    fc.property(fc.uniqueArray(fc.nat(bytes.length)), (points) => {
      const cuts = [0, ...points.sort((a, b) => a - b)];
      const { seen, reader } = read(cuts.map((from, index) => bytes.subarray(from, cuts[index + 1])));
      reader.endLine();
      expect(seen).toEqual([{ a: 'é😀' }, { b: {} }, { c: 2 }, { d: { e: {} } }, { f: 1 }]);
    }),
    { seed: 8, numRuns: 300 },
  );
});

test('a whole message is read before its line end comes', () => {
  expect(read(['{"a":{}', '}']).seen).toEqual([{ a: {} }]);
});

test('a line past the limit is reported, and the next is read', () => {
  expect(read([...Array(65).fill('x'.repeat(2 ** 20)), '\n{"a":1}\n']).seen).toEqual(['too long', { a: 1 }]);
});
