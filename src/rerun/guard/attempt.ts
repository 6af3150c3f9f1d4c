// What a call is about to really use, and which entries of `allow` name that.
import { endpointOf } from '../../endpoint.js';
import { baseName, commandOf, type Spawn } from '../../spawns.js';

export interface Attempt {
  /** For the error, after "The bot tried to". It never quotes arguments or a query, which may hold secrets. */
  action: string;
  /** Any one of these allows it. The first is the one to suggest. */
  names: string[];
  /** An entry with any port allows it too. */
  isAnyPort?: boolean;
  /** An idle client also does this by itself. If it may not be the bot's, it is refused, and the rerun goes on. */
  isRoutine?: boolean;
}

const LOOPBACK = ['localhost', '127.0.0.1', '::1'];
const DEFAULT_PORTS: Record<string, number> = { 'http:': 80, 'ws:': 80, 'https:': 443, 'wss:': 443 };

/** `hosts` are names of one machine. */
export function namesOfHost(hosts: (string | null | undefined)[], port?: string | number): string[] {
  const plain = hosts.flatMap((host) => (host ? host.toLowerCase().replace(/^\[|\]$|^::ffff:(?=.*\.)/g, '') : []));
  const all = plain.some((host) => LOOPBACK.includes(host)) ? [...plain, ...LOOPBACK] : plain;
  const withPort = port === undefined ? [] : all.map((host) => `${host.includes(':') ? `[${host}]` : host}:${port}`);
  return [...withPort, ...all];
}

/** `undefined` for a URL that needs no network, such as a `data:` one. */
export function attemptOfRequest(method: string, url: string): Attempt | undefined {
  if (!URL.canParse(url)) return undefined;
  const { protocol, hostname, host, port } = new URL(url);
  if (!Object.hasOwn(DEFAULT_PORTS, protocol)) return undefined;
  const path = endpointOf(url).name.slice(host.length);
  return { action: `send ${method} ${host}${path}`, names: namesOfHost([hostname], port || DEFAULT_PORTS[protocol]) };
}

export function namesOfProgram(spawn: Pick<Spawn, 'file' | 'args'>): string[] {
  const [program] = commandOf(spawn);
  return [baseName(program!).replace(/\.exe$/i, ''), program!];
}

export function isAllowed({ names, isAnyPort }: Attempt, allow: readonly string[]): boolean {
  const entries = isAnyPort ? allow.map((entry) => entry.replace(/:\d+$/, '')) : allow;
  return entries.some((entry) => names.includes(entry) || names.includes(entry.toLowerCase()));
}

export function allowAdvice({ names }: Attempt): string {
  return `To let it really happen, pass { allow: [${JSON.stringify(names[0])}] }.`;
}
