import { SpanKind, SpanStatusCode, trace } from '@opentelemetry/api';
import { BasicTracerProvider, InMemorySpanExporter, SimpleSpanProcessor } from '@opentelemetry/sdk-trace-base';
import { expect, test } from 'vitest';
import { traceTrail } from '../../src/sources/otel.js';
import { scratchRecorder } from './recorded.js';
import { START_MS, trailOf } from '../support/trails.js';

const EVENTS = [
  { at: 0, tool: 'move', kind: 'write', phase: 'start', id: 0, agent: 'white', args: { to: 'e4' } },
  { at: 45, tool: 'move', of: 1, ms: 41.5, code: 'RATE_LIMITED', error: 'slow down', retry_after_ms: 2000 },
  { at: 100, tool: 'pacing', kind: 'guard', note: 'AMBER' },
  { at: 300, tool: 'state', ok: true, ms: 50 },
  { at: 400, tool: 'resign', phase: 'start' },
];
const CRASH = { reason: 'crash', at: new Date(START_MS + 900).toISOString() };

const msOf = ([seconds, nanos]) => seconds * 1000 - START_MS + nanos / 1e6;

function spansOf(trail, options) {
  const exporter = new InMemorySpanExporter();
  const provider = new BasicTracerProvider({ spanProcessors: [new SimpleSpanProcessor(exporter)] });
  const root = traceTrail(provider.getTracer('test'), trail, options);
  return { root, spans: exporter.getFinishedSpans() };
}

test('calls and guards become spans under one root, at their original times', () => {
  const { root, spans } = spansOf(trailOf(EVENTS, CRASH));
  expect(spans.map((span) => [span.name, msOf(span.startTime), msOf(span.endTime), span.status.code])).toEqual([
    ['execute_tool move', 0, 41.5, SpanStatusCode.ERROR],
    ['execute_tool state', 250, 300, SpanStatusCode.UNSET],
    ['execute_tool resign', 400, 900, SpanStatusCode.ERROR],
    ['guard pacing', 100, 100, SpanStatusCode.UNSET],
    ['blackbox crash', 0, 900, SpanStatusCode.ERROR],
  ]);
  const parents = spans.map(({ parentSpanContext }) => parentSpanContext);
  expect(parents).toEqual([...Array(4).fill(root.spanContext()), undefined]);
});

test('a span has the attributes of the GenAI conventions, and arguments only if asked', () => {
  const [move, , resign] = spansOf(trailOf(EVENTS, CRASH)).spans;
  expect([move.kind, move.status.message]).toEqual([SpanKind.INTERNAL, 'slow down']);
  expect(move.attributes).toEqual({
    'gen_ai.operation.name': 'execute_tool',
    'gen_ai.tool.name': 'move',
    'gen_ai.tool.call.id': '0',
    'gen_ai.agent.name': 'white',
    'error.type': 'RATE_LIMITED',
    'blackbox.n': 1,
    'blackbox.kind': 'write',
    'blackbox.state': 'failed',
    'blackbox.retry_after_ms': 2000,
  });
  expect(resign.attributes['error.type']).toBe('IN_FLIGHT');
  expect(spansOf(trailOf(EVENTS), { args: true }).spans[0].attributes['gen_ai.tool.call.arguments']).toBe(
    '{"to":"e4"}',
  );
});

test("a live writer's open call is no error", () => {
  const resign = spansOf(trailOf(EVENTS, { writer: 'live' })).spans[2];
  expect([resign.attributes['blackbox.state'], resign.status.code]).toEqual(['open', SpanStatusCode.UNSET]);
});

test('a clock that stepped back gives no negative duration', () => {
  const [span] = spansOf(
    trailOf([
      { at: 500, phase: 'start' },
      { at: 100, of: 1, ok: true },
    ]),
  ).spans;
  expect(span.duration).toEqual([0, 0]);
});

test('an empty trail is a root alone, and a tracer that records nothing is accepted', () => {
  expect(spansOf(trailOf([])).spans).toHaveLength(1);
  expect(traceTrail(trace.getTracer('none'), trailOf(EVENTS)).isRecording()).toBe(false);
});

test('a model call is a client span with its tokens', () => {
  const model = { name: 'm-1', inputTokens: 100, outputTokens: 20, finish: 'stop', requestId: 'r1' };
  const trail = trailOf([
    { tool: 'ask', phase: 'start' },
    { tool: 'ask', of: 1, ok: true },
  ]);
  [trail.entries[0].model, trail.entries[1].model] = [{ name: 'm' }, model];
  const [span] = spansOf(trail).spans;
  expect([span.name, span.kind]).toEqual(['chat m', SpanKind.CLIENT]);
  expect(span.attributes).toMatchObject({
    'gen_ai.operation.name': 'chat',
    'gen_ai.request.model': 'm',
    'gen_ai.response.model': 'm-1',
    'gen_ai.response.finish_reasons': ['stop'],
    'gen_ai.usage.input_tokens': 100,
    'gen_ai.usage.output_tokens': 20,
  });
});

test('runs and the calls inside calls keep their nesting, and two turns of one id are two spans', async () => {
  const recorder = await scratchRecorder({ durability: 'process' });
  const step = recorder.wrap('step', () => 1);
  const job = recorder.wrap('job', async () => (await step(), recorder.run('inner', step)));
  await recorder.run('chat', job);
  await recorder.run('chat', () => Promise.reject(new Error('lost'))).catch(() => {});
  const { spans } = spansOf(recorder.trail());
  const parentOf = (span) => spans.find((each) => each.spanContext().spanId === span.parentSpanContext?.spanId);
  const pathOf = (span) =>
    parentOf(span) ? `${pathOf(parentOf(span))}/${span.name.replace('execute_tool ', '')}` : '';
  expect(spans.map(pathOf)).toEqual([
    ...['/run chat/job', '/run chat/job/step', '/run chat/job/run inner/step', '/run chat/guard run'],
    ...['/run chat', '/run chat/job/run inner', '/run chat', ''],
  ]);
  expect(spans.filter(({ name }) => name === 'run chat').map(({ status }) => status.message)).toEqual([
    undefined,
    'lost',
  ]);
});
