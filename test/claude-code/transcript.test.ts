import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { importTranscript, isTranscript } from '../../src/claude-code/transcript/index.js';
import { load } from '../../src/snapshot/load.js';
import { scratchFolder } from '../support/folders.js';
import { outcomesOf } from './client.js';

const at = (seconds) => new Date(Date.UTC(2026, 0, 1, 0, 0, seconds)).toISOString();
const line = (type, seconds, content, more) => ({
  ...{ type, sessionId: 's1', timestamp: seconds === undefined ? undefined : at(seconds) },
  ...{ message: { role: type, content }, ...more },
});
const use = (id, seconds, more) =>
  line('assistant', seconds, [{ type: 'tool_use', id, name: 'Bash', input: { command: `run ${id}` } }], more);
const result = (id, seconds, more) =>
  line('user', seconds, [{ type: 'tool_result', tool_use_id: id, content: 'PRIVATE' }], more);
const failed = (id, seconds, content, more) =>
  line('user', seconds, [{ type: 'tool_result', tool_use_id: id, content, is_error: true }], more);
const textOf = (lines) => lines.map((each) => (typeof each === 'string' ? each : JSON.stringify(each))).join('\n');

function written(lines, others = {}) {
  const folder = scratchFolder();
  for (const [name, content] of Object.entries({ 's1.jsonl': lines, ...others })) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), textOf(content));
  }
  return join(folder, 's1.jsonl');
}

async function imported(lines, others) {
  const { path, warnings } = await importTranscript(written(lines, others), scratchFolder());
  const trail = await load(path);
  return { path, warnings, trail, outcomes: outcomesOf(trail) };
}

test('interleaved results keep their ids and latencies, and no output or message is kept', async () => {
  const { trail, path } = await imported([
    line('user', 0, 'PRIVATE'),
    ...[use('a', 1), use('b', 2), failed('b', 4, [{ type: 'text', text: 'Exit code 2\nno' }]), result('a', 8)],
  ]);
  expect(trail).toMatchObject({ session: 's1', chain: { ok: true }, imported: { format: 'claude-code' } });
  expect(trail.entries.slice(2)).toMatchObject([
    { id: 'b', of: 2, ms: 2000, code: 'EXIT_2', at: at(4), args: { command: 'run b' } },
    { id: 'a', of: 1, ms: 7000, ok: true },
  ]);
  expect(readFileSync(path, 'utf8')).not.toContain('PRIVATE');
});

test.each([
  ['in its own words', { toolDenialKind: 'permission-rule' }, 'DENIED'],
  ['This command requires approval', {}, 'DENIED'],
  ["The user doesn't want to proceed.", {}, 'DENIED'],
  [
    "The user doesn't want to proceed.",
    { toolDenialKind: 'user-rejected', toolCallEnded: 'stopped_during_run' },
    'INTERRUPTED',
  ],
  ['[Request interrupted by user for tool use]', {}, 'INTERRUPTED'],
  ['<tool_use_error>Error: No such tool available: X</tool_use_error>', {}, 'failed'],
])('the failure %j with %j is %s', async (text, more, outcome) => {
  expect((await imported([use('a', 1), failed('a', 2, text, more)])).outcomes).toEqual([['a', outcome]]);
});

test('a repeated call counts once, and one with no result stays open', async () => {
  const first = [use('a', 1), result('a', 2)];
  expect((await imported([...first, ...first, use('b', 3)])).outcomes).toEqual([
    ['a', 'ok'],
    ['b', 'open'],
  ]);
});

test('the call that a client died in is in flight until the resumed session calls another', async () => {
  const died = [use('a', 1), failed('a', 9, "[Tool call interrupted: the session ended before this call's result]")];
  expect((await imported(died)).outcomes).toEqual([['a', 'open']]);
  expect((await imported([...died, use('b', 10)])).outcomes[0]).toEqual(['a', 'unknown']);
});

test("subagents' calls are merged by time, from their folder, from beside the transcript and from inside it", async () => {
  const { trail } = await imported([use('parent', 1), use('inline', 4, { isSidechain: true }), result('parent', 9)], {
    's1/subagents/agent-new.jsonl': [use('new', 3, { isSidechain: true, agentId: 'new' })],
    'agent-old.jsonl': [use('old', 2)],
    'agent-stranger.jsonl': [use('stranger', 2, { sessionId: 's2' })],
  });
  expect(trail.entries.map(({ id, agent }) => [id, agent])).toEqual([
    ['parent', undefined],
    ['old', 'old'],
    ['new', 'new'],
    ['inline', 'sidechain'],
    ['parent', undefined],
  ]);
});

test('an API failure is a line', async () => {
  const said = [{ type: 'text', text: 'API Error: 429' }];
  const { trail } = await imported([line('assistant', 1, said, { isApiErrorMessage: true, error: 'rate_limit' })]);
  expect(trail.entries).toMatchObject([{ tool: 'API', code: 'rate_limit', error: 'API Error: 429' }]);
});

test('odd lines cost no call: unknown, cut, huge, untimed, or saved with a BOM and CRLF', async () => {
  const { trail, outcomes, warnings } = await imported([
    `\ufeff${JSON.stringify(use('a', 1))}\r`,
    '\r',
    { ...use('ghost', 2), type: 'progress' },
    '{"type":"assistant","message":{"content":[{"type":"tool_use","id":"cut"',
    result('a', undefined, { toolUseResult: 'é\u2028'.repeat(1_500_000) }),
    result('cut', 3),
  ]);
  expect(outcomes).toEqual([
    ['a', 'ok'],
    ['cut', 'ok'],
  ]);
  expect(trail.entries[1]).toMatchObject({ ms: null, at: at(2) });
  expect(warnings).toEqual([expect.stringMatching(/s1\.jsonl line 4: left out/)]);
});

test("a transcript is told from a bot's log by its first lines", async () => {
  expect(await isTranscript(written(['garbage', { type: 'novel' }, line('user', 0, 'hello')]))).toBe(true);
  expect(await isTranscript(written([{ type: 'call', sessionId: 's', tool: 'move' }]))).toBe(false);
  expect(await isTranscript(written([]))).toBe(false);
});
