// Logs through the logger that its argument names. Each error's other fields hold `planted`, which must not be stored.
import { Console } from 'node:console';
import { once } from 'node:events';
import fs from 'node:fs';
import { inspect, promisify } from 'node:util';
import { isMainThread, Worker } from 'node:worker_threads';

const planted = ['plum', 'orchard'].join(' ');
const say = (...words) => fs.writeSync(1, `${words.join(' ')}\n`);
const PINO = { base: null, timestamp: false };

function failure(message) {
  return Object.assign(new TypeError(message), { code: 'E_SYNC', detail: planted, config: { code: 'plum', planted } });
}

function useLogger(logger) {
  logger.info({ err: failure('only information'), planted }, 'started');
  logger.warn({ planted }, 'slow');
  logger.error({ err: failure('no customer'), planted }, 'sync failed');
  logger.child({ planted }).error('giving up');
}

async function useServer(server) {
  const origin = `http://127.0.0.1:${server.address().port}`;
  for (const path of ['/missing', '/invoices'])
    say(path, (await fetch(origin + path, { headers: { planted } })).status);
}

const LOGGERS = {
  async console() {
    console.log('stdout has', failure('only output'));
    console.warn('a warning');
    console.error('sync failed:', failure('no customer'), { planted });
    console.error('giving up after %d tries', 3, [planted]);
    console.group('indented');
    console.warn({ planted, error: failure('no address') });
    console.groupEnd();
    new Console(process.stderr).error({ planted, error: failure('no city') });
    process.stderr.write(`${inspect(failure('no street'), { colors: true })}\n`);
    fs.writeSync(2, 'no disk\n');
    console.assert(false, 'an assertion');
    process.emitWarning('an old way', 'DeprecationWarning');

    const trap = () => say('the bot was asked');
    console.error(new Proxy({}, { get: trap, ownKeys: trap }), Object.defineProperty({}, 'error', { get: trap }));
    console.error({ [inspect.custom]: () => (say('inspected'), 'custom') }, Symbol('s'), 1n, null);
    const { error } = console;
    console.error = (text) => say(text.split('\n', 2)[1].includes('Object.console') ? 'traced from here' : text);
    console.trace();
    console.error = error;
    console.trace('a trace');

    say(JSON.stringify(await promisify(fs.write)(1, 'promised\n')), Object.keys(console), error.name, fs.write.length);
    say(Object.hasOwn(process.stdout, 'write'), Object.hasOwn(process.stderr, 'write'), process.stderr.isTTY);
  },
  async pino() {
    const { default: pino } = await import('pino');
    const logger = pino(PINO);
    say(logger[pino.symbols.streamSym].constructor.name);
    useLogger(logger);
  },
  async 'pino, asynchronous'() {
    const { default: pino } = await import('pino');
    // At the exit, pino flushes only a logger that has not been collected.
    globalThis.logger = pino(PINO, pino.destination({ dest: 2, sync: false, minLength: 4096 }));
    useLogger(globalThis.logger);
  },
  async 'pino, to two streams'() {
    const { default: pino } = await import('pino');
    useLogger(pino(PINO, pino.multistream([process.stdout, process.stderr])));
  },
  async 'pino, through a transport'() {
    const { default: pino } = await import('pino');
    const transport = pino.transport({ target: 'pino/file' });
    useLogger(pino(PINO, transport));
    await once(transport, 'ready');
    transport.end();
    await once(transport, 'close');
  },
  async bunyan() {
    const { default: bunyan } = await import('bunyan');
    const stream = { write: (line) => process.stderr.write(line.replace(/"(time|pid)":[^,]+/g, '"$1":1')) };
    useLogger(bunyan.createLogger({ name: 'bot', serializers: bunyan.stdSerializers, stream }));
  },
  async winston() {
    const { default: winston } = await import('winston');
    const logger = winston.createLogger({ transports: [new winston.transports.Console()] });
    logger.info('started', failure('only information'));
    logger.error('sync failed:', failure('no customer'));
    logger.error('giving up', { planted });
  },
  async Express() {
    const { default: express } = await import('express');
    const app = express().set('env', 'production');
    const server = app.get('/invoices', () => Promise.reject(failure('no customer'))).listen(0, '127.0.0.1');
    await once(server, 'listening');
    await useServer(server);
    server.close();
  },
  async Fastify() {
    const { default: fastify } = await import('fastify');
    const app = fastify({
      logger: {
        ...PINO,
        level: 'error',
        stream: process.stdout,
        serializers: { req: ({ headers }) => headers.planted },
      },
    });
    await app.get('/invoices', () => Promise.reject(failure('no customer'))).listen({ host: '127.0.0.1', port: 0 });
    await useServer(app.server);
    await app.close();
  },
  async worker() {
    if (isMainThread) return once(new Worker(process.argv[1], { argv: ['worker'] }), 'exit');
    process.stderr.write(`${failure('no customer').stack}\n`);
  },
};

// Frames in a JSON line would differ between runs, since they name whoever called.
Error.stackTraceLimit = 2;
void LOGGERS[process.argv[2]]();
