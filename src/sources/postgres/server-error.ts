// Reads an error that the server has sent, and takes the values out of its message.
import type { Outcome } from '../../outcome/outcome.js';
import { stringsIn } from './messages.js';
import { tokensOf, VALUE } from './shape.js';
import type { Statement } from './statement.js';

export interface ServerError {
  code: string;
  message: string;
  /** The server closes the connection after it. */
  isFatal: boolean;
  /** Its text is that of a function's `RAISE`, and not the server's own. */
  isRaised: boolean;
  /** The message's end is missing. */
  isCut: boolean;
  /** Its schema, table, column, type and constraint. */
  names: string[];
}

/** What the bot sent, in which the values of an error may be found. */
export interface Sent {
  statement: Statement;
  /** The bytes of its parameters. Absent if they were too long to keep. */
  parameters: string | undefined;
}

const MAX_FIELDS = 32;
/** The quotation marks of the server's languages. An apostrophe within a word is none. */
const MARK = /["«»„“”「」]|(?<!\p{L})'|'(?!\p{L})/gu;
const QUOTED = /["«»„“「]\s?([^"«»„“”「」]*?)\s?["«»“”」]/g;
const NUMBER = /(?<![\p{L}\d_$])\d[\p{L}\d_.:+-]*/gu;
const LIKE_A_NAME = /^[\p{L}_][\p{L}\d_$.]*$/u;
/** The classes of errors about a connection, a constraint, an object, a privilege or a limit. They quote names. */
const ABOUT_NAMES = /^(?:08|0A|2[3568B]|3[DF]|40|42(?!6[02])|5[345])/;
const DATA_EXCEPTION = /^22/;
const RAISING_ROUTINE = /^(?:exec_stmt_(?:raise|assert)|pl[a-z]*_)/i;

export function readServerError(body: Buffer, isCut: boolean): ServerError {
  const strings = stringsIn(body, MAX_FIELDS);
  const fields = Object.fromEntries(strings.map((field) => [field.slice(0, 1), field.slice(1)]));
  const { C: code = '', M: message = '', R: routine } = fields;
  return {
    code: /^[\dA-Z]{5}$/.test(code) ? code : 'ERROR',
    message,
    isFatal: /FATAL|PANIC/.test(fields.V ?? fields.S ?? ''),
    isRaised: code.startsWith('P0') || (routine === undefined ? isCut : RAISING_ROUTINE.test(routine)),
    isCut: isCut && Boolean(strings.at(-1)?.startsWith('M')),
    names: [...'stcdn'].flatMap((key) => fields[key] ?? []),
  };
}

/** The message without its values, and the part of it that held them. */
export function withoutValues(
  error: ServerError,
  { statement, parameters }: Sent,
): { message: string; value?: string } {
  const { code, isRaised } = error;
  const words = tokensOf(statement.text, statement.isCut).flatMap(({ word }) => word.replaceAll('"', '').split('.'));
  const names = new Set([...words, ...error.names.map((name) => name.toLowerCase())]);
  const sent =
    statement.isCut || parameters === undefined ? undefined : `${statement.text} ${parameters}`.toLowerCase();
  const isKnownName = (text: string): boolean => text.split('.').every((part) => names.has(part));
  const mayBeSent = (text: string): boolean => !isKnownName(text) && (sent?.includes(text) ?? true);
  const isName = (text: string): boolean =>
    isKnownName(text) ||
    (code === '42601' && /^[(),;=]$/.test(text)) ||
    (!isRaised && ABOUT_NAMES.test(code) && LIKE_A_NAME.test(text) && !mayBeSent(text));

  const [from, to] = spanOfValues(error, isName);
  const value = error.message.slice(from, to);
  let message = value ? `${error.message.slice(0, from)}"${VALUE}"${error.message.slice(to)}` : error.message;
  if (isRaised) {
    const masked = maskRaised(message, mayBeSent);
    return { message: masked, value: masked === error.message ? undefined : error.message };
  }
  if (DATA_EXCEPTION.test(code)) message = message.replace(/: (?!"\?").*/s, `: ${VALUE}`);
  return { message: ABOUT_NAMES.test(code) ? message : message.replace(NUMBER, VALUE), value };
}

/** A value may hold quotation marks of its own. So it reaches from the first that opens no name, to the very last. */
function spanOfValues({ message, isCut }: ServerError, isName: (text: string) => boolean): [number, number] {
  const marksIn = (text: string): number[] => Array.from(text.matchAll(MARK), ({ index }) => index);
  const blank = (quoted: string, text: string): string =>
    isName(text.toLowerCase()) ? ' '.repeat(quoted.length) : quoted;
  const [all, unexplained] = [marksIn(message), marksIn(message.replace(QUOTED, blank))];
  if (unexplained.length === 0) return [0, 0];
  if (unexplained.length % 2 === 1) return [all[0] ?? 0, message.length];
  return [unexplained[0]!, isCut ? message.length : all.at(-1)! + 1];
}

/** Nothing marks the values in such a text. What stays is its plain words, up to a colon, that the bot did not send. */
function maskRaised(message: string, mayBeSent: (text: string) => boolean): string {
  const masked = message.replace(/[:=].*/s, `: ${VALUE}`).replace(/[^\s,;:()"]+/g, (whole, at: number) => {
    const word = whole.replace(/[.!]$/, '');
    const isPlain = (at === 0 ? /^[A-Za-z_]+$/ : /^[a-z_]+(?:'[st])?$/).test(word);
    return isPlain && (word.length < 3 || !mayBeSent(word.toLowerCase())) ? whole : VALUE;
  });
  return masked.replace(/\?(?: \?)+/g, VALUE);
}

function faultOf(code: string, message: string): Outcome['fault'] {
  return code === '57014' && /user request|COPY from stdin/.test(message) ? 'cancelled' : undefined;
}

export function outcomeOf({ code }: ServerError, message: string): Outcome {
  // With a severity, the code is read as an SQLSTATE, which gives every other fault.
  return { ok: false, code, error: { message, code, severity: 'ERROR' }, fault: faultOf(code, message) };
}
