import { createHash } from 'node:crypto';
import fc from 'fast-check';
import stableStringify from 'fast-json-stable-stringify';
import { expect, test } from 'vitest';
import { MAX_FRAME_BYTES } from '../../src/chain/encode.js';
import { GENESIS, xxh64 } from '../../src/chain/hash.js';
import { MAX_STUB_BYTES, stubOf } from '../../src/ring/stub.js';
import { encodeLine, fieldsOf, linesOf } from '../support/trails.js';

const MOST = Number.MAX_SAFE_INTEGER;
const LONGEST_NUMBER = -1.2345678901234567e-6;
const FARTHEST = { n: MOST, of: MOST, unsynced: MOST, at: new Date(8.64e15).toISOString(), prev: GENESIS };

test("the checksum is XXH64 with seed 0, by the algorithm's published values", () => {
  expect(xxh64(Buffer.alloc(0))).toBe('ef46db3751d8e999');
  expect(xxh64(Buffer.from('abc'))).toBe('44bc2cf5ad770999');
});

test('a line has the documented keys, its checksum last, and the hash of the line before', () => {
  const [first, second] = linesOf([
    { tool: 'move', args: { to: 'e4', from: 'e2' } },
    { tool: 'move', ok: true },
  ]);
  const body = `{"args":{"from":"e2","to":"e4"},"at":"2026-12-25T16:57:00.000Z","code":null,"duplicate":null,"kind":"read","ms":null,"n":1,"note":null,"ok":null,"prev":"${GENESIS}","retry_after_ms":null,"tool":"move"`;
  expect(first).toBe(`${body},"xxh":"${xxh64(Buffer.from(body))}"}`);
  expect(JSON.parse(second).prev).toBe(createHash('sha256').update(first).digest('hex'));
});

test('any line is compact JSON with keys sorted at every depth and no bare line separator', () => {
  const text = fc.oneof(fc.string({ unit: 'binary' }), fc.constantFrom('\u2028', 'a\u2029b', '"\\\n', '\ud800'));
  const optional = { agent: text, error: text, id: fc.oneof(text, fc.nat()), stack: text, note: text, code: text };
  const values = { args: fc.jsonValue(), meta: fc.jsonValue(), result: fc.jsonValue() };
  const events = fc.record(
    { tool: text, phase: fc.constant('start'), stub: fc.constant(true), ...optional, ...values },
    { requiredKeys: [] },
  );
  fc.assert(
    fc.property(events, (event) => {
      const line = encodeLine(fieldsOf(event), FARTHEST).toString();
      expect(line).toBe(
        stableStringify(JSON.parse(line)).replaceAll('\u2028', '\\u2028').replaceAll('\u2029', '\\u2029'),
      );
      expect(JSON.parse(line).tool).toBe(event.tool ?? 'tool');
    }),
    { seed: 1, numRuns: 300 },
  );
});

const widest = {
  kind: 'write',
  phase: 'start',
  ok: false,
  duplicate: false,
  ms: LONGEST_NUMBER,
  retry_after_ms: LONGEST_NUMBER,
};

test('the frame of a line stays within its bound', () => {
  const empty = { tool: '', agent: '', error: '', id: '', stack: '', note: '', code: '', meta: 0, result: 0 };
  expect(encodeLine(fieldsOf({ ...widest, ...empty }), FARTHEST).length).toBeLessThanOrEqual(MAX_FRAME_BYTES);
});

test.for(['x', '\u0001', '😀'])('a stub of texts made of %j stays within its bound', (char) => {
  const long = char.repeat(300);
  const stub = stubOf(fieldsOf({ ...widest, tool: long, agent: long, id: long, note: long, code: long, error: long }));
  expect(encodeLine(stub, FARTHEST).length).toBeLessThan(MAX_STUB_BYTES);
  expect(stub.tool.isWellFormed()).toBe(true);
});
