import { spawnSync } from 'node:child_process';
import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { at, byPino, imported, textOf } from './support.js';

const crashOf = (source) => spawnSync(process.execPath, ['-e', source], { encoding: 'utf8' }).stderr.trim().split('\n');
const CRASH = crashOf("setTimeout(function save() { require('fs').readFileSync('/no/such/file'); })");

// pino asks for one time when it is set up.
let second = -1;
const LOGGED = byPino(
  (log) => {
    log.info('안녕');
    log.info({ page: 'x'.repeat(40_000) }, 'long');
    log.error({ err: Object.assign(new Error('busy'), { status: 503 }) }, 'send failed');
  },
  { timestamp: () => `,"time":"${at(second++)}"` },
);
const OUTPUT = ['> node bot.js', ...LOGGED, ...CRASH];

const stamp = (index) => at(index).replace('Z', '123456Z');
const each = (wrap) => OUTPUT.flatMap((line, index) => wrap(line, index));
const pieces = (line) => line.match(/[^]{1,16384}/g) ?? [''];
const inPieces = (wrap) =>
  each((line, index) => pieces(line).map((piece, i, all) => wrap(piece, i < all.length - 1, index)));
const docker = inPieces((log, isPart, i) => ({ log: isPart ? log : `${log}\n`, stream: 'stdout', time: stamp(i) }));
const events = each((message, i) => ({ timestamp: Date.parse(at(i)), message, ingestionTime: 1 }));
const google = each((line, i) => ({
  timestamp: at(i),
  ...(line[0] === '{' ? { jsonPayload: JSON.parse(line), severity: 'INFO' } : { textPayload: line }),
}));
const utf16 = Buffer.from(`\ufeff${OUTPUT.join('\r\n')}`, 'utf16le');

test.each([
  ['a plain file', OUTPUT],
  ["Docker's json-file", docker],
  ['a shipper that drops the newlines', each((log, i) => ({ log, stream: 'stdout', time: stamp(i) }))],
  [
    'docker logs -t',
    each((line, i) =>
      pieces(line)
        .map((piece) => `${stamp(i)} ${piece}`)
        .join(''),
    ),
  ],
  ['docker compose logs -t, in colour', each((line, i) => `\x1b[36mbot-1  | \x1b[0m${stamp(i)} ${line}`)],
  ['Kubernetes', inPieces((piece, isPart, i) => `${stamp(i)} stdout ${isPart ? 'P' : 'F'} ${piece}`)],
  ['kubectl logs --prefix', each((line) => `[pod/bot-7d/app] ${line}`)],
  [
    'journalctl -o json',
    inPieces((piece, isPart, i) => ({
      ...{ MESSAGE: i % 2 ? [...Buffer.from(piece)] : piece, PRIORITY: '6', SYSLOG_IDENTIFIER: 'bot' },
      ...{ __REALTIME_TIMESTAMP: `${Date.parse(at(i))}000`, _LINE_BREAK: isPart ? 'line-max' : undefined },
    })),
  ],
  ['journalctl', each((line) => `Mar 01 10:00:00 web1 node[41]: ${line}`)],
  ['pm2 logs', each((line, i) => `0|bot      | ${at(i).slice(0, 19)}: ${line}`)],
  ['pm2 as JSON', [...LOGGED, CRASH.join('\n')].map((message, i) => ({ message, timestamp: at(i), app_name: 'bot' }))],
  ['Heroku', each((line, i) => `${stamp(i).replace('Z', '+00:00')} app[worker.1]: ${line}`)],
  ['Heroku, which trims lines', each((line, i) => `${stamp(i)} app[web.1]: ${line.trim()}`)],
  ['CloudWatch events', events],
  ['aws logs get-log-events', JSON.stringify({ events, nextForwardToken: 'f/1' }, null, 4)],
  [
    'CloudWatch as CSV',
    ['timestamp,message', ...events.map((e) => `${e.timestamp},"${e.message.replaceAll('"', '""')}"`)],
  ],
  ['an indented export that was cut short', JSON.stringify({ events }, null, 4).slice(0, -8)],
  ['gcloud logging read, newest first', JSON.stringify(google.toReversed(), null, 2)],
  ['PowerShell', utf16],
  ['big-endian UTF-16', Buffer.from(utf16).swap16()],
  ['gzip', gzipSync(textOf(docker))],
  ['gzip without its end', gzipSync(textOf(OUTPUT)).subarray(0, -8)],
  ['a file that was truncated under its writer', `${'\0'.repeat(5000)}${textOf(OUTPUT.slice(1))}`],
])('The output of a bot that crashed reads the same from %s', async (_, log) => {
  const { entries, report, ending } = await imported(log);
  expect(entries).toMatchObject([
    { at: at(0), note: '안녕', ok: null },
    { at: at(1), note: 'long', ok: null },
    { at: at(2), code: 'HTTP_503', error: 'busy', note: 'send failed' },
    { tool: 'uncaughtException', code: 'ENOENT', stack: expect.stringContaining('save') },
  ]);
  expect([report.root.recovered, report.inFlight, ending?.how]).toEqual([false, [], 'uncaught']);
});

test("Docker's pieces are joined across a line of the other stream", async () => {
  const other = { log: '{"level":40,"msg":"between"}\n', stream: 'stderr', time: at(1) };
  const { entries } = await imported(docker.toSpliced(3, 0, other).slice(0, 6));
  expect(entries.map(({ note }) => note)).toEqual(['안녕', 'between', 'long']);
});

test('Skipped lines are counted by their reason, and a cut line costs only itself', async () => {
  const cut = LOGGED[0].slice(0, 30);
  const { said, entries } = await imported(['starting', LOGGED[0], { id: 1 }, cut + LOGGED[2], cut]);
  expect(entries).toHaveLength(2);
  expect(said.split('\n').slice(0, 3)).toEqual([
    'Skipped 3 lines: not a JSON object.',
    'Skipped 1 line: no "tool", and no level with a message.',
    'log0.jsonl line 1: left out: not a JSON object.',
  ]);
});

test('Thousands of skipped lines make few warnings', async () => {
  const { said } = await imported(Array(3000).fill([LOGGED[0], 'noise']).flat());
  expect(said).toMatch(/^Skipped 3000 lines[^]*line 42 and 2979 more/);
  expect(said.split('\n').length).toBeLessThan(25);
});

test('Rotated files, and a file that repeats the errors, are merged by time', async () => {
  const { entries, said } = await imported([LOGGED[2]], LOGGED.slice(1), gzipSync(LOGGED[0]));
  expect(entries.map(({ note }) => note)).toEqual(['안녕', 'long', 'send failed']);
  expect(said).toMatch(/^Skipped 1 line: a copy/);
});

const OUT_OF_MEMORY = 'FATAL ERROR: Reached heap limit Allocation failed - JavaScript heap out of memory';

test.each([
  [[OUT_OF_MEMORY, ' 1: 0xb8 node::Abort() [node]', 'bot-1 exited with code 134'], { how: 'out-of-memory' }],
  [['bot-1 exited with code 137'], { how: 'killed', signal: 'SIGKILL' }],
  [[`${at(5)} heroku[web.1]: Process exited with status 143`], { how: 'signal', signal: 'SIGTERM', at: at(5) }],
  [['Mar 01 10:00:00 web1 systemd[1]: bot.service: Main process exited, code=exited, status=3/X'], { code: 3 }],
  [['PM2 log: App [bot:0] exited with code [0] via signal [SIGSEGV]'], { how: 'signal', signal: 'SIGSEGV' }],
  [crashOf('throw "just text"'), { how: 'uncaught' }],
  [crashOf('require("./absent")'), { how: 'uncaught' }],
  [['Traceback (most recent call last):', '  File "bot.py", line 1, in <module>', 'KeyError: 1'], { how: 'uncaught' }],
])('A log that ends in %j has that ending', async (lines, ending) => {
  expect((await imported([LOGGED[0], ...lines])).ending).toMatchObject(ending);
});

test('A Python error keeps its class, without which its message may mean nothing', async () => {
  const traceback = ['Traceback (most recent call last):', '  File "bot.py", line 1, in <module>', "KeyError: 'id'"];
  expect((await imported(traceback)).failures).toMatchObject([{ error: "KeyError: 'id'" }]);
});

test('A crash after which the bot logs again is no ending, and neither is a stack that was only printed', async () => {
  const restarted = await imported([LOGGED[0], ...CRASH, LOGGED[0]]);
  expect([restarted.ending, restarted.failures.length]).toEqual([undefined, 1]);
  const printed = await imported([
    LOGGED[0],
    ...crashOf('console.error("oops:", new TypeError("bad")); console.trace()'),
  ]);
  expect([printed.ending, printed.failures]).toMatchObject([undefined, [{ tool: 'log', error: 'bad' }]]);
});

test('Between numbered calls other lines are left out, and a crash after them is kept', async () => {
  const call = (n) => ({ n, at: at(n), tool: 'move', ok: true });
  const { entries, said } = await imported([call(1), 'ERROR: noise', call(2), ...CRASH]);
  expect(entries.map(({ n, tool }) => `${n} ${tool}`)).toEqual(['1 move', '2 move', '3 uncaughtException']);
  expect(said).toContain('line 2: left out: not a JSON object');
});

test('Of a log that is larger than a snapshot holds, the end and the earlier errors are kept', async () => {
  const filler = Array(1200).fill({ level: 30, time: at(3), msg: 'page', body: 'ab '.repeat(10_000) });
  const { entries, said } = await imported([LOGGED[2], ...filler, LOGGED[0]]);
  expect([entries[0].code, entries.at(-1).note]).toEqual(['HTTP_503', '안녕']);
  expect(said).toContain(`Kept ${entries.length} entries`);
  expect(said).toContain(`left out ${1202 - entries.length} older`);
  expect(entries.length).toBeLessThan(1200);
});
