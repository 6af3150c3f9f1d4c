// Sees each program that this process starts, and reads its command line.
import type { ChildProcess } from 'node:child_process';
import { intercept } from './intercept.js';

/** What Node has made of the arguments of any function of `node:child_process`. */
export interface Spawn {
  file: string;
  /** With the program's own name first. */
  args: string[];
  envPairs: string[];
  cwd?: string;
  uid?: number;
}

const SHELL = /^(?:(?:ba|da|z)?sh|cmd(?:\.exe)?)$/i;
const WORD = /(?:[^\s'"\\]|\\.|'[^']*'|"(?:[^"\\]|\\.)*")+/gs;
const QUOTED = /\\(.)|'([^']*)'|"((?:[^"\\]|\\.)*)"/gs;

export const baseName = (path: string): string =>
  path.slice(Math.max(path.lastIndexOf('/'), path.lastIndexOf('\\')) + 1);

export const isShell = (file: string): boolean => SHELL.test(baseName(file));

/** The text that a shell is asked to run, if `file` is one. */
export function shellText(file: string, args: unknown[]): string | undefined {
  return isShell(file) && /^[-/]l?c$/.test(String(args.at(-2))) ? String(args.at(-1)) : undefined;
}

/** The program that will run and its arguments, also behind a shell. It is the shell itself if that may run several. */
export function commandOf({ file, args }: Pick<Spawn, 'file' | 'args'>): string[] {
  const text = shellText(file, args)?.trim();
  if (text === undefined || /`|\$\(/.test(text) || /[;|(\n]|(?<![<>])&/.test(text.replace(QUOTED, ''))) {
    return [file, ...args.slice(1)];
  }
  const words = (text.match(WORD) ?? []).map((word) => word.replace(QUOTED, '$1$2$3'));
  const first = words.findIndex((word) => word !== 'exec' && !/^\w+=/.test(word));
  return first === -1 ? [file] : words.slice(first);
}

/** One of Node's native modules. A patch there also holds for functions that the bot has already imported. */
export function nativeBinding<Binding = object>(name: string): Binding {
  const host = process as unknown as { binding(name: string): Binding; noDeprecation?: boolean };
  if (host.noDeprecation) return host.binding(name);
  // Under --pending-deprecation the bot would hear a warning.
  host.noDeprecation = true;
  try {
    return host.binding(name);
  } finally {
    delete host.noDeprecation;
  }
}

/** `around` stands in the place of each start. `child` is absent for the synchronous functions. */
export function interceptSpawns(
  around: (spawn: Spawn, start: (spawn: Spawn) => unknown, child?: ChildProcess) => unknown,
): void {
  // Loaded only here, since a worker with a small heap has no room for it.
  const { ChildProcess } = process.getBuiltinModule('node:child_process');
  function spawn(proceed: () => unknown, args: unknown[], self: unknown): unknown {
    const start = (changed: Spawn): unknown => ((args[0] = changed), proceed());
    return around(args[0] as Spawn, start, self instanceof ChildProcess ? self : undefined);
  }
  intercept(ChildProcess.prototype, 'spawn', spawn);
  intercept(nativeBinding('spawn_sync'), 'spawn', spawn);
}

/** Whether a worker with this `workerData` only compiles for the bot, as esbuild's does under tsx. */
export function isCompilerData(workerData: unknown): boolean {
  return 'esbuildVersion' in Object(workerData);
}
