// Puts the preload into a command's NODE_OPTIONS, or takes it out, so that the command's own options still hold.
import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { parseEnv } from 'node:util';
import { quietly } from '../../errors.js';
import { baseName, commandOf, shellText } from '../../spawns.js';

export interface Launch {
  file: string;
  /** With the program's own name first. */
  args: string[];
  cwd?: string;
  /** NODE_OPTIONS, without the preload. */
  options: string | undefined;
}

export const LOADING_FLAGS = ['-r', '--require', '--import'];

/** Those whose value may be a script too. */
const TAKES_SCRIPT = /^(?:-[rep]|--(?:require|import|(?:experimental-)?loader|allow-fs-\w+))$/;
const SCRIPT = /\.[cm]?[jt]sx?$/;
const PERMISSION = /(?:^|[\s'"=])--(?:experimental-)?permission(?![\w-])/;
const QUOTED = /\\.|'[^']*'|"(?:[^"\\]|\\.)*"/.source;
// An assignment at the start of one of a script's commands. Quoted text is matched only to pass over it.
const ASSIGNMENT = new RegExp(
  `((?:^|&&|\\|\\||;)\\s*(?:export\\s+)?(?:\\w+=(?:[^\\s'"\\\\;&|]|${QUOTED})*\\s+)*?NODE_OPTIONS=)|${QUOTED}`,
  'gs',
);

export const isNode = (file: string): boolean =>
  file === process.execPath || /^node(?:js)?(?:\.exe)?$/i.test(baseName(file));

/** As Node reads NODE_OPTIONS: only double quotes count, and a backslash only within them. */
export function splitOptions(options = ''): string[] {
  const words = options.match(/(?:[^ "]|"(?:[^"\\]|\\.)*")+/gs) ?? [];
  return words.map((word) => word.replace(/"((?:[^"\\]|\\.)*)"/gs, (_, text: string) => text.replace(/\\(.)/gs, '$1')));
}

export function joinOptions(words: string[]): string {
  return words.map((word) => (/[ "]/.test(word) ? `"${word.replace(/["\\]/g, '\\$&')}"` : word)).join(' ');
}

/** Those of Node's arguments that come before the script, each as `--flag` or `--flag=value`. */
export function leadingFlags(args: string[]): { flag: string; value?: string; words: string[] }[] {
  const flags = [];
  for (let index = 0, word; (word = args[index])?.startsWith('-') && word !== '--'; index++) {
    const [, flag, joined] = /^([^=]*)(?:=(.*))?$/s.exec(word!)!;
    const next = args[index + 1] ?? '-';
    // Node does not tell which flags take a value, so the next word counts as one unless it looks like a script.
    const isApart = joined === undefined && !next.startsWith('-') && (TAKES_SCRIPT.test(flag!) || !SCRIPT.test(next));
    const words = isApart ? [word!, args[++index]!] : [word!];
    flags.push({ flag: flag!, value: joined ?? words[1], words });
  }
  return flags;
}

/** Node takes NODE_OPTIONS from an `--env-file` only if the environment has none, and the preload gives it one. */
export function envFileOptions(nodeArgs: string[], cwd = ''): string | undefined {
  let options: string | undefined;
  for (const { flag, value } of leadingFlags(nodeArgs)) {
    if (!flag.startsWith('--env-file')) continue;
    quietly(() => {
      const { NODE_OPTIONS } = parseEnv(readFileSync(resolve(cwd, value!), 'utf8')) as NodeJS.ProcessEnv;
      options = NODE_OPTIONS ?? options;
    });
  }
  return options;
}

/** The NODE_OPTIONS that the command would have without the preload. */
function ownOptions(launch: Launch): string | undefined {
  const [program, ...args] = commandOf(launch);
  return launch.options ?? (isNode(program!) ? envFileOptions(args, launch.cwd) : undefined);
}

/** Under Node's permission model, a preload that may not be read ends the process. */
export function isSandboxed(launch: Launch): boolean {
  const { file, args } = launch;
  const flags = isNode(file) ? leadingFlags(args.slice(1)).map(({ flag }) => flag) : [shellText(file, args)];
  return PERMISSION.test([ownOptions(launch), ...flags].join(' '));
}

/** The launch that also loads the file `preload`. */
export function withPreload(launch: Launch, preload: string): Launch {
  const [flag, own] = [joinOptions(['--require', preload]), ownOptions(launch)];
  // A script that sets NODE_OPTIONS would put its own in the place of ours.
  const quoted = `'${flag.replaceAll("'", "'\\''")} '`;
  const text = process.platform === 'win32' ? undefined : shellText(launch.file, launch.args);
  const script = text?.replace(ASSIGNMENT, (match, assignment) => (assignment ? match + quoted : match));
  const args = script === undefined ? launch.args : launch.args.with(-1, script);
  return { ...launch, args, options: own ? `${own} ${flag}` : flag };
}
