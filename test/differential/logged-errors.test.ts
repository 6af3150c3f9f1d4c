import { expect } from 'vitest';
import { sameWithRecorder } from './harness.js';

const has = (text) => expect.stringContaining(text);
const same = (logger, bare, tools = ['loggedError']) =>
  sameWithRecorder(`${logger} logs the same`, 'loggers.js', {
    routes: ['register'],
    args: [logger],
    bare: { ...bare, status: 0 },
    tools,
  });

same('console', { stdout: expect.stringMatching(/traced from here\n[^]*"bytesWritten":9/), stderr: has('a trace') });
same('pino', { stdout: expect.stringMatching(/^SonicBoom\n[^]*giving up/) });
same('pino, asynchronous', { stderr: has('giving up') });
same('pino, through a transport', { stdout: has('giving up') });
same('bunyan', { stderr: has('giving up') });
same('winston', { stdout: has('giving up') });
same('Express', { stdout: has('/invoices 500'), stderr: has('no customer') });
same('Fastify', { stdout: has('no customer') });
same('worker', { stderr: has('no customer') }, []);
