// Takes from logged text its words, or the error that it prints, and leaves out the values that are printed with them.
import { stripVTControlCharacters } from 'node:util';
import { withoutQuotedSource } from '../../chain/frames.js';
import { withoutInput } from '../../outcome/reason.js';
import type { Note } from '../../recorder/tap/types.js';

const MAX_READ_CHARS = 32_768;
/** Far more than is stored, because a secret that is cut before it is masked is no longer recognised. */
const MAX_PASSED_CHARS = 2000;
const MAX_FRAMES = 30;
const FRAME_START = '    at ';
const FRAME_END = /(?::\d+\)?|<anonymous>\)?|\((?:native|index \d+)\))(?=(?: \{|,)?\r?$)/;
/** An error's name, and the code that Node puts after it. In `Error: TypeError: …` the first is the bot's own word. */
const HEADING = /(?<![\w$])([\w$]{0,80}(?:Error|Exception))(?: ?\[(\w+)\])?(?:: (?![\w$]{1,80}Error[: ])|$)/m;
/** Where an object or a list begins, as JSON, as `util.inspect` prints it, or as indented fields. */
const VALUES = /(?:\[ ?)?\{[\s"'\\]|\[ ?(?:["'\n]|\d+, ?["'])|<Buffer |\n[ \t]/;
/** At this depth it is the error's own, and not one inside a request. */
const PRINTED_CODE = /^ {2}code: (?:'([\w.-]+)'|(-?\d+)),?$/m;

export function readable(text: string): string {
  const opening = text.slice(0, MAX_READ_CHARS);
  return opening.includes('\x1b') ? stripVTControlCharacters(opening) : opening;
}

/** Cuts before a quotation, which may be a value that is known only whole, or else between words. */
export function bounded(text: string): string {
  if (text.length <= MAX_PASSED_CHARS) return text;
  const opening = text.slice(0, MAX_PASSED_CHARS);
  const end = opening.includes('"') ? opening.indexOf('"') : opening.lastIndexOf(' ');
  return end > 0 ? opening.slice(0, end) : opening;
}

function plainPart(text: string): string {
  return bounded(withoutInput(text).split(VALUES, 1)[0]!).trim();
}

/** A logger may put its prefix before each line of a stack. */
function frameIn(line: string): string | undefined {
  const start = line.indexOf(FRAME_START);
  const end = start !== -1 && FRAME_END.exec(line);
  return end ? line.slice(start, end.index + end[0].length).replace(/^ +/, '    ') : undefined;
}

/** The first frames in a text, and what stands before them. */
export function splitStack(text: string): { head: string; frames: string[] } {
  const lines = text.includes(FRAME_START) ? text.split('\n') : [];
  const first = lines.findIndex((line, index) => index > 0 && frameIn(line));
  if (first === -1) return { head: text, frames: [] };
  const frames: string[] = [];
  for (let frame; frames.length < MAX_FRAMES && (frame = frameIn(lines[first + frames.length] ?? ''));)
    frames.push(frame);
  return { head: lines.slice(0, first).join('\n'), frames };
}

/** The rest of a long message is left out, so that a line has room for the frames. */
export function stackOf(heading: string, frames: string[]): string {
  return [bounded(heading.split('\n', 1)[0]!), ...frames].join('\n');
}

/** `text` is `readable`. Absent if it has no words, or only continues what was written before. */
export function readText(text: string): Note | undefined {
  const { head, frames } = splitStack(withoutQuotedSource(text).replace(/^[\r\n]+/, ''));
  const words = plainPart(head);
  // An error inside a printed object has its heading on the line before its frames.
  const holder = HEADING.test(words) ? words : head.slice(head.lastIndexOf('\n') + 1);
  const heading = frames.length > 0 && HEADING.exec(holder);
  if (!heading && (/^(?: {2}|\t)/.test(head) || !/\p{L}{2}/u.test(words))) return undefined;
  if (frames.length === 0) return { message: words };
  const [, word, number] = (holder === words || !VALUES.test(head) ? PRINTED_CODE.exec(text) : null) ?? [];
  const code = word ?? (number ? Number(number) : undefined);
  if (!heading) return { message: words, code, stack: stackOf(words, frames) };
  const [whole, name, codeInName] = heading;
  const message = plainPart(holder.slice(heading.index + whole.length));
  const before = holder === words ? words.slice(0, heading.index).trim() : words;
  const stack = stackOf(`${name}: ${message}`, frames);
  return { message: message || name!, code: code ?? codeInName, stack, text: before || undefined };
}
