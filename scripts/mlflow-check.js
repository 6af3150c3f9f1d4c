// Sends the trail of a killed bot to a real MLflow server on loopback, reads it back, and compares.
// Usage: npm run build && node scripts/mlflow-check.js [path of the mlflow program]
import assert from 'node:assert/strict';
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { OTLPTraceExporter } from '@opentelemetry/exporter-trace-otlp-proto';
import { BasicTracerProvider, BatchSpanProcessor } from '@opentelemetry/sdk-trace-base';
import { load } from 'black-box-recorder';
import { traceTrail } from 'black-box-recorder/otel';

const START_LIMIT_MS = 180_000;

function crashBot(dir) {
  const bot = `
    import { openRecorder } from '${import.meta.resolve('black-box-recorder')}';
    const recorder = await openRecorder({ dir: process.argv[1] });
    await recorder.call('get_state', {}, () => new Promise((resolve) => setTimeout(resolve, 30)));
    recorder.begin({ tool: 'move', args: { to: 'e4' } }).end({ code: 'RATE_LIMITED', retry_after_ms: 2000 });
    recorder.guard('pacing', 'AMBER');
    await recorder.call('resign', {}, () => process.kill(process.pid, 'SIGKILL'));`;
  spawnSync(process.execPath, ['--input-type=module', '-e', bot, dir], { stdio: 'inherit' });
  return load(dir);
}

async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}

async function waitUntilHealthy(origin, server) {
  for (const deadline = Date.now() + START_LIMIT_MS; Date.now() < deadline; await setTimeout(500)) {
    assert.equal(server.exitCode, null, 'MLflow ended before it answered');
    if ((await fetch(`${origin}/health`).catch(() => undefined))?.ok) return;
  }
  assert.fail(`MLflow did not answer within ${START_LIMIT_MS} ms`);
}

async function send(origin, trail) {
  const exporter = new OTLPTraceExporter({ url: `${origin}/v1/traces`, headers: { 'x-mlflow-experiment-id': '0' } });
  const provider = new BasicTracerProvider({ spanProcessors: [new BatchSpanProcessor(exporter)] });
  const root = traceTrail(provider.getTracer('black-box-recorder'), trail);
  await provider.shutdown();
  return root.spanContext().traceId;
}

async function readBack(origin, traceId) {
  const response = await fetch(`${origin}/api/3.0/mlflow/traces/get?trace_id=tr-${traceId}`);
  assert.ok(response.ok, `MLflow has no such trace: ${response.status}`);
  return (await response.json()).trace.spans;
}

function compare(spans, trail) {
  const root = spans.find((span) => !span.parent_span_id);
  const rows = spans.map((span) => ({
    name: span.name,
    at: new Date(Math.round(Number(span.start_time_unix_nano) / 1e6)).toISOString(),
    error: span.attributes.find(({ key }) => key === 'error.type')?.value.string_value,
    underRoot: span.parent_span_id === root.span_id,
  }));
  const at = (n) => trail.entries[n - 1].at;
  console.table(rows);
  assert.deepEqual(
    rows.toSorted((a, b) => a.name.localeCompare(b.name)),
    [
      { name: 'blackbox crash', at: at(1), error: undefined, underRoot: false },
      { name: 'execute_tool get_state', at: at(1), error: undefined, underRoot: true },
      { name: 'execute_tool move', at: at(3), error: 'RATE_LIMITED', underRoot: true },
      { name: 'execute_tool resign', at: at(6), error: 'IN_FLIGHT', underRoot: true },
      { name: 'guard pacing', at: at(5), error: undefined, underRoot: true },
    ],
  );
}

const folder = mkdtempSync(join(tmpdir(), 'blackbox-mlflow-'));
const port = await freePort();
const flags = `server --backend-store-uri sqlite:///mlflow.db --host 127.0.0.1 --port ${port} --workers 1`.split(' ');
const env = { ...process.env, MLFLOW_DISABLE_TELEMETRY: 'true', MLFLOW_SERVER_ENABLE_JOB_EXECUTION: 'false' };
// In a process group of its own, so that its workers end with it.
const server = spawn(process.argv[2] ? resolve(process.argv[2]) : 'mlflow', flags, {
  cwd: folder,
  env,
  detached: true,
  stdio: ['ignore', 'ignore', 'inherit'],
});
process.on('SIGINT', () => process.exit(130));
process.on('exit', () => {
  if (server.pid && server.exitCode === null) process.kill(-server.pid, 'SIGKILL');
  rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
});
server.unref();

const origin = `http://127.0.0.1:${port}`;
const trail = await crashBot(join(folder, 'box'));
await waitUntilHealthy(origin, server);
compare(await readBack(origin, await send(origin, trail)), trail);
console.log('MLflow gave back every span, with its parent, time and error.');
