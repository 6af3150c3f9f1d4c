import { describe, expect, test } from 'vitest';
import { decodePieces } from '../../src/chain/decode.js';
import { sha256 } from '../../src/chain/hash.js';
import { seal } from '../../src/chain/seal.js';
import { verifyPieces } from '../../src/chain/verify.js';
import { linesOf } from '../support/trails.js';

const LINES = linesOf(Array.from({ length: 6 }, (_, step) => ({ tool: 'step', args: { step } })));
const EACH_N = [1, 2, 3, 4, 5, 6];

function verify(text, lines = LINES) {
  const expected = { firstN: 1, lastN: lines.length, head: sha256(lines.at(-1)), complete: true, isTorn: () => false };
  const { chain, entries } = verifyPieces(
    decodePieces(Buffer.from(Array.isArray(text) ? `${text.join('\n')}\n` : text)),
    expected,
  );
  return { breaks: chain.breaks, ns: entries.map(({ n }) => n) };
}

const resealed = (line, change) => seal({ ...JSON.parse(line), ...change, xxh: undefined });
const without = (n) => EACH_N.filter((other) => other !== n);

describe.for(EACH_N)('line %i', (n) => {
  const line = LINES[n - 1];

  test('edited or zeroed is altered, and the rest is kept', () => {
    for (const damaged of [line.replace('step', 'stop'), '\0'.repeat(line.length), line.slice(0, -1)]) {
      expect(verify(LINES.with(n - 1, damaged))).toEqual({
        breaks: [{ n, cause: 'altered', lines: 1 }],
        ns: without(n),
      });
    }
  });

  test('dropped or blanked is missing', () => {
    for (const lines of [LINES.toSpliced(n - 1, 1), LINES.with(n - 1, ' '.repeat(line.length))]) {
      expect(verify(lines)).toEqual({ breaks: [{ n, cause: 'missing', lines: 1 }], ns: without(n) });
    }
  });

  test('zeroed with its LF costs no other line', () => {
    const text = LINES.map((other) => (other === line ? '\0'.repeat(line.length + 1) : `${other}\n`)).join('');
    expect(verify(text)).toEqual({ breaks: [{ n, cause: 'altered', lines: 1 }], ns: without(n) });
  });

  test('rewritten with a good checksum is named once, also if its own link was changed', () => {
    for (const change of [{ tool: 'forged' }, { prev: 'f'.repeat(64) }]) {
      expect(verify(LINES.with(n - 1, resealed(line, change))).breaks).toEqual([{ n, cause: 'altered', lines: 1 }]);
    }
  });

  test('written twice is a break', () => {
    expect(verify(LINES.toSpliced(n, 0, line))).toEqual({ breaks: [{ n, cause: 'altered', lines: 1 }], ns: EACH_N });
  });
});

test('order comes from n alone', () => {
  expect(verify(LINES.toReversed())).toEqual({ breaks: [], ns: EACH_N });
});

test('each break is named once, and the lines after it verify among themselves', () => {
  expect(verify([LINES[0], 'junk', 'more junk', LINES[3], LINES[5]])).toEqual({
    breaks: [
      { n: 2, cause: 'altered', lines: 2 },
      { n: 5, cause: 'missing', lines: 1 },
    ],
    ns: [1, 4, 6],
  });
});

test('a line put in between two others, or after the last, is a break', () => {
  expect(verify(LINES.toSpliced(2, 0, '{"tool":"forged"}')).breaks).toMatchObject([{ n: 3, cause: 'altered' }]);
  expect(verify(LINES, LINES.slice(0, 5)).breaks).toMatchObject([{ n: 6, cause: 'altered' }]);
});

test('a line that is fused to a torn one is kept, wherever the tear is', () => {
  for (let cut = 1; cut < LINES[2].length; cut++) {
    expect(verify(LINES.toSpliced(2, 2, LINES[2].slice(0, cut) + LINES[3])).ns).toEqual(without(3));
  }
});

test("a line of another trail inside a damaged line's arguments is not taken for one of this trail", () => {
  const lines = linesOf([{}, { args: { quoted: JSON.parse(LINES[4]) } }, {}]);
  expect(verify(lines.with(1, lines[1].replace('quoted', 'QUOTED')), lines).ns).toEqual([1, 3]);
});
