// Reads the bot's source, and its packages' versions, from this machine. A trail may name any path.
import fs from 'node:fs';
import os from 'node:os';
import { isAbsolute } from 'node:path';
import { framesOf, packageOf, SITE } from '../chain/frames.js';
import type { Trail } from '../chain/trail.js';
import { createRedactor } from '../fields/redactor.js';
import type { ReadSource, SourceLine } from '../postmortem/parts.js';
import { printable, shorten } from '../printable.js';
import { HIDDEN, withoutLiterals } from '../redact/literals.js';
import { MASKS } from '../redact/marks.js';
import { changedMs } from './source-maps/loaded.js';
import { readRegular } from './source-maps/read.js';

const MAX_FILE_BYTES = 512 * 1024;
const [LINES_BEFORE, LINES_AFTER] = [4, 2];
/** The name of a secret may stand on a line before its value. */
const HIDDEN_LINES_BEFORE = 2;
const MAX_LINE_CHARS = 160;
/** More than this in a few lines is minified code, or data. */
const MAX_EXCERPT_CHARS = 8000;
const [MAX_PUBLIC_ENTRIES, MAX_PUBLIC_CHARS] = [200, 1000];

const SOURCE_FILE = /\.[cm]?[jt]s$/i;
const LINE_END = /\r\n|[\r\u2028\u2029]/g;

/** `//` and `\\` open another host. */
const isOnThisMachine = ({ host, imported }: Trail, file: string): boolean =>
  host === os.hostname() && !imported && isAbsolute(file) && !/^[\\/]{2}/.test(file);

/** When the process began. Where that was not recorded, the earliest time at which it is known to have run. */
function startMsOf(trail: Trail): number {
  const { startedAt, vitals, entries, sinceN = 0, runFacts, aliveAt, at } = trail;
  const times = [
    startedAt,
    vitals?.[0]?.at,
    entries.find(({ n }) => n >= sinceN)?.at,
    runFacts?.startedAt,
    aliveAt,
    at,
  ];
  return Math.min(...times.map((time) => Date.parse(time!)).filter(Number.isFinite));
}

function isAsLoaded(trail: Trail, file: string): boolean {
  const ms = changedMs(file);
  return ms <= startMsOf(trail) || ms === trail.builtFiles?.[file];
}

/** A source that was edited after its build is not what ran, even if the process began later. */
function isAsBuilt(trail: Trail, file: string, site: string): boolean {
  const generatedSite = Object.entries(trail.mappedSites ?? {}).find(([, mapped]) => mapped?.site === site)?.[0];
  const generated = SITE.exec(generatedSite ?? '')?.[1];
  if (generated === undefined) return true;
  const mtimeOf = (path: string): bigint => fs.statSync(path, { bigint: true }).mtimeNs;
  return isOnThisMachine(trail, generated) && isAsLoaded(trail, generated) && mtimeOf(file) <= mtimeOf(generated);
}

/** What has passed the bot's own redaction, whose options a reader does not know. */
function publicTextOf({ entries }: Trail): string {
  const texts = entries
    .slice(-MAX_PUBLIC_ENTRIES)
    .flatMap(({ tool, run, code, error, note, args }) => [tool, run, code, error, note, JSON.stringify(args)]);
  return [...new Set(texts.map((text) => String(text ?? '').slice(0, MAX_PUBLIC_CHARS)))].join('\n');
}

function excerptOf(trail: Trail, code: string, line: number, column: number): SourceLine[] | undefined {
  const lines = code.trimEnd().split('\n');
  const marked = lines[line - 1];
  if (!marked?.trim() || column > Math.min(marked.length + 1, MAX_LINE_CHARS)) return undefined;
  const first = Math.max(0, line - 1 - LINES_BEFORE - HIDDEN_LINES_BEFORE);
  const from = lines.slice(0, first).reduce((sum, text) => sum + text.length + 1, 0);
  const wanted = lines.slice(first, line + LINES_AFTER);
  const masked = withoutLiterals(code, from, from + wanted.join('\n').length, publicTextOf(trail));
  if (masked.length > MAX_EXCERPT_CHARS) return undefined;
  const redactor = createRedactor({ key: Buffer.alloc(32), redact: { personal: true } });
  // A digest under a known key would let anyone test a guess.
  const texts = redactor
    .name(masked, 2 * MAX_EXCERPT_CHARS)
    .replace(MASKS, HIDDEN)
    .split('\n');
  if (texts.length !== wanted.length) return undefined;
  const shown = texts
    .map((text, index) => ({ line: first + index + 1, text: text.replaceAll('\t', '  ').trimEnd() }))
    .filter((each) => each.line >= line - LINES_BEFORE);
  const indent = Math.min(...shown.map(({ text }) => (text ? text.search(/\S/) : Infinity)));
  return shown
    .slice(
      shown.findIndex(({ text }) => text),
      shown.findLastIndex(({ text }) => text) + 1,
    )
    .map((each) => ({
      line: each.line,
      text: shorten(printable(each.text.slice(indent)), MAX_LINE_CHARS),
      ...(each.line === line && { isMarked: true }),
    }));
}

/** The function never throws. `trail` is as it was loaded, with its table of mapped sites. */
export function sourceReader(trail: Trail): ReadSource {
  return (site) => {
    const [, file = '', line, column] = SITE.exec(site) ?? [];
    try {
      if (!isOnThisMachine(trail, file) || !SOURCE_FILE.test(fs.realpathSync(file))) return undefined;
      const code = new TextDecoder().decode(readRegular(file, MAX_FILE_BYTES)).replace(LINE_END, '\n');
      if (!isAsLoaded(trail, file) || !isAsBuilt(trail, file, site)) return 'changed';
      return code.includes('\0') ? undefined : excerptOf(trail, code, Number(line), Number(column));
    } catch {
      return undefined;
    }
  };
}

function versionOf(trail: Trail, file: string, name: string): string | undefined {
  const inside = /.*[\\/]node_modules[\\/]/.exec(file)?.[0];
  const path = `${inside}${name}/package.json`;
  try {
    if (!isOnThisMachine(trail, path) || !isAsLoaded(trail, path)) return undefined;
    return /^\d+\.\d+\.\d[\w.+-]{0,40}$/.exec(JSON.parse(readRegular(path, MAX_FILE_BYTES).toString()).version)?.[0];
  } catch {
    return undefined;
  }
}

/** The versions of the packages in these frames, as far as they are still installed as they were. */
export function packageVersions(trail: Trail, frames: string[]): [name: string, version: string][] {
  return framesOf(frames.join('\n')).flatMap(({ file }) => {
    const name = packageOf(file);
    const version = name && versionOf(trail, file!, name);
    return version ? [[name, version]] : [];
  });
}
