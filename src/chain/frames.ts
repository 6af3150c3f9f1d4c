// The frames of a stack that is stored as text, and which of them are in the bot's own code.

export interface Frame {
  /** As the stack has it, such as `save (/app/bot.js:12:3)`. */
  text: string;
  /** What stands before the place's bracket, such as `async save `. Empty if there is none. */
  opening: string;
  /** A path, with no `file://`. A built-in function has none. */
  file?: string;
  /** `file:line:column`. */
  site?: string;
}

/** A site's file, line and column. */
export const SITE = /^(.+):(\d+):(\d+)$/;
/** A bundle holds its libraries too, and only its source map tells their frames from the bot's. */
const MAX_FRAMES_IN_FILE = 12;
/** A `data:` URL is a module's whole text, and no file. */
const RUNTIME = /^(?:node|ext|bun|native|wasm|data):|^evalmachine\.|^(?:native|<anonymous>)$|^internal\//;
const RECORDER = /black-box-recorder[\\/]dist[\\/]/;
const PACKAGE = /.*(?:^|[\\/])node_modules[\\/]((?:@[^\\/]+[\\/])?[^\\/]+)/;

/** The path of a module, whose name may be a URL with spaces and other signs encoded. */
export function pathOf(name: string): string {
  if (!name.startsWith('file://')) return name;
  const path = name.slice('file://'.length).replace(/^\/(?=[A-Za-z]:)|\?.*/g, '');
  try {
    return decodeURIComponent(path);
  } catch {
    return path;
  }
}

function frameOf(text: string): Frame {
  // A folder's name may hold brackets, and so the first one opens the place.
  const [opening, place] = text.endsWith(')')
    ? [text.slice(0, text.indexOf('(')), text.slice(text.indexOf('(') + 1, -1)]
    : ['', text.replace(/^async /, '')];
  const position = /(?::\d{1,10}){1,2}$/.exec(place);
  if (!position || place.startsWith('eval at ')) return { text, opening };
  const file = pathOf(place.slice(0, position.index));
  return { text, opening, file, site: file + position[0] };
}

export function framesOf(stack: unknown): Frame[] {
  const rows = (typeof stack === 'string' ? stack : '').split('\n').map((row) => row.trim());
  const marked = rows.filter((row) => row.startsWith('at ')).map((row) => row.slice(3));
  return (marked.length > 0 ? marked : rows.filter((row) => /:\d+\)?$/.test(row))).map(frameOf);
}

/**
 * Node puts the place of a syntax error above its message, with that line of source and a mark under the column.
 * A bot may log that after words of its own.
 */
const QUOTED_SOURCE = /^([^\n:]{0,200}: )?(.+:\d+)\n.*\n([ \t]*)(\^*)\n+(\w*Error\b.*)/gm;
const FILE_NAME = /^(?:\/|file:|[A-Za-z]:\\|\[?eval|\S+\.[cm]?[jt]s:)/;

/** Source may hold any secret, so only its place is kept, as the first frame. */
export function withoutQuotedSource(stack: string): string {
  return stack.replace(
    QUOTED_SOURCE,
    (whole, words = '', place: string, indent: string, mark: string, message: string) =>
      // At the end of the input there is no mark. Then only a file's name tells it from a line that ends in a time or a port.
      mark || FILE_NAME.test(place) ? `${words}${message}\n    at ${place}:${indent.length + 1}` : whole,
  );
}

/** The recorder's own frames, and those of the async context that it keeps. */
export function isRecorderFrame({ file = '' }: Frame): boolean {
  return RECORDER.test(file) || /^node:(?:async_hooks|internal\/async_local_storage)/.test(file);
}

/** Whether it is the bot's or a dependency's, and neither the runtime's nor the recorder's. */
export function isProgramFile(file: string | null | undefined): file is string {
  return !!file && !RUNTIME.test(file) && !RECORDER.test(file);
}

export function packageOf(file: string | undefined): string | undefined {
  return file?.includes('node_modules') ? PACKAGE.exec(file)?.[1] : undefined;
}

export function isOwnFile(file: string | null | undefined): file is string {
  return isProgramFile(file) && packageOf(file) === undefined;
}

export function ownFrame(stack: unknown): Frame | undefined {
  return framesOf(stack).find(({ file }) => isOwnFile(file));
}

/** What is stored of a stack to name a place: its first frame in the bot's own code, and the next ones in that file. */
export function placeAmong(frames: Frame[]): string | undefined {
  const first = frames.find(({ file }) => isOwnFile(file));
  const inFile = first && frames.filter(({ file }) => file === first.file).slice(0, MAX_FRAMES_IN_FILE);
  return inFile?.map(({ text }) => `at ${text}`).join('\n');
}

/** A stored place without the further frames of its file. */
export function firstFrameOf(place: unknown): string | undefined {
  return typeof place === 'string' ? place.split('\n')[0] : undefined;
}
