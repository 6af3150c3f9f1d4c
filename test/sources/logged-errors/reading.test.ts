import { inspect } from 'node:util';
import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { readConsoleCall, readOutput, readPinoCall } from '../../../src/sources/logged-errors/loggers.js';

const FRAME = '    at send (/app/bot.js:3:9)';
const STACK = `TypeError: no customer\n${FRAME}`;
const json = (line) => `${JSON.stringify(line)}\n`;

test.for([
  ['a time before it', `2026-01-02T03:04:05Z ERROR ${STACK}\n`, { text: '2026-01-02T03:04:05Z ERROR' }],
  ['colours', `\x1b[31mTypeError: no customer\x1b[39m\n\x1b[90m${FRAME}\x1b[39m\n`, {}],
  ['a prefix on each line', `[bot] TypeError: no customer\n[bot] ${FRAME}\n`, { text: '[bot]' }],
  ["the bot's own word for an error", `Error: ${STACK}\n`, { text: 'Error:' }],
  ['tags before it', `Debug: handler, error \n    ${STACK}\n`, { text: 'Debug: handler, error' }],
  ['no newline', STACK, {}],
  ['carriage returns', `TypeError: no customer\r\n${FRAME}\r\n`, {}],
  ["Node's code", `TypeError [ERR_X]: no customer\n${FRAME}\n`, { code: 'ERR_X' }],
  ['fields', `${STACK} {\n  body: {\n    code: 'plum'\n  },\n  code: 23505\n}\n`, { code: 23505 }],
  ['an object around it', `{\n  note: 'Error: plum',\n  code: 'plum',\n  err: ${STACK}\n}\n`, {}],
])('a stack with %s is an error', ([, text, more]) => {
  expect(readOutput(text, true)).toEqual([{ message: 'no customer', stack: STACK, ...more }]);
  expect(readOutput(text, false)).toEqual([]);
});

test.for([
  ['Debug session failed\n', 'Debug session failed'],
  ['Could not load user info: timeout\n', 'Could not load user info: timeout'],
  ['HTTP 500: try later\n', 'HTTP 500: try later'],
  ['fatal: no config', 'fatal: no config'],
  ['error: refused {"body":"plum"}\n', 'error: refused'],
  ["bad rows [ 'plum' ]\n", 'bad rows'],
  ['bad row [7,"plum"]\n', 'bad row'],
  ["[Error: ENOENT: no file] {\n  path: 'plum'\n}\n", '[Error: ENOENT: no file]'],
  ['ERROR (7): refused\n    body: plum\n', 'ERROR (7): refused'],
])('%j is plain text', ([text, message]) => {
  expect(readOutput(text, true)).toEqual([{ message }]);
});

test.for([
  '\n',
  '\x1b[2K\x1b[1G',
  '=====\n',
  '\rdownloading 40%\n',
  '⠋ loading',
  '[INFO] listening\n',
  'warn: slow\n',
  '2026-01-02 03:04:05 [main] info listening\n',
  'time=03:04 level=debug msg=listening\n',
  `WARNING ${STACK}\n`,
  `(node:${process.pid}) Warning: old\n${FRAME}\n`,
  `NET ${process.pid}: connect\n`,
  'blackbox: not recording\n',
  `Trace: here\n${FRAME}\n`,
  "  detail: 'Error: plum',\n",
  `${FRAME}\n${FRAME}\n`,
  json({ level: 30, time: 1, msg: 'Error: retrying', err: { stack: STACK } }),
  json({ level: 'info', message: 'fine', inner: { level: 'error' } }),
  json({ level: 55, hero: 'plum' }),
  json({ jsonrpc: '2.0', params: { level: 'error', data: 'plum' } }),
])('%j on stderr is no error', (text) => {
  expect(readOutput(text, true)).toEqual([]);
});

test('the output of the debug package is no error', (context) => {
  vi.stubEnv('DEBUG', '*');
  context.onTestFinished(() => void vi.unstubAllEnvs());
  expect(readOutput('2026-01-02T03:04:05.678Z ioredis:redis write command plum\n', true)).toEqual([]);
  expect(readOutput(`  app:db TypeError: no customer\n  app:db ${FRAME}\n`, true)).toEqual([]);
  expect(readOutput('2026-01-02T03:04:05.678Z ERROR refused\n', true)).toHaveLength(1);
});

test('each error line of a batch is read, whatever its logger calls things', () => {
  const lines = [
    { level: 30, time: 1, msg: 'fine' },
    { severity: 'ERROR', message: 'refused', code: 'plum' },
    { level: 'error', msg: 'sync', error: { message: 'gone', code: 7, body: 'plum' } },
    { level: 'error', msg: 'sync', error: STACK },
  ];
  expect(readOutput(lines.map(json).join(''), false)).toMatchObject([
    { message: 'refused' },
    { message: 'gone', code: 7, text: 'sync' },
    { message: 'no customer', stack: STACK, text: 'sync' },
  ]);
});

test('what pino was told to mask stays masked', () => {
  const err = new Error('plum');
  const [{ error, ...note }] = readPinoCall(50, { err }, 'sync', json({ level: 50, err: '[Redacted]', msg: 'sync' }));
  expect(error).toBe(err);
  expect(inspect(note)).not.toContain('plum');
});

test("a stack that an error's message quotes is not that error's", () => {
  const [{ stack }] = readConsoleCall('error', [new Error(`Command failed\n${STACK}\n`)]);
  expect(stack).toMatch(/^Error: Command failed\n {4}at .*reading\.test/);
});

function errorOfParsing(text) {
  try {
    JSON.parse(text);
  } catch (error) {
    return error;
  }
}

test.for([
  [errorOfParsing('user=plum'), `Unexpected token 'u', "…" is not valid JSON`],
  [errorOfParsing(`{"a":"${'b'.repeat(40)}","name":\n plum}`), `Unexpected token 'p', "…" is not valid JSON`],
  [new Error(`invalid input: "${'plum '.repeat(900)}"`), 'invalid input: '],
  [new Error('Failed query: select $1\nparams: plum'), 'Failed query: select $1'],
  [new Error('bad hook {"name":"plum"} from Stripe'), 'bad hook {…} from Stripe'],
  [new Error('400 {"error":{"message":"no credit"},"user":"plum"}'), '400 no credit'],
  [new Error(JSON.stringify([{ input: 'plum', message: 'too long' }], null, 2)), 'too long'],
])("the data in an error's message is left out: %#", ([error, message]) => {
  const notes = [error, error.stack, error.message].flatMap((logged) => readConsoleCall('error', [logged]));
  expect(notes[0].message).toBe(message);
  expect(notes[0].stack).toContain(`${error.name}: ${message}\n    at `);
  expect(JSON.stringify(notes.map((note) => ({ ...note, error: undefined })))).not.toContain('plum');
});

test("an error's own getters are not run", () => {
  const get = vi.fn();
  const error = Object.defineProperties(new Error('gone'), { code: { get }, stack: { get }, cause: { get } });
  expect(readConsoleCall('error', [error])).toMatchObject([{ message: 'gone', stack: 'Error: gone' }]);
  expect(get).not.toHaveBeenCalled();
});

test("no value of an error's other fields is read, however it is printed", () => {
  const value = fc.constantFrom('plum', 'Error: plum', 'plum\nplum', `TypeError: plum\n${FRAME} plum`);
  const fields = fc.object({ key: fc.constantFrom('body', 'rows', 'detail', 'data'), values: [value], maxDepth: 3 });
  const options = fc.record({ colors: fc.boolean(), compact: fc.constantFrom(false, 3), depth: fc.nat(4) });
  const property = fc.property(fields, options, fc.boolean(), (others, how, isWrapped) => {
    const error = new Error('gone');
    const logged = isWrapped ? { ...others, error } : Object.assign(error, others);
    const notes = [
      readOutput(`failed ${inspect(logged, how)}\n`, true),
      readConsoleCall('error', ['failed %o', logged, JSON.stringify(others)]),
      readOutput(json({ level: 'error', message: 'failed', ...logged }), false),
    ].flat();
    expect(notes).toHaveLength(3);
    expect(JSON.stringify(notes.map((note) => ({ ...note, error: undefined })))).not.toContain('plum');
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});
