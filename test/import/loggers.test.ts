import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { format } from 'winston';
import { at, byBunyan, byPino, byWinston, imported } from './support.js';

const failure = (code = 'ECONNRESET', more = {}) => Object.assign(new Error('socket hang up'), { code, ...more });

function objectFirst(log) {
  log.info('listening');
  for (let i = 0; i < 3; i++) {
    log.error({ err: failure() }, 'order failed');
    log.info('retrying');
  }
  log.warn('giving up');
}

const messageFirst = (fail) => (log) => {
  log.info('listening');
  for (let i = 0; i < 3; i++) {
    fail(log);
    log.info('retrying');
  }
  log.warn('giving up');
};

const json = [format.errors({ stack: true }), format.timestamp(), format.json()];
const withError = messageFirst((log) => log.error('order failed', failure()));
const joinedBy = (separator) =>
  format.printf(({ timestamp, level, message }) => [timestamp, level, message, 'ECONNRESET'].join(separator));
const asText = format.printf(({ timestamp, level, message, stack }) => `${timestamp} ${level}: ${stack ?? message}`);

test.each([
  ['pino', () => byPino(objectFirst)],
  ['pino, with named levels', () => byPino(objectFirst, { formatters: { level: (level) => ({ level }) } })],
  ['pino, with an error alone', () => byPino(messageFirst((log) => log.error(failure())))],
  ['pino, with another message key', () => byPino(objectFirst, { messageKey: 'message', base: null })],
  ['bunyan', () => byBunyan(objectFirst)],
  ['winston', () => byWinston(withError, ...json)],
  ['winston, with no time', () => byWinston(withError, format.json())],
  [
    'winston, with an error alone',
    () =>
      byWinston(
        messageFirst((log) => log.error(failure())),
        ...json,
      ),
  ],
  ['winston, with its fields nested', () => byWinston(withError, format.metadata(), ...json)],
  ['winston, with a coloured level', () => byWinston(withError, format.colorize(), ...json)],
  ['winston, as simple text', () => byWinston(withError, format.timestamp(), format.simple())],
  ['pino, with a nested key', () => byPino(objectFirst, { nestedKey: 'payload' })],
  ['winston, pretty-printed', () => byWinston(withError, format.timestamp(), format.prettyPrint({ colorize: true }))],
  ['winston, as a time, a level and a message', () => byWinston(withError, format.timestamp(), joinedBy(' '))],
  ['winston, in columns', () => byWinston(withError, format.timestamp(), joinedBy(' | '))],
  ['winston, as Logstash', () => byWinston(withError, format.timestamp(), format.logstash())],
])('The errors that %s writes are failures, and the first is the root', async (_, write) => {
  const { entries, failures, report, said } = await imported(write());
  expect(entries).toHaveLength(8);
  expect(failures).toMatchObject(
    Array(3).fill({ code: 'ECONNRESET', error: expect.stringContaining('socket hang up') }),
  );
  expect(report).toMatchObject({ root: { n: 2, code: 'ECONNRESET', recovered: false }, repeats: 2, inFlight: [] });
  expect(said).not.toMatch(/left out|Skipped/);
});

test('A stack that winston prints as text is one failure', async () => {
  const write = (log) => log.error(new Error('connect ECONNREFUSED 127.0.0.1:5432'));
  const { entries } = await imported(byWinston(write, json[0], json[1], format.colorize(), asText));
  expect(entries).toMatchObject([{ ok: false, code: 'ECONNREFUSED', stack: expect.stringContaining('at write') }]);
});

test('With a tool key, errors are failures of that tool, and the fatal line is kept', async () => {
  const { report, failures } = await imported(
    byPino((log) => {
      for (let i = 0; i < 3; i++) {
        log.info({ tool: 'move' }, 'tool call');
        log.error({ tool: 'move', err: failure('RATE_LIMITED', { retry_after_ms: 2000 }) }, 'tool failed');
      }
      log.fatal('cannot go on');
    }),
  );
  expect(failures.map(({ tool, error }) => [tool, error]).slice(2)).toEqual([
    ['move', 'socket hang up'],
    ['log', 'cannot go on'],
  ]);
  expect(report).toMatchObject({ root: { n: 2, tool: 'move', code: 'RATE_LIMITED' }, repeats: 2, inFlight: [] });
  expect(report.fix).toContain('2000');
});

const time = at(4);
const STACK = 'Error: boom\n    at send (/app/bot.js:3:9)';
const TRACEBACK =
  'Traceback (most recent call last):\n  File "bot.py", line 3, in <module>\n    go()\nValueError: boom';

test.each([
  ['log4js', { startTime: time, categoryName: 'a', data: ['x', { message: 'boom' }], level: { levelStr: 'ERROR' } }],
  ['consola', { date: time, args: ['boom'], type: 'error', level: 0, tag: '' }],
  ['tslog', { 0: 'boom', _meta: { logLevelName: 'ERROR', date: time } }],
  ['Roarr', { context: { logLevel: 50 }, message: 'boom', time: Date.parse(time) }],
  ['ECS', { '@timestamp': time, 'log.level': 'error', message: 'x', error: { message: 'boom', stack_trace: STACK } }],
  ['nested ECS', { '@timestamp': time, log: { level: 'error' }, message: 'x', 'error.message': 'boom' }],
  ['python-json-logger', { asctime: '2026-03-01 10:00:04,000', levelname: 'ERROR', message: 'x', exc_info: TRACEBACK }],
  ["Python's numbers", { created: Date.parse(time) / 1000, levelno: 40, msg: 'boom' }],
  ['structlog', { timestamp: time, level: 'critical', event: 'x', exception: TRACEBACK }],
  [
    'loguru',
    { text: 'x', record: { level: { name: 'ERROR' }, message: 'boom', time: { timestamp: Date.parse(time) } } },
  ],
  ['slog', { time, level: 'ERROR+2', msg: 'x', err: 'boom' }],
  ['zap', { ts: Date.parse(time) / 1000, level: 'dpanic', msg: 'x', error: 'boom' }],
  ['tracing', { timestamp: time, level: 'ERROR', fields: { message: 'boom' } }],
  ['Serilog', { '@t': time, '@l': 'Error', '@mt': 'boom' }],
  ['Monolog', { datetime: time, level: 400, level_name: 'ERROR', message: 'boom' }],
  ['GELF', { timestamp: Date.parse(time) / 1000, level: 3, short_message: 'boom' }],
  ['Google Cloud', { timestamp: time, severity: 'ERROR', message: STACK }],
  ['log4js as text', '[2026-03-01T10:00:04.000] [ERROR] default - boom'],
  ['pino-pretty', '[2026-03-01 10:00:04.000 +0000] ERROR (bot/41): boom'],
  ['Python as text', `2026-03-01 10:00:04,000 - bot - ERROR - x\n${TRACEBACK}`],
  ['Python with a bare name', `2026-03-01 10:00:04,000 bot.db ERROR x\n${TRACEBACK}`],
  ['loguru as text', '2026-03-01 10:00:04.000 | ERROR    | boom'],
  ['the console', `${time} DiscordAPIError[10062]: boom`],
  ['logfmt', `time=${time} level=ERROR msg="send failed" err=boom`],
])('An error line of %s is a failure, with its message and time', async (_, line) => {
  const { entries } = await imported([line]);
  expect(entries).toMatchObject([
    { ok: false, at: time, error: expect.stringMatching(/^(default - |ValueError: )?boom$/) },
  ]);
});

test.each([
  { level: 30, msg: 'sent', code: 200 },
  { level: 40, msg: 'slow', err: { message: 'late', code: 'ETIMEDOUT' } },
  { level: 'info', message: 'calling', tool: 'move' },
  { levelno: 30, msg: 'careful' },
  { date: time, args: ['hello'], type: 'info', level: 3 },
  { severity: 'NOTICE', message: 'no Error: here' },
  `${time} Received an ERROR frame`,
])('%j is no failure, and no call in flight', async (line) => {
  const { entries, failures, report } = await imported([line]);
  expect([entries.length, failures, report.root, report.inFlight]).toEqual([1, [], null, []]);
});

test("A game's own level and a logger's own n are just values", async () => {
  const game = await imported([{ n: 7, at: time, tool: 'fight', level: 55 }]);
  expect(game.entries).toMatchObject([{ n: 7, ok: null, kind: 'read', meta: { level: 55 } }]);
  const counts = await imported(byPino((log) => [9, 2].forEach((n) => log.info({ n }, `got ${n}`))));
  expect([counts.numbers, counts.chain.ok]).toEqual([['1<9', '2<2'], true]);
});

const info = (count, more) => Array.from({ length: count }, (_, i) => ({ level: 30, time, msg: `job ${i}`, ...more }));
const error = (more) => ({ level: 50, time, msg: 'failed', err: { message: 'no', code: 'ECONNRESET' }, ...more });
const said = (msg, more) => ({ level: 30, time, msg, ...more });

test.each([
  ['the log goes on for long', [error(), ...info(12, { msg: 'job started' })], true],
  ['the log soon ends', [error(), said('reconnected')], null],
  ['nothing follows', [error()], false],
  ['it keeps coming between other lines', [error(), ...info(30), error(), ...info(30), error(), ...info(20)], false],
])('After an error, where %s, the verdict does not rest on what the other lines say', async (_, lines, ok) => {
  const { report, entries } = await imported(lines);
  expect(report).toMatchObject({ verdict: { ok }, root: { n: 1, recovered: ok === true } });
  expect(entries.filter((line) => line.ok)).toEqual([]);
});

test('An old error of another operation is a lead, and does not take the blame for a new one', async () => {
  const { report } = await imported([
    error(),
    ...info(40),
    error({ msg: 'no backup', err: { message: 'full', code: 'ENOSPC' } }),
  ]);
  expect(report).toMatchObject({ root: { n: 42, code: 'ENOSPC', recovered: false }, leads: [{ lines: [1] }] });
});

test.each([
  ["the bot's own code", '/bot/billing.js', false],
  ['a package', '/bot/node_modules/sdk/index.js', true],
])('One TypeError in %s, long before the end of the log, is a bug or not', async (_, file, ok) => {
  const err = { message: 'x is not a function', stack: `TypeError: x is not a function\n    at total (${file}:7:3)` };
  expect((await imported([error({ err }), ...info(40)])).report.verdict.ok).toBe(ok);
});

test('A healthy log that repeats one line has no root and no loop', async () => {
  const { report } = await imported(byPino((log) => info(30).forEach(() => log.info('polling'))));
  expect(report.root).toBeNull();
  expect(report.then + report.fix).not.toContain('loop');
});

test("A secret in a line's fields, message or error is masked", async () => {
  const password = ['correct', 'horse', 'battery'].join('-');
  const err = failure('EAUTH', { message: `bad login ${password}`, config: { auth: { password } } });
  const { path } = await imported(byPino((log) => log.error({ err, password }, `login with ${password}`)));
  expect(readFileSync(path, 'utf8')).not.toContain(password);
});

test('A file with nothing usable is refused, with what was looked for', async () => {
  const refusal = imported(['name,price', 'tea,3', { id: 1 }]);
  await expect(refusal).rejects.toThrow(/lines 1 to 2: left out.*"tool".*"level".*resourceSpans.*Docker/);
});

test('A request that pino-http logs as information is a failure if it has an error and a status of 500 or more', async () => {
  const lines = byPino((log) => {
    log.info({ res: { statusCode: 404 } }, 'request completed');
    log.info({ err: failure('EAGAIN', { status: 503 }) }, 'will try another host');
    log.info({ res: { statusCode: 503 }, err: new Error('failed with status code 503') }, 'request errored');
  });
  expect((await imported(lines)).failures).toMatchObject([{ n: 3, status: 503, fault: 'overloaded' }]);
});

test('Text with times and no levels is judged by its words, with a warning', async () => {
  const texts = ['done, 0 errors', 'Failed to send the order', 'sync: connect ECONNREFUSED 127.0.0.1:5432'];
  const { failures, said } = await imported(texts.map((text, second) => `${at(second)} ${text}`));
  expect(failures).toMatchObject([{ n: 2 }, { n: 3, code: 'ECONNREFUSED' }]);
  expect(said).toContain('line 1 and 2 more: no level');
});
