import { inspect } from 'node:util';
import { expect, test } from 'vitest';
import { redactorWith } from './support.js';

const WORD = ['mango', 'river', '7'].join('-');
const PIN = 48_000_000 + 219_375;
const SecretString = class Secret extends String {};
const SecretMap = class Redacted extends Map {};
const withGetterFirst = (list) => Object.defineProperty(list, 0, { get: () => 'sudo', enumerable: true });

test.each([
  ['a field', WORD, { password: WORD }],
  ['a pair', WORD, [['password', WORD]]],
  ['a value beside its name', WORD, { name: 'password', value: WORD }],
  ["a command's words", WORD, { command: 'redis-cli', args: ['-a', WORD] }],
  ["a command's words after a getter", WORD, withGetterFirst([undefined, 'redis-cli', '-a', WORD])],
  ['a Map', WORD, new Map([['password', WORD]])],
  ['the key of an object that is secret as a whole', WORD, { goal: { [WORD]: true } }],
  ['a wrapper that extends String', WORD, { note: new SecretString(WORD) }],
  ['a wrapper that extends Map', WORD, { note: new SecretMap([['a', WORD]]) }],
  ['a number', PIN, { pin: PIN }],
  ['a BigInt', PIN, { pin: BigInt(PIN) }],
])('a secret in %s is neither in a line nor in a whole copy', (_, secret, args) => {
  const line = redactorWith().event({ args }).args;
  const copy = inspect(
    redactorWith().whole(args, (value) => ({ tag: typeof value, data: null }), 1e6),
    { depth: 9 },
  );
  expect(line + copy).not.toContain(String(secret));
  expect(copy).toContain('•••');
});

test("what a wrapper of String holds under a secret's name is masked where the call's error quotes it", () => {
  const { args, error } = redactorWith().event({ args: { password: new SecretString(WORD) }, error: `bad ${WORD}` });
  expect([args, error]).toEqual(['{"password":"[Secret]"}', expect.stringMatching(/^bad •••\w{8}$/)]);
});
