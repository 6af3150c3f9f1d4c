// Tells the sockets of HTTP and of WebSockets, whose failures are those of their requests.
import type { Socket } from 'node:net';
import { listen } from '../../channels.js';
import { nextTick } from '../../clock.js';
import type { ConnectOptions } from '../../connect-options.js';

const REQUEST_LINE = /^(?:GET|HEAD|POST|PUT|PATCH|DELETE|OPTIONS|CONNECT|PRI) \S+ HTTP\/\d/;
const MAX_REQUEST_LINE_BYTES = 8192;
/** The listener that `node:http2` puts on a session's socket. The key that it also sets differs between versions. */
const SESSION_LISTENER = 'socketOnClose';

let isUndiciConnecting = false;

export function listenToUndici(): void {
  listen('undici:client:beforeConnect', () => {
    isUndiciConnecting = true;
    nextTick(() => (isUndiciConnecting = false));
  });
}

export function isConnectOfHttp(options: ConnectOptions): boolean {
  const isUndici = isUndiciConnecting;
  isUndiciConnecting = false;
  return isUndici || '_agentKey' in options || /http\/1|h2/.test(String(options.ALPNProtocols));
}

/** For a client that connects by itself, as `ws`, `node:http2` and the agents for proxies do. */
export function isSocketOfHttp(socket: Socket): boolean {
  return '_httpMessage' in socket || socket.listeners('close').some(({ name }) => name === SESSION_LISTENER);
}

export function isHttpRequest(firstSent: Buffer): boolean {
  return REQUEST_LINE.test(firstSent.toString('latin1', 0, MAX_REQUEST_LINE_BYTES));
}
