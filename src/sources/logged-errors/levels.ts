// The level that a line of text gives itself.

const ERROR_LEVEL = /^(?:err(?:or)?|fatal|severe|crit(?:ical)?|alert|emerg(?:ency)?|panic)$/i;
const LOWER_LEVEL = /^(?:trace|silly|verbose|debug|dbg|log|info?|notice|success|warn(?:ing)?|wrn)$/i;
/** What a logger prints before its level: a time, an id, something in brackets, a separator or an icon. */
const LABEL = /\d|^[[<]|[\]>]:?$|^[AP]M$|^[^a-z]+$/;
/** A line that only lists an event's tags. hapi begins it with `Debug:`, whatever they are. */
const ERROR_AMONG_TAGS = /^\w+: (?:\w+, )+error(?:, \w+)* *$/;
const OPENING_CHARS = 120;

export function isErrorLevel(name: string): boolean {
  return ERROR_LEVEL.test(name);
}

export function statedLevel(text: string): 'error' | 'lower' | undefined {
  const line = text.slice(0, OPENING_CHARS).trimStart().split('\n', 1)[0]!;
  if (ERROR_AMONG_TAGS.test(line)) return 'error';
  for (const [index, word] of line.split(/\s+/).entries()) {
    const name = word.replace(/^level=|\W/g, '');
    // "Debug session failed" states no level.
    const isSetApart = index > 0 || name !== word || name === name.toUpperCase();
    if (isSetApart && isErrorLevel(name)) return 'error';
    if (isSetApart && LOWER_LEVEL.test(name)) return 'lower';
    if (!LABEL.test(word)) break;
  }
  return undefined;
}
