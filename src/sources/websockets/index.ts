// Node's own WebSocket, undici's and `ws`. The handshake is an HTTP request, and so a call that ends when the socket
// is open. Its closing is a line of its own.
import type { Source, Tap } from '../../recorder/tap/types.js';
import type { Head } from '../http/body.js';
import { endpointOf } from '../../endpoint.js';
import { intercept } from '../../intercept.js';
import type { Fault } from '../../chain/entry.js';
import { quietly } from '../../errors.js';
import type { Outcome } from '../../outcome/outcome.js';
import { outcomeOfResponse } from '../../outcome/response.js';
import { listen } from '../../channels.js';
import type { ClientRequest } from '../http/client-call.js';
import { underSymbol } from '../../symbols.js';

interface Closing {
  code: number;
  reason: unknown;
  isByBot: boolean;
}

const NORMAL_CODES = [1000, 1005];
const CODES: Record<number, [meaning: string, fault?: Fault]> = {
  1001: ['the server is going away', 'network'],
  1002: ['protocol error', 'protocol'],
  1003: ['unsupported data', 'protocol'],
  1006: ['the connection was cut', 'network'],
  1007: ['invalid data', 'protocol'],
  1008: ['policy violation', 'permission'],
  1009: ['message too big', 'invalid'],
  1011: ['internal server error', 'overloaded'],
  1012: ['the server is restarting', 'overloaded'],
  1013: ['try again later', 'overloaded'],
  1014: ['bad gateway', 'overloaded'],
  3000: ['unauthorized', 'auth'],
  3003: ['forbidden', 'permission'],
  3008: ['timeout', 'timeout'],
};

/** How many of undici's sockets are open at each place. It also reports the closing of one that never opened. */
const openCounts = new Map<string, number>();
const closedByBot = new WeakSet<object>();
let isWatchingGlobal = false;
let isOn = false;

const isHandshake = (upgrade: unknown): boolean => String(upgrade).toLowerCase() === 'websocket';

export function isSkippedHandshake(upgrade: unknown): boolean {
  return !isOn && isHandshake(upgrade);
}

/** The method and URL under which a request is recorded. */
export function handshakeOf(method: string, url: string, upgrade: unknown): [method: string, url: string] {
  return isHandshake(upgrade) ? ['WS', url.replace(/^http/, 'ws')] : [method, url];
}

/** The server answered a handshake with an ordinary response. */
export function noteRefusal({ httpCall }: ClientRequest, head: Head): void {
  if (head.status < 200) return;
  const notUpgraded: Outcome = { code: `HTTP_${head.status}`, fault: 'protocol', error: 'the server did not upgrade' };
  httpCall?.call.end(head.status < 300 ? notUpgraded : outcomeOfResponse(head));
}

function recordClosing(tap: Tap, url: string, { code, reason, isByBot }: Closing): void {
  const [meaning, fault] = CODES[code] ?? [];
  const said = String(reason ?? '');
  const outcome: Outcome =
    isByBot || NORMAL_CODES.includes(code)
      ? { ok: true, note: `closed by the ${isByBot ? 'bot' : 'server'} with code ${code}${said && `: ${said}`}` }
      : { ok: false, code: `WS_${code}`, fault, error: said || meaning };
  tap.record({ tool: `WS ${endpointOf(url).name}`, role: 'connection', args: { url, closed: code }, ...outcome });
}

/** `ws` has no channel, but it has just marked the upgraded socket with its WebSocket. */
export function watchWsSocket(tap: Tap, { url }: ClientRequest, socket: object): void {
  const webSocket = underSymbol<{ readyState: number; _closeFrameReceived?: boolean }>(socket, 'websocket');
  if (!webSocket) return;
  // Its 'open' listeners have run, and may have closed it.
  let isByBot = webSocket.readyState > 1;
  let protocolError: unknown;
  for (const method of ['close', 'terminate'])
    intercept(webSocket, method, (proceed) => {
      // `ws` calls `close` itself to answer the server's.
      if (webSocket.readyState === 1 && !webSocket._closeFrameReceived) isByBot = true;
      return proceed();
    });
  intercept(webSocket, 'emit', (proceed, [event, value, reason]) => {
    if (event === 'error') protocolError = (value as Error | undefined)?.message;
    const closing = { code: value as number, reason: protocolError ?? reason, isByBot: isByBot && !protocolError };
    if (event === 'close') quietly(() => recordClosing(tap, url, closing));
    return proceed();
  });
}

function watchCloseOf(target: object): void {
  intercept(target, 'close', (proceed, _args, webSocket) => {
    if ((webSocket as { readyState?: number } | undefined)?.readyState === 1) closedByBot.add(webSocket as object);
    return proceed();
  });
}

export function noteUndiciUpgrade({ httpCall, endpoint }: ClientRequest): void {
  httpCall?.call.end({ ok: true });
  openCounts.set(endpoint.place, (openCounts.get(endpoint.place) ?? 0) + 1);
  // Node 22's channel does not say which socket has opened.
  const prototype: object | undefined = isWatchingGlobal ? undefined : Reflect.get(globalThis, 'WebSocket')?.prototype;
  isWatchingGlobal = true;
  if (prototype) watchCloseOf(prototype);
}

function install(tap: Tap): void {
  isOn = true;
  listen<{ websocket?: object }>('undici:websocket:open', ({ websocket }) => websocket && watchCloseOf(websocket));
  listen<Closing & { websocket: { url: string } }>('undici:websocket:close', ({ websocket, code, reason }) => {
    const { place } = endpointOf(websocket.url);
    const count = openCounts.get(place);
    if (!count) return;
    if (count > 1) openCounts.set(place, count - 1);
    else openCounts.delete(place);
    recordClosing(tap, websocket.url, { code, reason, isByBot: closedByBot.has(websocket) });
  });
}

export const webSockets: Source = { name: 'websocket', install };
