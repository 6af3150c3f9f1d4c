// Knows the requests that a server holds open until something happens.
import { isInspectable, peek } from './peek.js';

export type HeaderReader = (name: string) => unknown;

interface LongPoll {
  path?: RegExp;
  query?: RegExp;
  header?: [name: string, value: RegExp];
}

/** A request is a long poll if it has all that one row asks for. */
const LONG_POLLS: LongPoll[] = [
  // How long to hold it, as Matrix's /sync, Consul's blocking queries, CouchDB's _changes and etcd 2 are told.
  // Discord's `wait=true` on a webhook only asks for the message back.
  { query: /[?&](?:timeout|wait)=[1-9]/ },
  // Server-sent events, in the HTML standard. A client that also takes JSON, as MCP's does, expects an answer.
  { header: ['accept', /^text\/event-stream$/] },
  // Telegram's Bot API, getUpdates. Its `timeout` is often in the body.
  { path: /\/getUpdates$/i },
  // Amazon SQS, ReceiveMessage. Step Functions, GetActivityTask. SWF, PollForActivityTask and PollForDecisionTask.
  { header: ['x-amz-target', /\.(?:ReceiveMessage|GetActivityTask|PollFor\w+Task)$/] },
  // Matrix's client-server API, /sync.
  { path: /^\/_matrix\/client\/.+\/sync$/ },
  // Kubernetes' API, a watch or a followed log. Docker's Engine API follows a log in the same way.
  { query: /[?&](?:watch|follow)=(?:true|1)(?:&|$)/ },
  // Consul's and Nomad's blocking queries, which have a default `wait`.
  { path: /^\/v1\//, query: /[?&]index=[1-9]/ },
  // CouchDB's changes feed.
  { query: /[?&]feed=(?:longpoll|continuous|eventsource)(?:&|$)/ },
  // gRPC does not say which methods stream, and a server may send not even headers until it has a message.
  {
    path: /\/(?:Watch|Subscribe|Listen|Poll|Stream(?:ing)?)(?![a-z])\w*$/,
    header: ['content-type', /^application\/grpc/],
  },
  // Engine.IO, under Socket.IO.
  { query: /[?&]transport=polling(?:&|$)/ },
];

export function isLongPoll(url: string, pathname: string, readHeader: HeaderReader): boolean {
  return LONG_POLLS.some(
    ({ path, query, header }) =>
      (!path || path.test(pathname)) &&
      (!query || query.test(url)) &&
      (!header || header[1].test(String(readHeader(header[0])))),
  );
}

/** Reads headers in the forms that fetch and undici take. Names are asked for in lower case. */
export function headerIn(headers: unknown, name: string): unknown {
  if (typeof headers === 'string') return new RegExp(`^${name}: *(.*)`, 'im').exec(headers)?.[1];
  if (!isInspectable(headers)) return undefined;
  if (peek(headers, Symbol.toStringTag) === 'Headers') return (headers as Headers).get(name);
  const isName = (text: unknown): boolean => typeof text === 'string' && text.toLowerCase() === name;
  if (!Array.isArray(headers)) return peek(headers, Object.keys(headers).find(isName) ?? name);
  const list: unknown[] = headers.flat();
  const index = list.findIndex((text, at) => at % 2 === 0 && isName(text));
  return index < 0 ? undefined : list[index + 1];
}
