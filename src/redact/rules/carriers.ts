import type { Span } from '../marks.js';
import { isSensitive, type Verdict } from './names.js';
import { findOperand, type Syntax } from './operand.js';
import type { Scan } from './scan.js';

interface Carrier {
  /** A cheap test of whether the text can hold this carrier. */
  hint: RegExp;
  /** Ends where the value starts. Group 1, if there is one, is the name that decides. */
  lead: RegExp;
  syntax: Syntax;
  /** With no name, the verdict. With one, the verdict that any sensitive name gets. */
  verdict?: Verdict;
}

const PASSWORD = /pass(?:w|phrase)|identified|securestring|requirepass/i;
const SECRET_WORD = /pass(?:w|phrase)|secret|token|key|credential|auth/i;
const QUOTE_COMMA = /["'],/;

/** Ways to give a value a name, other than `=` and `:`. */
export const CARRIERS: Record<string, Carrier> = {
  'flag and value': {
    hint: /-[A-Za-z][\w-]{1,60}[ \t]/,
    lead: /(?<![^\s"'])--?([A-Za-z][\w.-]{1,60})[ \t]+(?:\\\r?\n[ \t]*)?(?!-[a-z-]+\b(?![\w!#$%*])|[<>|])/g,
    syntax: 'word',
  },
  'name and value fields': {
    hint: /value/i,
    lead: /(?:name|key)["']?[ \t]{0,9}[:= ][ \t]{0,9}["']?([\w./:-]{1,100})["']?[\s,]{1,80}(?:(?:--)?type[ =]"?\w{1,20}"? )?(?:--)?["']?(?:parameter)?value["']?[ \t]{0,9}[:= ][ \t]{0,9}/gi,
    syntax: 'word',
  },
  'XML element': {
    hint: /<\//,
    lead: /<(?:\w{1,20}:)?([\w.-]{1,100})(?: [^<>]{0,200})?>\s{0,80}(?:<!\[CDATA\[)?(?=[^<]{1,4000}<\/)/g,
    syntax: 'element',
  },
  'XML element with a name attribute': {
    hint: /<\//,
    lead: / (?:name|key)="([\w.:-]{1,100})"[^<>]{0,80}>/g,
    syntax: 'element',
  },
  'XML name and value elements': {
    hint: /<\//,
    lead: />([\w.-]{1,100})<\/(?:key|name)>\s{0,80}<(?:string|value)>/gi,
    syntax: 'element',
  },
  'multipart field': {
    hint: /form-data/,
    lead: /; name="([^"\r\n]{1,100})"\r?\n(?:Content-[^\r\n]{1,100}\r?\n){0,3}\r?\n/g,
    syntax: 'element',
  },
  'pair in a call or a list': {
    hint: QUOTE_COMMA,
    lead: /[([]\s{0,40}["'][#]?([\w.-]{1,100})["'],\s{0,40}(?!["'](?:user(?:name)?|email|name|id|[a-z_]{0,20}(?:token|key|secret|password))["'])/g,
    syntax: 'literal',
  },
  'user and password in a call': {
    hint: QUOTE_COMMA,
    lead: /(?:[Aa]uth|[Ll]ogin|[Aa]uthenticate|Credentials?)\(["'][^"'\n]{1,100}["'], ?/g,
    syntax: 'literal',
    verdict: 'secret',
  },
  'setter or constructor': {
    hint: /\(["']/,
    lead: /\((?<=(?:\bset|\bwith|\.)(\w{1,60})\()/g,
    syntax: 'literal',
    verdict: 'doubtful',
  },
  'directive and value': {
    hint: /ENV |ARG |set|Set|define |_header /,
    lead: /\b(?:ENV|ARG|setx?|setenv|SetEnv|define|\w{1,12}_header|config)(?: -{1,2}\w{1,12}){0,3} +["']?([\w./:-]{0,100}[A-Z_.-][\w./:-]{0,100}|password|token)["']? +(?:--body |-b )?(?![=-])/g,
    syntax: 'inline',
  },
  'netrc and other lines of words': {
    hint: PASSWORD,
    lead: /(?:(?:^|\n)[ \t]{0,40}(?:password|requirepass|masterauth)[ \t]+(?=\S+[ \t]*(?:\r?\n|$))|\b(?:machine|login) \S{1,253}\s{1,40}password[ \t]+)(?![=:])/g,
    syntax: 'word',
    verdict: 'secret',
  },
  SQL: {
    hint: PASSWORD,
    lead: /\b(?:identified (?:with \w{1,40} )?by|(?:with|encrypted|login|set|user \S{1,64}) password|ConvertTo-SecureString(?: -String)?) +/gi,
    syntax: 'literal',
    verdict: 'secret',
  },
  'Redis, FTP and IMAP logins': {
    hint: /AUTH |PASS |LOGIN /,
    lead: /\b(?:AUTH(?: PLAIN| default)?|PASS|LOGIN \S{1,100}) /g,
    syntax: 'word',
    verdict: 'doubtful',
  },
  'Bearer or Basic credentials': {
    hint: /bearer |basic /i,
    lead: /\b(?:[Bb]earer|BEARER|Basic(?= [A-Za-z\d+/]{12})) +/g,
    syntax: 'word',
    verdict: 'doubtful',
  },
  sentence: {
    hint: SECRET_WORD,
    lead: /\b((?:[a-z]{1,16}[ _-]){0,2}[a-z]{0,16}(?:password|passphrase|secret|token|key|credentials?|auth))["']?(?: (?:is|was|to|of|provided|used|for \S{1,40}(?: is)?))?:?[ \t]{1,40}(?:\| )?(?![=:])/gi,
    syntax: 'inline',
    verdict: 'doubtful',
  },
};

export function findCarried(text: string, scan: Scan, found: Span[]): void {
  for (const { hint, lead, syntax, verdict } of Object.values(CARRIERS)) {
    if (!hint.test(text)) continue;
    lead.lastIndex = 0;
    for (let match; (match = lead.exec(text));) {
      const named = match[1] === undefined ? verdict! : scan.verdictOn(match[1]);
      if (isSensitive(named)) lead.lastIndex = findOperand(text, lead.lastIndex, verdict ?? named, syntax, scan, found);
    }
  }
}

const SECRET_DATA = /^([ \t]*)(?:stringData|data):[ \t]*\r?\n((?:\1[ \t]+.*\r?\n?){1,200})/dgm;

/** The values of a Kubernetes Secret in YAML, whatever their names. */
export function findInManifests(text: string, found: Span[]): void {
  if (!text.includes('kind: Secret')) return;
  let offset = 0;
  for (const manifest of text.split(/^(?=---)/m)) {
    for (const block of manifest.includes('kind: Secret') ? manifest.matchAll(SECRET_DATA) : []) {
      const blockAt = offset + block.indices![2]![0];
      for (const line of block[2]!.matchAll(
        /^[ \t]+(?:[\w.-]{1,253}: +)?(?![\w.-]{1,253}:)["']?([^\s"'|>$][^\r\n"']*)/dgm,
      )) {
        found.push([blockAt + line.indices![1]![0], blockAt + line.indices![1]![1]]);
      }
    }
    offset += manifest.length;
  }
}
