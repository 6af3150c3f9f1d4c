// What follows a name such as `password` is often no value at all, but code or the rest of a sentence.
import { anyOf, isIdentifier, isOpaque } from './looks.js';
import { isSensitive } from './names.js';
import type { Scan } from './scan.js';

const NEVER_A_VALUE = anyOf(
  [
    /[[{(|>](?:\s|$|["'\]}]|\.\.\.)/, // a structure opens
    /\\["']/, // an escaped string, which is read once it is unescaped
    /--?[a-z-]+(?:\s|$)/, // the next flag
    /(?:await|new|async|function|lambda|typeof|require|yield|void|not|this|self|None|True|False|null|nil)(?![\w!#$%*@^+/-])/,
    /(?:str|[Ss]tring|bytes|int|number|bool|boolean|any|unknown|Optional|![A-Za-z]+ )(?![\w!#$%*@^+/-])/,
    /![A-Za-z]{3,12} [\w/|]/, // a YAML tag
  ],
  '^(?:%)',
);
const NAME_THEN =
  /^[&*!]?([A-Za-z_$][\w$]*(?:(?:\??\.#?|::|->)[A-Za-z_$][\w$]*)*)(?:([([<])|!?([,;)}](?=[,;:)}\]]{0,4}(?:\s|$|["']|[a-z]{3,30}[=:]))|(?=\s|$)))/;
const ARGUMENTS =
  /^[([<](?:["'`\s]|$|[)\]](?![\w!#$%@^])|\*?[\w.]+(?:[)\]>]+(?![\w!#$%@^)\]>])|[([][\w"')]|[=:][\w"' .]+[,)\]]|,? ))/;
const KNOWN_OBJECT = /^(?:self|this|os|process|config|settings|args|options|env|var|secrets)\./;
const WORD_THEN_WORD = /^[\w\u00c0-\uffff-]+(?:'[a-z]+)?[.,;:]? [A-Za-z\u00c0-\uffff]/;
const FIRST_WORD_OF_PROSE = anyOf(
  [
    /an?|the|is|are|was|not?|must|should|can(?:not)?|does|has|this|that|it|you|your|please|see|use|set|enter|too/,
    /expected|unexpected|invalid|incorrect|wrong|missing|required|expired|failed|unable|unknown|denied|permission/,
    /command|empty|error|ok|valid|unset|found|true|false|null/,
  ],
  '^(?:%)(?:$|[\\s,;)}\\]]|[.:](?:\\s|$))',
  'i',
);

/** Whether `text` starts with an expression. Straight after `name=` that takes more, since shells write values so. */
export function isCode(text: string, isTight: boolean, scan: Scan): boolean {
  if (NEVER_A_VALUE.test(text) || (!isTight && /^(?:\([\w.]*[,:) ]|\/[[^(]|https?:\/\/)/.test(text))) return true;
  const [whole = '', name, opener, closer = ''] = NAME_THEN.exec(text) ?? [];
  if (name === undefined) return false;
  if (opener) return ARGUMENTS.test(text.slice(whole.length - 1)) && (!isTight || isIdentifier(name));
  if (KNOWN_OBJECT.test(name)) return true;
  if (!isIdentifier(name)) return false;

  const isInList = /[,)}]/.test(closer) || /^ [}|?]/.test(text.slice(whole.length));
  const isMember = /\.|::|->/.test(name);
  const namesSecret = isSensitive(scan.verdictOn(name));
  if (isTight) return isInList && (isMember || namesSecret);
  return isInList || closer === ';' || isMember || (namesSecret && /_|[a-z][A-Z]/.test(name));
}

/** Whether `text`, whose first word is `word`, goes on as a sentence. A line of its own may hold a passphrase. */
export function isProse(text: string, word: string, mayBePhrase: boolean): boolean {
  return FIRST_WORD_OF_PROSE.test(text) || (!mayBePhrase && WORD_THEN_WORD.test(text) && !isOpaque(word));
}
