import { describe, expect, test } from 'vitest';
import { createRandom, draw } from '../../bench/redaction/cases.js';
import { outline, redactorWith } from './support.js';

const PASSWORD = 'Tr0ub4dor';
const random = createRandom('batch');
const passwords = Array.from({ length: 6000 }, () => draw('‹abc5›#‹dec4›', random).value);

const BATCHES = {
  'a list of records': (some) => ({ users: some.map((password, id) => ({ id, password })) }),
  'a map by user': (some) => Object.fromEntries(some.map((password, id) => [`user${id}`, { password }])),
  'a Map': (some) => new Map(some.map((password, id) => [id, { password }])),
  'a list of URLs': (some) => some.map((password) => `postgres://bot:${password}@db/app`),
  'a table in a text': (some) => `user,password\n${some.map((password) => `somebody,${password}\n`).join('')}`,
};

/** The text of a later line, by each way in which a line can answer a call. */
const ANSWERS = {
  'its error': (redactor, args, text) =>
    redactor.outcome(redactor.event({ args, phase: 'start' }), { error: new Error(text) }, 1).error,
  'its result': (redactor, args, text) =>
    JSON.parse(redactor.outcome(redactor.event({ args, phase: 'start' }), { result: text }, 1).result),
  'its own line': (redactor, args, text) => redactor.event({ args, note: text }).note,
  'the meta of an intent’s outcome': (redactor, args, text) => {
    redactor.event({ tool: 'add', args });
    redactor.event({ tool: 'between', ok: true });
    return JSON.parse(redactor.event({ tool: 'add', ok: false, meta: text }).meta);
  },
  'a crash': (redactor, args, text) => {
    redactor.event({ tool: 'add', args, ok: true });
    return redactor.event({ tool: 'uncaughtException', ok: false, error: text, stack: text }).stack;
  },
};

describe.each(Object.entries(BATCHES))('a password of %s', (_, batchOf) => {
  test.each(Object.entries(ANSWERS))('is masked in %s, also if it was cut from the arguments', (_, answer) => {
    for (const [size, quoted] of [
      [80, 59],
      [900, 450],
    ]) {
      const text = answer(redactorWith(), batchOf(passwords.slice(0, size)), `${passwords[quoted]} is too weak`);
      expect(outline(text)).toBe('# is too weak');
    }
  });

  test.each(Object.entries(ANSWERS))('in a batch too large to remember has %s withheld', (_, answer) => {
    expect(answer(redactorWith(), batchOf(passwords), `${passwords[3000]} is too weak`)).toMatch(/^\[Withheld/);
  });
});

test('a withheld failure keeps its code and fault, and the next call is written as usual', () => {
  const redactor = redactorWith();
  const start = redactor.event({ args: { passwords }, phase: 'start' });
  const error = Object.assign(new Error('no'), { status: 429 });
  expect(redactor.outcome(start, { error }, 1)).toMatchObject({ code: 'HTTP_429', fault: 'rate-limit' });
  expect(redactor.event({ tool: 'other', error }).error).toBe('no');
});

test('a long conversation with one secret in it has nothing withheld', () => {
  const messages = Array.from({ length: 5000 }, () => ({ content: `use password=${PASSWORD} now` }));
  expect(outline(ANSWERS['its error'](redactorWith(), { messages }, `bad ${PASSWORD}`))).toBe('bad #');
});

test('a lone password is masked although a limit cut it from the arguments', () => {
  const list = Array.from({ length: 150 }, (_, id) => (id === 75 ? { password: PASSWORD } : { id }));
  for (const args of [list, { a: { b: { c: { password: PASSWORD } } } }]) {
    const redactor = redactorWith({ limits: { maxDepth: 2 } });
    expect(outline(ANSWERS['its error'](redactor, args, `bad ${PASSWORD}`))).toBe('bad #');
  }
});

test.each([
  ['a result', { result: { a: `made ${PASSWORD}`, password: PASSWORD } }],
  ['a result’s key', { result: { [PASSWORD]: 1, password: PASSWORD } }],
  ['a text', { result: `made ${PASSWORD}, so password=${PASSWORD}` }],
  ['meta, and then a result', { meta: PASSWORD, result: { password: PASSWORD } }],
  ['the arguments, and then a result', { args: [PASSWORD], result: { password: PASSWORD } }],
  ['a message, and then its cause', { error: new Error(PASSWORD, { cause: `password=${PASSWORD}` }) }],
  ['a thrown object', { error: { a: PASSWORD, password: PASSWORD } }],
  ['a code and an id', { args: { password: PASSWORD }, code: PASSWORD, id: PASSWORD, tool: `use ${PASSWORD}` }],
  [
    'a text that is cut inside it',
    { result: { a: `${'x'.repeat(2033)} ${PASSWORD} ${'x '.repeat(9000)}`, password: PASSWORD } },
  ],
])('a password is masked where %s quotes it before it is named', (_, event) => {
  expect(JSON.stringify(redactorWith().event(event))).not.toContain(PASSWORD.slice(0, 4));
});

test('a password that is a word or a number is masked in its own call, and the word in no later one', () => {
  const redactor = redactorWith();
  const start = redactor.event({ args: { password: 'letmein', pin: 482193 }, phase: 'start' });
  expect(outline(redactor.outcome(start, { error: 'letmein 482193' }, 1).error)).toBe('# #');
  expect(redactor.event({ tool: 'other', error: 'letmein' }).error).toBe('letmein');
});
