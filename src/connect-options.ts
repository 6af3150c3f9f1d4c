export interface ConnectOptions {
  path?: string;
  host?: string;
  port?: number;
  onread?: unknown;
  ALPNProtocols?: unknown;
}

/** The arguments of a socket's `connect`, whichever of its forms they have. */
export function connectOptionsOf(args: unknown[]): ConnectOptions {
  // `net.connect` passes its arguments on as one list.
  const [first, second] = args.flat();
  if (typeof first === 'object') return first ?? {};
  if (typeof first === 'string' && Number.isNaN(Number(first))) return { path: first };
  return { port: first as number, host: typeof second === 'string' ? second : undefined };
}

/** `host:port`, or the path of a Unix socket. */
export function addressOf({ path, host, port }: ConnectOptions): string | undefined {
  const name = host || 'localhost';
  return path || (port ? `${name.includes(':') ? `[${name}]` : name}:${port}` : undefined);
}
