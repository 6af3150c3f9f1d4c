import { describe, expect, test } from 'vitest';
import { draw, leaks } from '../../bench/redaction/cases.js';
import { Tagged } from '../../src/redact/whole/copy.js';
import { MASK, outline, redactorWith } from './support.js';

const TOKEN = draw('ghp_‹an36›');
const PASSWORD = 'Tr0ub4dor';
const A_MASK = expect.stringMatching(/^•••\w{8}$/);
const tell = (value) => ({
  tag: typeof value,
  data: value instanceof Error ? { ...value, message: value.message } : null,
});
const copyOf = (value, maxChars = 1e6) => redactorWith().whole(value, tell, maxChars);

describe('a whole value', () => {
  test('keeps its types, its length, its shared parts and its cycles', () => {
    const shared = { text: 'word '.repeat(9000), list: new Array(500).fill(1) };
    const value = {
      odd: [undefined, NaN, -0, 12n, new Date(0), Object.create(null)],
      collections: [new Map([[1, 'a']]), new Set([shared])],
      bytes: [
        Buffer.from('abc'),
        new Float32Array([1.5, 2]).subarray(1),
        new ArrayBuffer(2),
        new DataView(new ArrayBuffer(1)),
      ],
      first: shared,
      second: shared,
    };
    value.self = value;
    const copy = copyOf(value);
    expect(copy).toEqual(value);
    expect([copy.first === copy.second, copy.self === copy, copy.first === shared]).toEqual([true, true, false]);
  });

  test('is masked as arguments are', () => {
    const value = {
      early: `made ${PASSWORD}`,
      map: new Map([['password', PASSWORD]]),
      argv: ['redis-cli', '-a', 'swordfish'],
      pin: 4821,
      goal: { take: 'the north' },
      privateKey: Buffer.from('abc'),
      error: Object.assign(new Error(TOKEN.value), { apiKey: 'abc' }),
      get later() {
        throw new Error('ran');
      },
    };
    expect(copyOf(value)).toEqual({
      early: expect.stringMatching(/^made •••/),
      map: new Map([['password', A_MASK]]),
      argv: ['redis-cli', '-a', A_MASK],
      pin: A_MASK,
      goal: A_MASK,
      privateKey: A_MASK,
      error: new Tagged('object', { message: A_MASK, apiKey: A_MASK }),
      later: new Tagged('undefined', null),
    });
    expect(copyOf(Buffer.from(`é ${TOKEN.value}`)).toString()).toMatch(/^é •••\w{8}$/);
  });

  test('keeps JSON in a string readable', () => {
    expect(outline(JSON.parse(copyOf('{"pin": 4821, "a": "b"}')))).toEqual({ pin: '#', a: 'b' });
  });

  test('is refused when it is too large or too deep', () => {
    expect(() => copyOf('x'.repeat(101), 100)).toThrow(RangeError);
    const rows = Array.from({ length: 20 }, () => ({ ['k'.repeat(1000)]: 1 }));
    expect(() => copyOf(rows, 10_000)).toThrow(RangeError);
    expect(() => copyOf(JSON.parse('['.repeat(900) + ']'.repeat(900)))).toThrow(RangeError);
  });
});

describe('a body', () => {
  const split = (text, size) => {
    const bytes = Buffer.from(text);
    return Array.from({ length: Math.ceil(bytes.length / size) }, (_, i) => bytes.subarray(i * size, (i + 1) * size));
  };
  const through = (text, size = 7, isComplete = true) => {
    const chunks = redactorWith().pieces(split(text, size), isComplete);
    expect(chunks).toHaveLength(split(text, size).length);
    return Buffer.concat(chunks).toString();
  };
  const events = (text, deltaOf) =>
    text.match(/[^]{1,3}/g).map((piece, i) => {
      const chunk = { id: 'chatcmpl-9aBcD3fGh', object: 'chunk', obfuscation: draw(`‹an9›${i}`).value };
      return `data: ${JSON.stringify({ ...chunk, choices: [{ index: 0, delta: deltaOf(piece) }] })}\n\n`;
    });
  const deltasIn = (body) => body.match(/\{.*/g).map((line) => JSON.parse(line).choices[0].delta);

  test('with no secret keeps its bytes', () => {
    for (const text of [
      '{ "a": 1.0, "é": "가" }\n',
      `${events('Hello there, my friend', (content) => ({ content })).join('')}data: [DONE]\n\n`,
    ]) {
      expect(through(text)).toBe(text);
    }
  });

  test.each([1, 5, 40])('loses a secret that chunks of %i bytes split', (size) => {
    expect(through(`가 ${TOKEN.value} é`, size).replace(MASK, '#')).toBe('가 # é');
    const json = JSON.stringify({ note: `😀 ${PASSWORD}`, pin: 4821, password: PASSWORD }, null, 2);
    expect(outline(JSON.parse(through(json, size)))).toEqual({ note: '😀 #', pin: '#', password: '#' });
  });

  test('loses a secret that a model streams in pieces, in its answer or in a tool call', () => {
    const answer = through(events(`Use ${TOKEN.value} now`, (content) => ({ content })).join(''));
    expect(
      outline(
        deltasIn(answer)
          .map(({ content }) => content)
          .join(''),
      ),
    ).toBe('Use # now');
    const call = (piece) => ({ tool_calls: [{ index: 0, function: { arguments: piece } }] });
    const calls = deltasIn(through(events(JSON.stringify({ pin: 4821, password: PASSWORD }), call).join('')));
    const args = calls.map((delta) => delta.tool_calls[0].function.arguments).join('');
    expect(outline(JSON.parse(args))).toEqual({ pin: '#', password: '#' });
  });

  test.each([
    ['plain events', (piece) => `data: ${piece}\n\n`, (body) => body.replace(/data: |\n/g, '')],
    ['a data stream', (piece) => `0:${JSON.stringify(piece)}\n`, (body) => body.replace(/0:"|"\n/g, '')],
  ])('loses a secret that is streamed as %s', (_, frame, join) => {
    const pieces = `Use ${TOKEN.value} now`.match(/.{1,7}/g);
    expect(outline(join(through(pieces.map(frame).join(''))))).toBe('Use # now');
  });

  test('in UTF-16 loses its secret and stays UTF-16', () => {
    const chunks = redactorWith().pieces([Buffer.from(`\ufeffuse ${TOKEN.value} now`, 'utf16le')], true);
    expect(outline(Buffer.concat(chunks).toString('utf16le'))).toBe('\ufeffuse # now');
  });

  test('that is cut short loses the start of a token', () => {
    const start = draw('AIza‹an12›');
    expect(leaks(start, through(`use ${start.value}`, 7, false), 4)).toBe(false);
    const body = through(events(`use ${start.value}`, (content) => ({ content })).join(''), 7, false);
    expect(
      outline(
        deltasIn(body)
          .map(({ content }) => content)
          .join(''),
      ),
    ).toBe('use #');
  });

  test('loses the secrets of its request', () => {
    const redactor = redactorWith();
    const start = redactor.event({ args: { password: 'letmein' }, phase: 'start' });
    expect(Buffer.concat(redactor.pieces(split('bad letmein', 6), true, { start })).toString()).toMatch(/^bad •••/);
  });
});
