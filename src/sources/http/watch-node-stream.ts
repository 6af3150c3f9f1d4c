// Follows the reading of a body that is a Node stream, as from `node:http` and node-fetch. It adds no listener: one
// for 'data' would start the flow, and one for 'error' would keep alive a bot that should die of it.
import type { Readable } from 'node:stream';
import { quietly } from '../../errors.js';
import { type BodyListener, encodingOf, type Head } from './body.js';
import type { ClientRequest } from './client-call.js';
import type { Opening } from './opening.js';
import { intercept, interceptor } from '../../intercept.js';

export function isNodeStream(value: unknown): value is Readable {
  return typeof (value as Readable | undefined)?.readableFlowing !== 'undefined';
}

function hear(stream: Readable, listener: BodyListener, event: unknown, value: unknown): void {
  if (event === 'data') {
    listener.chunk(typeof value === 'string' ? Buffer.from(value, stream.readableEncoding!) : (value as Buffer));
    if (stream.readableFlowing) listener.waiting();
  } else if (event === 'pause') listener.paused?.();
  else if (event === 'end') listener.ended();
  else if (event === 'error') listener.failed(value);
  // A response emits its error only if the bot listens for it.
  else if (event === 'close' && stream.errored) listener.failed(stream.errored);
  else if (event === 'close') listener.cancelled();
}

const watchReading = interceptor<{ stream: Readable; listener: BodyListener }>({
  emit({ stream, listener }, proceed, [event, value]) {
    quietly(() => hear(stream, listener, event, value));
    return proceed();
  },
  read({ listener }, proceed, [size]) {
    const chunk: unknown = proceed();
    // `read(0)` is the stream filling its own buffer.
    if (chunk === null && size !== 0) quietly(() => listener.waiting());
    return chunk;
  },
});

export function watchNodeStream(stream: Readable, listener: BodyListener): void {
  watchReading(stream, { stream, listener });
}

const feedFromStream = interceptor<Opening>({
  push: (opening, proceed, [chunk]) => (quietly(() => opening.arrived(chunk)), proceed()),
});

/** For a stream that gives a body as it is on the wire. It is pushed what arrives, whether or not the bot reads. */
export function watchReply(stream: Readable, { body, httpCall }: ClientRequest, head: Head, opening?: Opening): void {
  if (body) watchNodeStream(stream, body);
  if (!opening) return;
  feedFromStream(stream, opening);
  if (encodingOf(head)) watchDecompression(stream, () => httpCall!.wake());
}

const watchedTransforms = new WeakSet<object>();

/** A client decompresses a body off the event loop, so the bot hears of its end only when the last transform has ended. */
function watchDecompression(stream: object, onEnd: () => void): void {
  intercept(stream, 'pipe', (proceed, [next]) => {
    const transform = next as { _transform?: unknown };
    if (typeof transform?._transform !== 'function' || watchedTransforms.has(transform)) return proceed();
    watchedTransforms.add(transform);
    intercept(transform, 'emit', (emit, [event]) => (event === 'end' && quietly(onEnd), emit()));
    watchDecompression(transform, onEnd);
    return proceed();
  });
}
