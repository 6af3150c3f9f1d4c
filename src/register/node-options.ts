// Puts the preload into a command's NODE_OPTIONS, or takes it out, so that the command's own options still hold.
import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { parseEnv } from 'node:util';
import { quietly } from '../errors.js';
import { baseName, commandOf, shellText } from '../spawns.js';

export interface Launch {
  file: string;
  /** With the program's own name first. */
  args: string[];
  cwd?: string;
  /** NODE_OPTIONS, without the preload. */
  options: string | undefined;
}

export const LOADING_FLAGS = ['-r', '--require', '--import'];

const TAKES_VALUE =
  /^(?:-[rCep]|--(?:require|import|(?:experimental-)?loader|conditions|env-file[\w-]*|allow-fs-\w+))$/;
const PERMISSION = /(?:^|\s)--(?:experimental-)?permission(?:\s|$)/;
// An assignment at the start of one of a script's commands, where no quote has opened.
const ASSIGNMENT = /^(?:[^'"\\]*?(?:&&|;))?\s*(?:export\s+)?(?:\w+=[^\s'"\\]*\s+)*NODE_OPTIONS=/;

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
    const isApart = joined === undefined && TAKES_VALUE.test(flag!) && index + 1 < args.length;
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

/** Under Node's permission model, a preload that may not be read ends the process. */
export function isSandboxed(launch: Launch): boolean {
  const [program, ...args] = commandOf(launch);
  const flags = isNode(program!) ? leadingFlags(args).map(({ flag }) => flag) : [shellText(program!, args)];
  return PERMISSION.test([launch.options, ...flags].join(' '));
}

/** The launch that also loads the file `preload`. */
export function withPreload(launch: Launch, preload: string): Launch {
  const flag = joinOptions(['--require', preload]);
  const [program, ...rest] = commandOf(launch);
  const own = launch.options ?? (isNode(program!) ? envFileOptions(rest, launch.cwd) : undefined);
  const text = shellText(launch.file, launch.args);
  // A script that sets NODE_OPTIONS would put its own in the place of ours.
  const script = text?.replace(ASSIGNMENT, (assignment) => `${assignment}'${flag.replaceAll("'", "'\\''")} '`);
  const args = script === undefined ? launch.args : launch.args.with(-1, script);
  return { ...launch, args, options: own ? `${own} ${flag}` : flag };
}
