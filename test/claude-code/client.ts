// A stand-in for Claude Code: it runs the built hook with payloads of the shapes that the real one sends.
import { join } from 'node:path';
import { expect } from 'vitest';
import { pairCalls } from '../../src/chain/calls.js';
import { load } from '../../src/snapshot/load.js';
import { scratchFolder } from '../support/folders.js';
import { BIN, blackbox, start } from '../support/processes.js';

export const call = (id, tool = 'Bash', input = { command: `run ${id}` }) => ({
  tool_use_id: id,
  tool_name: tool,
  tool_input: input,
});
export const event = (name, ...fields) => Object.assign({ hook_event_name: name }, ...fields);
export const pre = (...fields) => event('PreToolUse', ...fields);
export const post = (...fields) => event('PostToolUse', { duration_ms: 12 }, ...fields);
export const failure = (mention, error, more) => event('PostToolUseFailure', mention, { error, duration_ms: 7 }, more);
export const request = ({ tool_use_id, ...mention }) => event('PermissionRequest', mention);
export const batch = (mention, tool_response) =>
  event('PostToolBatch', { agent_id: mention.agent_id, tool_calls: [{ ...mention, tool_response }] });

export function fakeSession({ root = scratchFolder(), id = 'session-1', cwd = '/home/bot/project', env: more } = {}) {
  const env = { BLACKBOX_DIR: root, ...more };
  const dir = join(root, id);
  const inputOf = (payload) => JSON.stringify({ session_id: id, cwd, ...payload });
  return {
    ...{ root, dir, env, inputOf },
    send(...payloads) {
      for (const payload of payloads) {
        const { status, stdout, stderr } = blackbox(['hook'], { env, input: inputOf(payload) });
        expect({ status, stdout, stderr }).toEqual({ status: 0, stdout: '', stderr: '' });
      }
    },
    sendSoon(payload) {
      const hook = start(process.execPath, [BIN, 'hook'], { env });
      hook.child.stdin.end(inputOf(payload));
      return hook.ended;
    },
    /** Sends from a process of its own, which lives until it is killed. */
    async sendFromClient(payloads, command = [process.execPath, BIN, 'hook']) {
      const source = `
        const [command, inputs] = JSON.parse(process.argv[1]);
        for (const input of inputs) child_process.execFileSync(command[0], command.slice(1), { input });
        console.log('sent');
        setInterval(() => {}, 1000);`;
      const client = start(process.execPath, ['-e', source, JSON.stringify([command, payloads.map(inputOf)])], { env });
      await client.printed('sent');
      return client;
    },
    trail: () => load(dir),
    outcomes: async () => outcomesOf(await load(dir)),
  };
}

/** Each call's id, with its code or else its state. */
export function outcomesOf(trail) {
  return pairCalls(trail).map(({ id, state, result }) => [id, result?.code ?? state]);
}
