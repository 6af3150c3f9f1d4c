// Control characters, line separators and direction marks: a terminal or a page would act on these.
// eslint-disable-next-line no-control-regex
const CONTROL_CHARS = /[\u0000-\u001f\u007f-\u009f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069]/g;
const SHORT_FORMS: Record<string, string> = { '\n': '\\n', '\r': '\\r', '\t': '\\t' };

/** Recorded text as one line, with its control characters as escapes. Compact JSON keeps its meaning. */
export function printable(text: string): string {
  return text.replace(
    CONTROL_CHARS,
    (char) => SHORT_FORMS[char] ?? `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}

/** At most `maxChars` code points of `text`, the last of them `…` if it was cut. */
export function shorten(text: string, maxChars: number): string {
  if (text.length <= maxChars) return text;
  const chars = Array.from(text.slice(0, 2 * maxChars + 1));
  return chars.length <= maxChars ? text : `${chars.slice(0, maxChars - 1).join('')}…`;
}

export function plural(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}
