// Stands in for the model: a Messages API on loopback that plays a script, and runs a command beside it.
// Usage: node api.js SCRIPT COMMAND...
// SCRIPT is JSON: each key is a prompt, and its value the replies to it, in order. A reply is a list of
// [tool, input] to call at once, or an HTTP status to fail with. After the last reply the model says "Done."
import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';

const [scriptPath, command, ...args] = process.argv.slice(2);
const script = JSON.parse(readFileSync(scriptPath, 'utf8'));
const freshId = (prefix) => `${prefix}_${randomUUID().replaceAll('-', '')}`;

function promptOf({ role, content }) {
  const texts = typeof content === 'string' ? [content] : content.map(({ text }) => text ?? '');
  return role === 'user' ? texts.map((text) => text.trim()).findLast((text) => Object.hasOwn(script, text)) : undefined;
}

/** The conversation itself says how far the script has come, so subagents and resumed sessions need no state. */
function replyTo({ messages = [], tools = [] }) {
  const asked = messages.findLastIndex(promptOf);
  if (asked === -1 || tools.length === 0) return undefined;
  return script[promptOf(messages[asked])][messages.slice(asked).filter(({ role }) => role === 'assistant').length];
}

function* eventsOf(calls, model) {
  const usage = { input_tokens: 1, output_tokens: 1 };
  yield [
    'message_start',
    { message: { id: freshId('msg'), type: 'message', role: 'assistant', model, content: [], usage } },
  ];
  for (const [index, [name, input]] of (calls ?? [[]]).entries()) {
    const content_block = name
      ? { type: 'tool_use', id: freshId('toolu'), name, input: {} }
      : { type: 'text', text: '' };
    const delta = name
      ? { type: 'input_json_delta', partial_json: JSON.stringify(input) }
      : { type: 'text_delta', text: 'Done.' };
    yield ['content_block_start', { index, content_block }];
    yield ['content_block_delta', { index, delta }];
    yield ['content_block_stop', { index }];
  }
  yield ['message_delta', { delta: { stop_reason: calls ? 'tool_use' : 'end_turn' }, usage }];
  yield ['message_stop', {}];
}

async function answer(request, response) {
  const body = await json(request).catch(() => ({}));
  const reply = body.stream ? replyTo(body) : 404;
  if (typeof reply === 'number') {
    const failure = { type: 'error', error: { type: 'api_error', message: 'scripted failure' } };
    return response
      .writeHead(reply, { 'content-type': 'application/json', 'x-should-retry': 'false' })
      .end(JSON.stringify(failure));
  }
  response.writeHead(200, { 'content-type': 'text/event-stream' });
  for (const [type, data] of eventsOf(reply, body.model))
    response.write(`event: ${type}\ndata: ${JSON.stringify({ type, ...data })}\n\n`);
  response.end();
}

const server = createServer(answer).listen(0, '127.0.0.1');
await once(server, 'listening');
const env = { ...process.env, ANTHROPIC_BASE_URL: `http://127.0.0.1:${server.address().port}` };
const [status] = await once(spawn(command, args, { env, stdio: 'inherit' }), 'exit');
process.exit(status ?? 1);
