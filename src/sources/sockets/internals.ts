import type { ConnectOptions } from '../../connect-options.js';

/** `host:port`, or the path of a Unix socket. */
export function addressOf({ path, host, port }: ConnectOptions): string | undefined {
  const name = host || 'localhost';
  return path || (port ? `${name.includes(':') ? `[${name}]` : name}:${port}` : undefined);
}

/** The key of a field that Node keeps under a symbol of its own. */
export function symbolOf(object: object, name: string): symbol | undefined {
  return Object.getOwnPropertySymbols(object).find(({ description }) => description === name);
}

export function underSymbol<Value = object>(object: object, name: string): Value | undefined {
  const key = symbolOf(object, name);
  return key && (Reflect.get(object, key) as Value);
}
