import { expect, test } from 'vitest';
import { postgresProtocol } from '../../../src/sources/postgres/reader.js';
import { createRandom } from '../../support/random.js';

function message(type, body = '') {
  const length = Buffer.alloc(4);
  length.writeInt32BE(4 + Buffer.byteLength(body));
  return Buffer.concat([Buffer.from(type), length, Buffer.from(body)]);
}
const all = (...parts) =>
  Buffer.concat(parts.map((part) => (typeof part === 'string' ? message(part[0], part.slice(1)) : part)));
const sent = (...parts) => ['sent', all(...parts)];
const received = (...parts) => ['received', all(...parts)];
const error = (code, text, more = 'Rcheck\0') => `ESERROR\0C${code}\0M${text}\0${more}\0`;
const run = (text) => [`P\0${text}\0\0\0`, 'B\0\0', 'E\0'];

const LOGIN = [sent(message('', '\0\x03\0\0user\0bot\0\0')), received('R\0\0\0\0', 'ZI')];

/** Feeds a reader as the socket layer does, through a buffer that is then overwritten. Gives the calls that it made. */
function read(exchanges, chunkBytes = () => Infinity) {
  const calls = [];
  const tap = {
    callFor: (_caller, start) => tap.call(start),
    learn() {},
    learnHeaders() {},
    call({ tool }) {
      const call = { tool };
      calls.push(call);
      const end = ({ ok, code, error, note }) =>
        Object.assign(call, { end: code ?? ok ?? note, error: error?.message });
      return { end, heard() {}, idle() {}, wake() {} };
    },
  };
  const reader = postgresProtocol(tap, () => {}).read({ address: 'db', ready() {}, refused() {}, leaving() {} });
  try {
    for (const [direction, bytes] of [...LOGIN, ...exchanges])
      for (let at = 0; at < bytes.length;) {
        const chunk = Buffer.from(bytes.subarray(at, (at += chunkBytes())));
        reader[direction](chunk);
        chunk.fill(0);
      }
    reader.closed({ code: 'CUT' });
  } catch {
    reader.closed({ code: 'UNREAD' });
  }
  return calls;
}

const CONVERSATION = [
  sent(`Qselect '${'x'.repeat(20_000)}' from a\0`),
  received('T', `D${'y'.repeat(30_000)}`, 'Nnotice', 'CSELECT', 'ZI'),
  sent('Pone\0insert into b values ($1)\0\0\0', 'DSone\0', 'H'),
  received('1', 't', 'n'),
  sent('B\0one\0', 'E\0', 'S', 'B\0one\0', 'E\0', 'S'),
  received('2', 'CINSERT', 'ZI', '2', 'CINSERT', error('23503', 'deferred'), 'ZI'),
  sent(...run('update c'), ...run('update d'), ...run('update e'), 'S', 'Qupdate f\0'),
  received('1', '2', 'CUPDATE', error('42703', 'no column'), 'ZI', 'Anews', 'CUPDATE', 'ZI'),
  sent(...run('select from g'), 'H'),
  received('1', '2', 'Drow', 's'),
  sent('E\0', 'H'),
  received('CSELECT'),
  sent('CP\0', 'S'),
  received('3', error('40001', 'at the commit'), 'ZI'),
  sent('P\0delete from h\0\0\0', 'S', 'Qcopy i from stdin\0'),
  received('1', 'ZI', 'G'),
  sent('drow', 'c', 'Qdelete from j\0'),
  received('CCOPY', 'ZI'),
];

test('each answer goes to its own statement, however the bytes are split', () => {
  const calls = read(CONVERSATION);
  expect(calls.map(({ tool, end }) => `${tool.slice(9)}: ${end}`)).toEqual([
    'select: true',
    'insert into b: true',
    'insert into b: 23503',
    'update c: true',
    'update d: 42703',
    'update e: not run, since an earlier statement had failed',
    'update f: true',
    'select from g: true',
    'select from g: 40001',
    'delete from h: prepared, and not run',
    'copy i: true',
    'delete from j: CUT',
  ]);
  for (let seed = 0; seed < 60; seed++) {
    const { below, pick } = createRandom(seed);
    expect(read(CONVERSATION, () => 1 + below(pick([2, 9, 3000])))).toEqual(calls);
  }
});

test('damaged bytes leave no call open', () => {
  const { below, chance } = createRandom(2);
  for (let round = 0; round < 1000; round++) {
    const damaged = CONVERSATION.slice(2).map(([direction, bytes]) => {
      const copy = Buffer.from(bytes);
      if (chance(0.15)) copy[below(copy.length)] = below(256);
      return [direction, copy];
    });
    expect(read(damaged.filter(() => chance(0.95))).filter(({ end }) => end === undefined)).toEqual([]);
  }
});

test('a server that never answers does not fill the memory', () => {
  const calls = read([['sent', Buffer.concat(Array(40_000).fill(all('Qselect 1\0')))]]);
  expect(calls.length).toBeLessThan(20_000);
  expect(calls[0].end).toBe('UNREAD');
});

test.for([
  ['22P02', 'ungültige Eingabesyntax für Typ integer: »plum«', 'ungültige Eingabesyntax für Typ integer: "?"'],
  ['22P02', "valeur n'est pas valide : « plum » ici", `valeur n'est pas valide : "?" ici`],
  ['42P01', "la relation « notes » n'existe pas", "la relation « notes » n'existe pas"],
  ['22P02', 'bad: "a" plum "notes"', 'bad: "?"'],
  ['22P02', 'bad "notes" plum"', 'bad "?"'],
  ['22P02', `bad "a" ${'plum '.repeat(5000)}"`, 'bad "?"'],
  ['22021', 'invalid byte sequence for encoding "UTF8": 0xe9 0x20', 'invalid byte sequence for encoding "?": ?'],
  ['XX000', "no key 'plum' in row 12", 'no key "?" in row ?'],
])('an error %s in any language loses its values: %#', ([code, text, masked]) => {
  expect(read([sent('Qselect from notes\0'), received(error(code, text), 'ZI')])[0].error).toBe(masked);
});
