// Plain text in a log: lines with a level, stack traces, and what a platform says of the process's end.
import { isObject } from '../chain/json.js';
import type { Ending } from '../chain/process.js';
import { endingIn } from './endings.js';
import { continuesFatalError, mayOpenFatalError, readFatalError } from './fatal-errors.js';
import { type JsonObject, parseJson } from './json.js';
import { levelNamed } from './levels.js';
import type { Printed } from './printed.js';
import { ERROR_HEADING, FRAME, PYTHON_TRACEBACK, readErrorText } from './stacks.js';

/** One or more lines of text, as the object that a JSON logger would have written. */
export interface Paragraph {
  lines: Printed[];
  /** Absent if the text has no level, and is no stack. */
  object?: JsonObject;
  ending?: Ending;
}

const MAX_PARAGRAPH_LINES = 1000;
const MAX_MESSAGE_LINES = 20;
const MAX_WORDS_BEFORE_LEVEL = 10;
const MAX_LINES_BETWEEN = 30;
// Node underlines the line that threw, and ends with its version.
const UNDERLINE = /^\s*\^+$/;
const RUNTIME_VERSION = /^(?:Node\.js|Bun) v\d+\./;
const OTHER_CRASH = /^(?:panic: |error: Uncaught |Exception in thread "main")/;
const LOGFMT_PAIR = /(?<!\S)([\w.@-]+)=(?:"((?:[^"\\]|\\.)*)"|(\S*))/g;
const LEVEL_WORD = /^(?:[[<]([A-Za-z]+) *[\]>]:?|([A-Z]+)(?![\w=])|([A-Za-z]+):)/;
// With nothing to set it apart, a word is a level only after a time or an icon, and only if it is one of the usual few.
const BARE_LEVEL_WORD = /^(error|fatal|warn|info|debug)\s/;
const ICON = /^\p{Extended_Pictographic}\ufe0f?\s+/u;
// Before its level a logger may print a time, an id, something in brackets, or a name and a separator.
const LABEL = /^(?:\[[^\]]*\]|\S*\d\S*|[AP]M\b|[\w.]+ [-|](?= )|[-|])\s*/;
const LOGGER_NAME = /^[a-z_][\w.]* +(?=[A-Z]{4,8} )/;

function readLogfmt(text: string): JsonObject | undefined {
  if (!/^[\w.@-]+=/.test(text)) return undefined;
  const pairs = Array.from(text.matchAll(LOGFMT_PAIR), ([, key, quoted, bare]) => [key, quoted ?? bare]);
  const object = Object.fromEntries(pairs);
  return levelNamed(object.level ?? object.lvl) ? object : undefined;
}

function readLevelledText({ text: line, at }: Printed): JsonObject | undefined {
  let text = line.trimStart().replace(ICON, '');
  const mayBeBare = at !== undefined || ICON.test(line);
  for (let words = 0; words < MAX_WORDS_BEFORE_LEVEL; words++) {
    const [whole = '', ...names] = LEVEL_WORD.exec(text) ?? ((mayBeBare && BARE_LEVEL_WORD.exec(text)) || []);
    const level = names.find(levelNamed);
    if (level) {
      // winston's simple format and Lambda put the line's fields after the message.
      const from = text.indexOf('{"');
      const fields = from !== -1 && parseJson(text.slice(from));
      const msg = text.slice(whole.length, isObject(fields) ? from : undefined).replace(/^(?: \(\S+\))?[\s:|-]*/, '');
      return { ...(isObject(fields) && fields), level, msg: msg.trimEnd() };
    }
    const label = LABEL.exec(text) ?? (at && words === 0 ? LOGGER_NAME.exec(text) : null);
    if (!label) break;
    text = text.slice(label[0].length);
  }
  return readLogfmt(line);
}

/** Another service's lines may fall inside a stack. This moves each line of text up to the last one of its own source. */
export function untangled(batch: Printed[]): Printed[] {
  if (batch.every(({ source }) => source === batch[0]!.source)) return batch;
  const groups: Printed[][] = [];
  const latest = new Map<Printed['source'], { group: Printed[]; index: number }>();
  batch.forEach((line, index) => {
    const last = latest.get(line.source);
    const isNear = last && index - last.index <= MAX_LINES_BETWEEN && !last.group[0]!.object;
    const goesOn = isNear && !line.object && !endingIn(line.text) && !readLevelledText(line);
    const group = goesOn ? last.group : [];
    if (!goesOn) groups.push(group);
    group.push(line);
    latest.set(line.source, { group, index });
  });
  return groups.flat();
}

/** Groups lines of text with the stack or the properties that follow them. */
export class Paragraphs {
  #lines: Printed[] = [];
  #object?: JsonObject;
  #hasFrames = false;
  #followsUnderline = false;
  #mayBeFatal = false;

  /** Returns the paragraphs that `line` ends. */
  add(line: Printed): Paragraph[] {
    const ending = endingIn(line.text);
    if (ending) return [...this.end(), { lines: [line], ending, object: this.#objectOfEnding(line, ending) }];
    const isSameSource = this.#lines.length > 0 && line.source === this.#lines[0]!.source;
    if (isSameSource && RUNTIME_VERSION.test(line.text)) return this.end(line);
    const object = /^\s{2}/.test(line.text) ? undefined : readLevelledText(line);
    const ended = isSameSource && this.#continues(line.text, object !== undefined) ? [] : this.end();
    if (this.#lines.length === 0) {
      this.#object = object;
      // A line with a logger's level only quotes a report. Node's own "FATAL ERROR:" reads as a level too.
      this.#mayBeFatal = (!object || line.text.startsWith('FATAL ERROR: ')) && mayOpenFatalError(line.text);
    }
    if (this.#lines.length < MAX_PARAGRAPH_LINES) this.#lines.push(line);
    this.#hasFrames ||= FRAME.test(line.text);
    return ended;
  }

  /** `version` is the line with which Node ends the report of an uncaught error. */
  end(version?: Printed): Paragraph[] {
    const [lines, object, hasFrames] = [this.#lines, this.#object, this.#hasFrames];
    if (lines.length === 0) return [];
    const text = lines.map((line) => line.text).join('\n');
    const first = lines[0]!.text;
    const withoutLevel = object?.msg ? `${object.msg}${text.slice(first.length)}` : text;
    const isCrash = version || OTHER_CRASH.test(first) || (hasFrames && this.#startsCrash(first));
    this.#followsUnderline = UNDERLINE.test(lines.at(-1)!.text);
    [this.#lines, this.#object, this.#hasFrames] = [[], undefined, false];

    const fatal = this.#mayBeFatal && readFatalError(lines.map((line) => line.text));
    // With a stack after it, the report is a child's, in the message of an error.
    if (fatal && hasFrames && !isCrash) return [{ lines, object: { level: 'error', err: fatal } }];
    if (fatal && !hasFrames && fatal.code === 'OUT_OF_MEMORY')
      return [{ lines, object: { level: 'fatal', tool: 'process', err: fatal }, ending: { how: 'out-of-memory' } }];
    if (fatal || isCrash) {
      const crash = { level: 'fatal', tool: 'uncaughtException', err: fatal || readErrorText(text) };
      return [{ lines, object: crash, ending: { how: 'uncaught' } }];
    }
    if (hasFrames && (object || !/Warning: |^Trace\b/.test(first))) {
      // `console.error('order failed', error)` prints the bot's words and the error's on one line.
      const words = String(object?.msg ?? first);
      const msg = words.slice(0, ERROR_HEADING.exec(words)?.index).trimEnd() || undefined;
      return [{ lines, object: { level: 'error', ...object, msg, err: readErrorText(withoutLevel) } }];
    }
    const opensWithError = (ERROR_HEADING.exec(first)?.index ?? Infinity) <= 1;
    const read = object ?? (opensWithError ? { level: 'error', err: readErrorText(first) } : undefined);
    if (read && /^\s/.test(lines[1]?.text ?? ' ')) {
      const { code, status } = readErrorText(text);
      return [{ lines, object: { code, status, ...read } }];
    }
    return lines.map((line, index) => ({ lines: [line], object: index === 0 ? read : undefined }));
  }

  #startsCrash(first: string): boolean {
    return this.#followsUnderline || PYTHON_TRACEBACK.test(first);
  }

  #continues(text: string, hasLevel: boolean): boolean {
    const [first, last] = [this.#lines[0]?.text, this.#lines.at(-1)?.text];
    if (first === undefined || last === undefined) return false;
    if (this.#mayBeFatal && continuesFatalError(text, last)) return true;
    // A lone `#` may be a line of an error's message. In a fatal report, the line after it opens one too.
    if (mayOpenFatalError(text) && text.trim() !== '#') return false;
    if (/^(?:\s{2}|\t|[}\]]|\^+$|Caused by: )/.test(text) || FRAME.test(text)) return true;
    // Where lines are trimmed, only its braces show that an error's properties go on.
    const isOpen = this.#lines.findLast((line) => /\{$|^\}$/.test(line.text))?.text.endsWith('{');
    if (this.#hasFrames && isOpen && !hasLevel && this.#lines.length < MAX_PARAGRAPH_LINES) return true;
    if (PYTHON_TRACEBACK.test(text)) return levelNamed(this.#object?.level) === 'error' && !this.#hasFrames;
    // The last line of a traceback is the error.
    if (this.#lines.some((line) => PYTHON_TRACEBACK.test(line.text))) return /^\s/.test(last);
    // An error's message may take several lines before its stack begins.
    const awaitsStack = ERROR_HEADING.test(first) && !this.#hasFrames && this.#lines.length < MAX_MESSAGE_LINES;
    return awaitsStack && !hasLevel && !ERROR_HEADING.test(text);
  }

  #objectOfEnding({ text }: Printed, { how }: Ending): JsonObject {
    // As a failure, it is still seen when the process was started again.
    if (how === 'out-of-memory')
      return { level: 'fatal', tool: 'process', err: { code: 'OUT_OF_MEMORY', message: text } };
    return { level: 'warn', msg: text };
  }
}
