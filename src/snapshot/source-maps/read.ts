// Finds a generated file's source map, and looks positions up in it.
import fs from 'node:fs';
import { dirname, resolve } from 'node:path';
import querystring from 'node:querystring';
import { fileURLToPath, pathToFileURL } from 'node:url';
import type { MappedSite } from '../../chain/trail.js';

interface Payload {
  sections?: { offset: { line: number; column: number }; map: Payload }[];
  sourceRoot?: string;
  sources: (string | null)[];
  names?: string[];
  mappings: string;
}

/** Lines and columns count from 1, as in a stack. */
export type FindOriginal = (line: number, column: number) => MappedSite | undefined;

/** The heap that parsing takes at its peak, for a byte of the map and for a character of its `mappings`. Its time is in step. */
const HEAP_PER_BYTE = 4;
const HEAP_PER_MAPPING_CHAR = 30;

export const MARK = '//# sourceMappingURL=';
/** Only comments may follow it. Otherwise it is in a string, or belongs to a part of a file that was put together. */
const LAST_COMMENT = /^(\S[^\r\n]*)(?:\s*\n\/\/.*)*\s*$/;
const INLINE = /^data:application\/json[^,]*;base64,/;
const WEBPACK = /^webpack:\/\/(?:@[^/]*\/)?[^/]*\/([^?]*)/;

export function readRegular(path: string, maxBytes: number): Buffer {
  // `bigint`, for the reason given in node-disk.ts.
  const stats = fs.statSync(path, { bigint: true });
  if (!stats.isFile() || stats.size > maxBytes) throw new RangeError(`${path} is no regular file, or is too large.`);
  return fs.readFileSync(path);
}

function pathOfSource(source: string, folder: string): string | undefined {
  const inProject = WEBPACK.exec(source)?.[1];
  // webpack does not say where the project is. Its own runtime must not pass for the bot's code.
  if (inProject !== undefined) return inProject.startsWith('webpack/') ? `node_modules/${inProject}` : inProject;
  if (source.startsWith('file:///')) return fileURLToPath(source);
  return /^[a-z][\w+.-]+:/i.test(source) ? undefined : resolve(folder, querystring.unescape(source));
}

/** Without the sources' text, and with their paths, since Node leaves those as they are written. */
function resolved({ sourceRoot, sources, names, mappings }: Payload, folder: string): Payload {
  // Node reads any other character as a zero, and a last segment with no source as one that has a source.
  if (/[^A-Za-z\d+/,;]/.test(mappings)) throw new SyntaxError('The mappings are damaged.');
  const root = sourceRoot ? sourceRoot.replace(/\/?$/, '/') : '';
  const pathOf = (source: string): string | undefined =>
    pathOfSource(/^(?:\/|[\w+.-]+:)/.test(source) ? source : root + source, folder);
  return { sources: sources.map((source) => (source && pathOf(source)) || null), names, mappings: `${mappings};` };
}

/**
 * Absent if `file` names no map on this machine. Throws if the map is missing or damaged, if it would take more than
 * `roomBytes` of the heap, or if it is not `isCurrent`.
 */
export function readSourceMap(
  file: string,
  roomBytes: number,
  isCurrent: (mapPath: string) => boolean,
): FindOriginal | undefined {
  const code = readRegular(file, roomBytes / HEAP_PER_BYTE);
  const mark = code.lastIndexOf(MARK);
  const link = mark === -1 ? undefined : LAST_COMMENT.exec(code.toString('utf8', mark + MARK.length))?.[1];
  if (link === undefined) return undefined;
  const inline = INLINE.exec(link)?.[0];
  const url = new URL(inline ? '' : link, pathToFileURL(file));
  if (url.protocol !== 'file:' || url.host !== '') return undefined;
  const path = fileURLToPath(url);
  if (!isCurrent(path)) throw new RangeError(`${path} is of another build.`);
  const bytes = inline
    ? Buffer.from(link.slice(inline.length), 'base64')
    : readRegular(path, roomBytes / HEAP_PER_BYTE);
  const given = JSON.parse(new TextDecoder().decode(bytes)) as Payload;
  const sections = (given.sections ?? [{ offset: { line: 0, column: 0 }, map: given }]).map(({ offset, map }) => ({
    offset,
    map: resolved(map, dirname(path)),
  }));
  // A file that was built over its own source has one name for both, and so its frames may be mapped already.
  if (sections.some(({ map }) => map.sources.includes(file))) return undefined;
  const chars = sections.reduce((sum, { map }) => sum + map.mappings.length, 0);
  if (bytes.length * HEAP_PER_BYTE + chars * HEAP_PER_MAPPING_CHAR > roomBytes)
    throw new RangeError(`${path} is too large.`);
  const hasRenames = sections.some(({ map }) => map.names?.length);
  const parsed = new (process.getBuiltinModule('node:module').SourceMap)({ sections } as never);
  return (line, column) => {
    // Node gives the nearest earlier entry, also one of another line.
    const entry = parsed.findEntry(line - 1, column - 1);
    if (!('originalSource' in entry) || entry.generatedLine !== line - 1) return undefined;
    const { originalSource, originalLine, originalColumn } = entry;
    if (!originalSource || !(originalLine >= 0 && originalColumn >= 0)) return undefined;
    return { site: `${originalSource}:${originalLine + 1}:${originalColumn + 1}`, ...(hasRenames && { hasRenames }) };
  };
}
