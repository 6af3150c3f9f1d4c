// The three ways in which a benchmark runs a bot: bare, under `register`, and under OpenTelemetry's automatic instrumentation.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { createRequire } from 'node:module';

const { resolve } = createRequire(import.meta.url);

export const FLAGS = {
  bare: [],
  ours: ['--require', resolve('../dist/register.cjs')],
  peer: ['--require', resolve('@opentelemetry/auto-instrumentations-node/register')],
};

export const forEachSide = (make) =>
  Object.fromEntries(Object.entries(FLAGS).map(([side, flags]) => [side, make(flags)]));

/** Answers the bots' requests, and gives each batch of exported spans to `onSpans`. `env` is for the bots. */
export async function startBackend(onSpans) {
  const server = createServer((request, response) => {
    const chunks = [];
    request.on('data', (chunk) => chunks.push(chunk));
    request.on('end', () => {
      if (request.url === '/v1/traces') onSpans(Buffer.concat(chunks));
      response.end(request.url === '/v1/traces' ? '' : '{"price":12.5}');
    });
  });
  // Closing an idle connection could race with a bot's next turn.
  server.keepAliveTimeout = 0;
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const origin = `http://127.0.0.1:${server.address().port}`;
  const env = {
    PATH: process.env.PATH,
    OTEL_EXPORTER_OTLP_ENDPOINT: origin,
    OTEL_METRICS_EXPORTER: 'none',
    OTEL_LOGS_EXPORTER: 'none',
    // By default it also asks the metadata services of several clouds.
    OTEL_NODE_RESOURCE_DETECTORS: 'env,host,os,process',
  };
  return { server, origin, env };
}

/** `figures` are the bare cost, what `register` adds, and what OpenTelemetry adds. */
export function row(name, figures, show, goal) {
  const ratio = figures[1] / figures[2];
  return [name, ...figures.map(show), ratio.toFixed(2), `${goal.toFixed(2)}: ${ratio <= goal ? 'met' : 'MISSED'}`];
}
