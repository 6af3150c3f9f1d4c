import { spawnSync } from 'node:child_process';
import { describe, expect, test } from 'vitest';
import { at, imported } from './support.js';

function stderrOf(source, ...flags) {
  const command = ['-c', 'ulimit -c 0; exec "$@"', 'sh', process.execPath, ...flags, '-e', source];
  return spawnSync('sh', command, { encoding: 'utf8' }).stderr.split('\n');
}

const STARTED = JSON.stringify({ level: 30, time: Date.parse(at(0)), pid: 1, msg: 'started' });
const journal = (PRIORITY) => (MESSAGE) => ({ MESSAGE, PRIORITY, __REALTIME_TIMESTAMP: `${Date.parse(at(1))}000` });
const PLATFORMS = [
  (line) => line,
  (line) => `${at(1)} ${line}`,
  (line) => `bot-1  | ${at(1)} ${line}`,
  (line) => ({ log: `${line}\n`, stream: 'stderr', time: at(1) }),
  (line) => `0|bot      | ${at(1).slice(0, 19)}: ${line}`,
  (line) => `Mar 01 10:00:01 web1 node[41]: ${line}`,
  (line) => `${at(1)} app[web.1]: ${line.trim()}`,
  journal('6'),
  journal('3'),
];
const fromV8 = (...lines) => ['', '#', ...lines.map((line) => `# ${line}`), '#', ''];
const FRAMES = ['----- Native stack trace -----', '', ' 1: 0xb8d0a3 node::Abort() [node]'];
const INVALID_SIZE = fromV8('Fatal error in , line 0', 'Fatal JavaScript invalid size error 169220804');

describe.each([
  ['an array of an invalid size', () => stderrOf('"ab".repeat(1e8).split("")'), /^Fatal JavaScript invalid size/],
  ["V8's check", () => stderrOf('%OptimizeFunctionOnNextCall(1)', '--allow-natives-syntax'), /^Check failed: /],
  ["Node's assertion", () => stderrOf('new (process.binding("tcp_wrap").TCP)("x")'), /^Assertion failed: /],
  ['an abort', () => stderrOf('process.abort()'), /printed no reason/],
  ['a full heap', () => stderrOf('for (a = []; ; ) a.push({})', '--max-old-space-size=12'), /heap/, true],
  [
    'a full heap with a diagnostic report',
    () => ['FATAL ERROR: JavaScript heap out of memory', 'Writing Node.js report to file: a.json', ...FRAMES],
    /heap/,
    true,
  ],
  ['an abort at a throw', () => stderrOf('throw TypeError("no id")', '--abort-on-uncaught-exception'), /no id$/],
  ['no memory for V8', () => fromV8('Fatal process out of memory: Zone'), /Zone/, true],
  ['no memory for an older V8', () => fromV8('Fatal process OOM in Failed to reserve virtual memory'), /OOM/, true],
  ['a heap that V8 reports', () => fromV8('Fatal JavaScript out of memory: Reached heap limit'), /limit/, true],
  ['unreachable code', () => fromV8('Fatal error in , line 0', 'unreachable code'), /^unreachable code$/],
  ["a misuse of V8's API", () => ['FATAL ERROR: v8::ToLocalChecked Empty MaybeLocal'], /MaybeLocal/],
  ["an addon's fatal error", () => ['FATAL ERROR: decode bad frame', ...FRAMES], /bad frame/],
  ["libuv's assertion", () => ["node: src/unix/core.c:9: uv__close: Assertion `fd > 2' failed."], /uv__close/],
])('%s', (_, print, message, isMemory = false) => {
  test('is one failure and the end of the process, on every platform', async () => {
    const lines = print();
    for (const wrap of PLATFORMS) {
      const { failures, ending, report } = await imported([STARTED, ...lines].map(wrap));
      const code = isMemory ? 'OUT_OF_MEMORY' : 'FATAL_ERROR';
      expect(failures, String(wrap)).toMatchObject([{ code, error: expect.stringMatching(message) }]);
      expect(ending.how).toBe(isMemory ? 'out-of-memory' : 'uncaught');
      expect(report).toMatchObject({ verdict: { ok: false }, root: { code } });
    }
  });
});

test("The report names the bot's line that Node aborted in", async () => {
  const { report } = await imported([...FRAMES, '----- JavaScript stack trace -----', '1: quit (/app/bot.js:7:3)']);
  expect(report.fix).toContain('bot.js:7');
});

test('Each crash of a loop counts, and the exit status that follows does not replace it', async () => {
  const crash = [...INVALID_SIZE, ...FRAMES];
  const { failures, ending } = await imported([STARTED, ...crash, ...crash, 'bot-1 exited with code 133']);
  expect(failures).toHaveLength(2);
  expect(ending.how).toBe('uncaught');
});

test.each([
  ["the bot's own words", ['FATAL ERROR: Store::Open failed', 'FATAL ERROR: the cache is out of memory']],
  ['a heading', ['#', '# Fatal error in production', '# Fatal process errors', '# Check failed: lint']],
  ["a logger's quotation", ["ERROR job failed: ffmpeg: a.c:12: main: Assertion `x' failed."]],
  [
    "a child's crash in an error",
    ['Error: Command failed: node job.js', ...INVALID_SIZE, '    at run (/app/a.js:1:2)'],
  ],
  ['a crash that a restart followed', [...INVALID_SIZE, STARTED]],
])('The process has not ended with %s', async (_, lines) => {
  expect((await imported([STARTED, ...lines])).ending).toBeUndefined();
});

test("The errors after a bot's own FATAL ERROR are kept", async () => {
  const { failures } = await imported(['FATAL ERROR: no database', 'FATAL ERROR: no queue', '[12:30] ERROR no cache']);
  expect(failures).toHaveLength(3);
});

test("a lone # in an error's message opens no fatal report", async () => {
  const { entries } = await imported([
    STARTED,
    ...stderrOf(String.raw`throw new Error('git failed:\n# On main\n#\nnothing to commit')`),
  ]);
  expect(entries.filter(({ ok }) => ok === false)).toMatchObject([{ error: expect.stringMatching(/^git failed:/) }]);
});
