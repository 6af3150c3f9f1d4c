// The level that a line of text gives itself.

const ERROR_LEVEL = /^(?:err(?:or)?|fatal|severe|crit(?:ical)?|alert|emerg(?:ency)?|panic)$/i;
const LOWER_LEVEL = /^(?:trace|silly|verbose|debug|dbg|log|info?|notice|success|warn(?:ing)?|wrn)$/i;
/** What a logger prints before its level: a time, an id, something in brackets, a separator or an icon. */
const LABEL = /\d|^[[<]|[\]>]:?$|^[AP]M$|^[^a-z]+$/;
const OPENING_CHARS = 120;

export function isErrorLevel(name: string): boolean {
  return ERROR_LEVEL.test(name);
}

export function statedLevel(text: string): 'error' | 'lower' | undefined {
  const words = text.slice(0, OPENING_CHARS).trimStart().split('\n', 1)[0]!.split(/\s+/);
  for (const [index, word] of words.entries()) {
    const name = word.replace(/^level=|\W/g, '');
    // "Debug session failed" states no level.
    const isSetApart = index > 0 || name !== word || name === name.toUpperCase();
    if (isSetApart && isErrorLevel(name)) return 'error';
    if (isSetApart && LOWER_LEVEL.test(name)) return 'lower';
    if (!LABEL.test(word)) break;
  }
  return undefined;
}
