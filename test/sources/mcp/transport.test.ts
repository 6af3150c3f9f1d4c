import { createMcpHandler } from '@modelcontextprotocol/server';
import { describe, expect, onTestFinished, test } from 'vitest';
import { recordServer, recordTransport } from '../../../src/sources/mcp/index.js';
import { eventually } from '../../support/processes.js';
import { OUTPUT } from '../bots/game.js';
import { callEach, gameServer, INFO, SDKS } from '../bots/mcp.js';
import { callsIn, refusingRecorder, rootAfterKill, scratchRecorder } from '../recorded.js';
import { FILE_TEXT, filesystemSession, RECORDED_CALLS } from './filesystem.js';

const MOVES = [['state', {}], ...['again', 'refuse', 'throw', 5].map((to) => ['move', { to }]), ['fly', {}]];

describe.each(['1', '2'])('SDK %s', (generation) => {
  const sdk = SDKS[generation];

  test('the filesystem server gives a recorded client the same results', async () => {
    const recorder = await scratchRecorder();
    const session = filesystemSession();
    const plain = await session(new sdk.Client(INFO), (server) => new sdk.StdioClientTransport(server));
    const recorded = (server) => recordTransport(recorder, new sdk.StdioClientTransport(server));
    expect(JSON.stringify(plain)).toContain(FILE_TEXT);
    expect(await session(new sdk.Client(INFO), recorded)).toEqual(plain);
    expect(callsIn(recorder.trail())).toMatchObject(RECORDED_CALLS);
  });

  describe.each(['client', 'server'])('on the %s', (side) => {
    async function connected(recorder, onMove) {
      const ends = sdk.InMemoryTransport.createLinkedPair();
      const index = side === 'client' ? 0 : 1;
      if (recorder) ends[index] = recordTransport(recorder, ends[index], { agent: 'white' });
      const client = new sdk.Client(INFO);
      await gameServer(sdk, onMove).connect(ends[1]);
      await client.connect(ends[0]);
      return client;
    }

    test('results and errors pass untouched, and failures are recorded with their own codes', async () => {
      const recorder = await scratchRecorder();
      expect(await callEach(await connected(recorder), MOVES)).toEqual(await callEach(await connected(), MOVES));
      expect(callsIn(recorder.trail())).toMatchObject([
        { tool: 'state', kind: 'read', ok: true, agent: 'white', id: 2 },
        { tool: 'move', kind: 'write', args: { to: 'again' }, ok: true, code: null, duplicate: true },
        { ok: false, code: 'ILLEGAL_MOVE', error: 'not there' },
        { ok: false, code: null, error: 'slow down' },
        { code: -32602 },
        { tool: 'fly', code: -32602 },
      ]);
      expect(JSON.stringify(recorder.trail())).not.toContain(OUTPUT);
    });

    test('a timeout, a cancellation and a closed connection end their calls', async () => {
      const recorder = await scratchRecorder();
      const client = await connected(recorder);
      const hang = (options) => client.callTool({ name: 'hang' }, ...sdk.optionsOf(options)).catch(() => {});
      const begun = (count) => eventually(() => callsIn(recorder.trail()).length === count);
      await hang({ timeout: 20 });
      const controller = new AbortController();
      const calls = [hang({ signal: controller.signal }), hang()];
      await begun(3);
      controller.abort();
      await calls[0];
      await client.close();
      const codes = callsIn(recorder.trail()).map(({ code }) => code);
      expect(codes).toEqual(['REQUEST_TIMEOUT', 'CANCELLED', 'CONNECTION_CLOSED']);
    });

    test('a strict recorder that refuses the start line fails the call, and the tool does not run', async () => {
      let runs = 0;
      const client = await connected(await refusingRecorder(), () => ({ runs: ++runs }));
      const code = side === 'client' ? 'BLACKBOX_DISK' : -32603;
      await expect(client.callTool({ name: 'move', arguments: { to: 'e4' } })).rejects.toMatchObject({ code });
      expect(runs).toBe(0);
    });

    test('a kill -9 inside a tool leaves it in flight', async () => {
      const root = await rootAfterKill(`
        const { recordTransport } = await import('black-box-recorder/mcp');
        const { gameServer, INFO, SDKS: { ${generation}: sdk } } = await import('./test/sources/bots/mcp.js');
        const [client, server] = sdk.InMemoryTransport.createLinkedPair();
        const ends = { client, server, ${side}: recordTransport(recorder, ${side}) };
        await gameServer(sdk).connect(ends.server);
        const player = new sdk.Client(INFO);
        await player.connect(ends.client);
        await player.callTool({ name: 'move', arguments: { to: 'die' } });`);
      expect(root).toMatchObject({ tool: 'move', code: 'IN_FLIGHT' });
    });
  });
});

test('a client that probes for the protocol version over stdio is recorded', async () => {
  const { Client, StdioClientTransport } = SDKS[2];
  const recorder = await scratchRecorder();
  const client = new Client(INFO, { versionNegotiation: { mode: 'auto' } });
  await filesystemSession()(client, (server) => recordTransport(recorder, new StdioClientTransport(server)));
  expect(callsIn(recorder.trail())).toMatchObject(RECORDED_CALLS);
});

test.each(['legacy', 'auto'])('both ends of a stateless HTTP connection in %s mode are recorded', async (mode) => {
  const { Client, StreamableHTTPClientTransport } = SDKS[2];
  const [ofClient, ofServer] = [await scratchRecorder(), await scratchRecorder()];
  const handler = createMcpHandler(() => recordServer(ofServer, gameServer(SDKS[2])));
  const fetch = (url, init) => handler.fetch(new Request(url, init));
  const client = new Client(INFO, { versionNegotiation: { mode } });
  onTestFinished(() => client.close());
  const transport = new StreamableHTTPClientTransport(new URL('http://127.0.0.1/mcp'), { fetch });
  await client.connect(recordTransport(ofClient, transport));
  await callEach(client, MOVES.slice(0, 3));
  const expected = [{ kind: 'read', ok: true }, { duplicate: true }, { code: 'ILLEGAL_MOVE' }];
  expect(callsIn(ofServer.trail())).toMatchObject(expected);
  await expect(client.callTool({ name: 'hang' }, { timeout: 50 })).rejects.toThrow('timed out');
  const code = mode === 'auto' ? 'CANCELLED' : 'REQUEST_TIMEOUT';
  expect(callsIn(ofClient.trail())).toMatchObject([...expected, { tool: 'hang', code }]);
});

describe('with a transport of its own', () => {
  const call = (id) => ({ jsonrpc: '2.0', id, method: 'tools/call', params: { name: 'move' } });

  class Wire {
    #sent = [];
    async send(message) {
      if (message.id === 'unsendable') throw Object.assign(new Error('broken'), { code: 'EPIPE' });
      this.#sent.push(message);
    }
    sent() {
      return this.#sent;
    }
  }

  async function wired(options) {
    const recorder = await scratchRecorder(options);
    const wire = new Wire();
    const transport = Object.assign(recordTransport(recorder, wire), { onmessage() {} });
    return { wire, transport, calls: () => callsIn(recorder.trail()) };
  }

  test('messages keep their order, and the class, private fields and handlers are as they were', async () => {
    const { transport, calls } = await wired();
    const messages = [call(0), { method: 'notifications/progress' }];
    const { send } = transport;
    transport.send = (message) => send(message);
    messages.forEach((message) => transport.send(message));
    expect(transport.sent()).toEqual(messages);
    expect(calls()).toHaveLength(1);
    const onclose = (transport.onclose = () => {});
    expect([transport instanceof Wire, transport.constructor, transport.onclose]).toEqual([true, Wire, onclose]);
  });

  test('a response is paired by its id and its direction', async () => {
    const { wire, transport, calls } = await wired();
    await transport.send(call(0));
    wire.onmessage({ id: 0, method: 'ping' });
    await transport.send({ id: 0, result: {} });
    expect(calls()).toMatchObject([{ state: 'open' }]);
    wire.onmessage({
      id: 0,
      error: { code: -32000, message: 'wait', data: { code: 'RATE_LIMITED', retry_after_ms: 5 } },
    });
    expect(calls()).toMatchObject([{ id: 0, code: 'RATE_LIMITED', retry_after_ms: 5, error: 'wait' }]);
  });

  test('a failed send ends its call, and a request for input is neither success nor failure', async () => {
    const { wire, transport, calls } = await wired();
    await expect(transport.send(call('unsendable'))).rejects.toThrow('broken');
    await transport.send(call(1));
    wire.onmessage({ id: 1, result: { resultType: 'input_required' } });
    expect(calls()).toMatchObject([{ code: 'EPIPE' }, { state: 'unknown', note: 'input required' }]);
  });

  test('past 4096 unanswered calls the oldest are let go, and are not taken for hangs', async () => {
    const { transport, calls } = await wired({ durability: 'memory', capacity: 10_000 });
    for (let id = 0; id < 4098; id++) await transport.send(call(id));
    const states = calls().map(({ state }) => state);
    expect(states).toEqual(['unknown', 'unknown', ...Array(4096).fill('open')]);
  });
});
