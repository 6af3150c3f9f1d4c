// What the body of a failed reply gives as its reason. Nothing else of a body is kept.
import { peek } from './peek.js';

/** Where APIs put their words, in the order in which those read best. */
const REASON_KEYS = `message Message msg errorMessage error_message errorMessages error_description description title
  detail reason error errors`.split(/\s+/);
const MAX_DEPTH = 4;
const MAX_MESSAGES = 3;
/** Less than this says nothing of a request. */
const MIN_ECHO_CHARS = 8;
const ECHO_CHARS = 40;
/** An HTML page's title, or the message of an XML error such as S3's. */
const MARKED_REASON = /<(?:title|message)(?: [^<>]*)?>([^<]*)</i;
/** JSON that did not parse, a form, a request's head, or bytes that are no text. */
const NO_WORDS = /^\[?\s*(?:\{|")|^--\S|^[^\s=]+=\S*$|^[A-Z]+ \S+ HTTP\/\d|[^\P{Cc}\t]|\uFFFD/u;

function messagesIn(value: unknown, depth = 0): string[] {
  if (typeof value === 'string') return [value.trim()];
  if (typeof value !== 'object' || depth === MAX_DEPTH) return [];
  const parts = Array.isArray(value) ? [value[0] as unknown] : REASON_KEYS.map((key) => peek(value, key));
  return parts.flatMap((part) => messagesIn(part, depth + 1));
}

function messagesInText(text: string): string[] {
  const line = text.startsWith('<') ? (MARKED_REASON.exec(text)?.[1] ?? '') : text.split('\n', 1)[0]!;
  return NO_WORDS.test(line.trim()) ? [] : [line.replace(/\s+/g, ' ').trim()];
}

/** A message that is only a piece of the request says nothing, and one that quotes all of it ends where that begins. */
function withoutEcho(message: string, sent: string): string {
  if (sent.includes(message) || sent.includes(JSON.stringify(message).slice(1, -1))) return '';
  const opening = sent.trim().split('\n', 1)[0]!.slice(0, ECHO_CHARS);
  const start = opening.length < MIN_ECHO_CHARS ? -1 : message.indexOf(opening);
  return start === -1 ? message : message.slice(0, start).replace(/[\s:'"]{1,8}$/, '');
}

/** `body` is parsed JSON or a text, and `sent` is how the request's own body began. */
export function reasonIn(body: unknown, sent = ''): string | undefined {
  const messages: string[] = [];
  for (const whole of typeof body === 'string' ? messagesInText(body.trim()) : messagesIn(body)) {
    const message = withoutEcho(whole, sent);
    if (message && !messages.some((earlier) => earlier.includes(message))) messages.push(message);
  }
  return messages.slice(0, MAX_MESSAGES).join(': ') || undefined;
}
