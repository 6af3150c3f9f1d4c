import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { call, fakeSession, pre } from '../claude-code/client.js';
import { command, freshFolder } from '../cli/concurrent.js';
import { runProject } from '../sources/register/bots.js';

const EMAIL = 'ada@example.com';
const env = { BLACKBOX_PERSONAL: '1' };
const args = { text: `greet ${EMAIL}` };
const BOT = `require('node:child_process').spawnSync('echo', ['greet', '${EMAIL}']);`;
const ECHO_SERVER = `process.stdin.once('data', () => console.log('{"jsonrpc":"2.0","id":1,"result":{"content":[]}}'));`;

/** Each records one call that holds the address, and gives the folder. */
const WAYS = {
  async register(context) {
    return (await runProject(context, { 'bot.cjs': BOT }, { command: [process.execPath, 'bot.cjs'], env })).dir;
  },
  async record() {
    const [dir, bot] = [freshFolder(), join(freshFolder(), 'bot.cjs')];
    writeFileSync(bot, BOT);
    await command(['record', '--dir', dir, '--', process.execPath, bot], { env });
    return dir;
  },
  async 'the MCP proxy'() {
    const dir = freshFolder();
    const request = { jsonrpc: '2.0', id: 1, method: 'tools/call', params: { name: 'send', arguments: args } };
    await command(['mcp', '--dir', dir, '--', process.execPath, '-e', ECHO_SERVER], {
      env,
      input: `${JSON.stringify(request)}\n`,
    });
    return dir;
  },
  async 'the hook'() {
    const session = fakeSession({ env });
    await session.send(pre(call('a', 'Send', args)));
    return session.root;
  },
  async import() {
    const [dir, log] = [freshFolder(), join(freshFolder(), 'bot.jsonl')];
    writeFileSync(log, `${JSON.stringify({ at: '2026-12-25T10:00:00Z', tool: 'send', args, ok: true })}\n`);
    await command(['import', log, '--dir', dir], { env });
    return dir;
  },
};

test.concurrent.for(Object.keys(WAYS))('BLACKBOX_PERSONAL reaches %s', async (way, context) => {
  const files = readdirSync(await WAYS[way](context), { recursive: true, withFileTypes: true }).filter((each) =>
    each.isFile(),
  );
  const stored = files.map(({ parentPath, name }) => readFileSync(join(parentPath, name), 'utf8')).join('\n');
  expect(stored).toMatch(/greet\W{1,3}•••/);
  expect(stored).not.toContain(EMAIL);
});
