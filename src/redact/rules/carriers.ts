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

const PASSWORD = /password|identified|securestring|requirepass|masterauth/i;
const CLOSING_TAG = /<\//;
const QUOTE_AND_COMMA = /["'],/;

/** Ways to give a value a name, other than `=` and `:`. Every repeat is bounded, so each takes linear time. */
export const CARRIERS: Record<string, Carrier> = {
  'flag and value': {
    hint: /(?:^|[\s"'])--?[A-Za-z][\w.-]/,
    // Not before another flag, a redirection, or a help text's `TOKEN   what it is`.
    lead: /(?<![^\s"'])--?([A-Za-z][\w.-]{1,60})[ \t]{1,40}(?:\\\r?\n[ \t]{0,40})?(?!-[a-z-]{1,60}(?:[\s=]|$)|[<>|]{0,2}\s|[A-Z_]{1,40} {2})/g,
    syntax: 'word',
  },
  'name and value fields': {
    hint: /value/i,
    lead: /(?:name|key)["']?[ \t]{0,9}[:= ][ \t]{0,9}["']?([\w./:-]{1,100})["']?[\s,]{1,80}(?:(?:--)?type[ =]"?\w{1,20}"? )?(?:--)?["']?(?:parameter)?value["']?[ \t]{0,9}[:= ][ \t]{0,9}/gi,
    syntax: 'word',
  },
  'XML element': {
    hint: CLOSING_TAG,
    lead: /<(?:\w{1,20}:)?([\w.-]{1,100})(?: [^<>]{0,200})?>\s{0,80}(?:<!\[CDATA\[)?(?![\s<])/g,
    syntax: 'element',
  },
  'XML element with a name attribute': {
    hint: CLOSING_TAG,
    lead: / (?:name|key)="([\w.:-]{1,100})"[^<>]{0,80}>(?=[^<\n]{1,2000}<\/)/g,
    syntax: 'element',
  },
  'XML name and value elements': {
    hint: CLOSING_TAG,
    lead: />([\w.-]{1,100})<\/(?:key|name)>\s{0,80}<(?:string|value)>/gi,
    syntax: 'element',
  },
  'multipart field': {
    hint: /form-data/,
    lead: /; name="([^"\r\n]{1,100})"\r?\n(?:Content-[^\r\n]{1,100}\r?\n){0,3}\r?\n/g,
    syntax: 'element',
  },
  'pair in a call or a list': {
    hint: QUOTE_AND_COMMA,
    // Not before another name, as in `['password', 'email']`.
    lead: /[([]\s{0,40}["']#?([\w.-]{1,100})["'],\s{0,40}(?!["'](?:user(?:name)?|email|name|id|[a-z]{1,20}_(?:token|key|secret))["'])(?=(?:"[^"\n]{1,2000}"|'[^'\n]{1,2000}')\s{0,40}[)\]])/g,
    syntax: 'literal',
  },
  'user and password in a call': {
    hint: QUOTE_AND_COMMA,
    lead: /(?:auth=?|login|authenticate|credentials?|getConnection|mysqli(?:_connect)?|PDO)\((?:[^,()\n]{1,200}, ?)?["'][^"'\n]{1,100}["'], ?(?=["'][^"'\n]{1,200}["']\))/gi,
    syntax: 'literal',
    verdict: 'secret',
  },
  setter: { hint: /\(["']/, lead: /\((?<=\b(?:set|with)_?(\w{1,60})\()/g, syntax: 'literal' },
  'builder or constructor': {
    hint: /\(["']/,
    lead: /\((?<=(?:\.|new )(\w{1,60})\()/g,
    syntax: 'literal',
    verdict: 'doubtful',
  },
  'filling a password field': {
    hint: /\.(?:fill|type|send_?[kK]eys)\(/,
    lead: /password[^\n()]{0,30}\)\.(?:fill|type|send_?keys)\(|\.(?:fill|type)\([^\n(),]{0,40}password[^\n(),]{0,20}, ?/gi,
    syntax: 'literal',
    verdict: 'secret',
  },
  'Terraform variable': {
    hint: /variable "/,
    lead: /variable "([\w-]{1,100})" \{[^{}]{0,300}?default {1,20}= /g,
    syntax: 'literal',
  },
  'fallback for a variable': {
    hint: /(?:\|\||\?\?| or) ["']/,
    lead: /(?<!\w)(\w{3,100})["']?[\])]? (?:\|\||\?\?|or) /g,
    syntax: 'literal',
  },
  'directive and value': {
    hint: /(?:ENV|ARG|setx?|[Ss]et[Ee]nv|define|_header|config) /,
    lead: /\b(?:ENV|ARG|setx?|[Ss]et[Ee]nv|define|\w{1,12}_header|config)(?: -{1,2}\w{1,12}){0,3} {1,9}["']?((?=[\w/:]{0,100}[A-Z_.-])[\w./:-]{1,100}|password|token)["']? {1,40}(?![=\s-])/g,
    syntax: 'inline',
  },
  'netrc and other lines of words': {
    hint: PASSWORD,
    lead: /(?:^[ \t]{0,40}(?:password|requirepass|masterauth)[ \t]{1,40}(?=\S{1,256}[ \t]{0,9}$)|\b(?:machine|login) \S{1,253}\s{1,40}password[ \t]{1,40})(?![=:\s]|String\b)/gm,
    syntax: 'word',
    verdict: 'secret',
  },
  'SQL and PowerShell passwords': {
    hint: PASSWORD,
    lead: /\b(?:identified (?:with \w{1,40} )?by|(?:with|encrypted|login|set|user \S{1,64}) password|ConvertTo-SecureString(?: -String)?) {1,9}(?!`)/gi,
    syntax: 'literal',
    verdict: 'secret',
  },
  'Redis, FTP and IMAP logins': {
    hint: /AUTH |PASS |LOGIN /,
    lead: /\b(?:AUTH(?: PLAIN| default)?|PASS|LOGIN \S{1,100}) /g,
    syntax: 'word',
    verdict: 'doubtful',
  },
  Bearer: {
    hint: /Bearer /,
    lead: /\bBearer {1,9}(?!\w{1,20}="|(?:[Tt]okens?|[Aa]uth[a-z]{0,12}|[a-z]{1,3}|scheme|header|prefix|credentials?|bonds?|with|from)\.?(?![\w.-]))/g,
    syntax: 'word',
    verdict: 'token',
  },
  'Basic, and bearer in lower case': {
    hint: /bearer |basic /i,
    lead: /\b(?:bearer|BEARER|Basic(?= [A-Za-z\d+/]{12})) {1,9}/g,
    syntax: 'word',
    verdict: 'doubtful',
  },
  sentence: {
    hint: /(?:password|passphrase|secret|token|key|credentials?|auth)["']?[: \t]/i,
    lead: /(?:password|passphrase|secret|token|key|credentials?|auth)\b(?<=\b((?:[a-z]{1,16}[ _-]){0,2}[a-z]{1,30}))["']?(?: (?:is|was|to|of|provided|used|for \S{1,40}(?: is)?))?:?[ \t]{1,40}(?:(?:\||->|<-|→) )?(?=["'`]?[^\s([{<>=:][^\s([{<>]{5,40}(?![([{<>]))/gi,
    syntax: 'inline',
    verdict: 'doubtful',
  },
};

const ROWS = Object.values(CARRIERS);

export function findCarried(text: string, scan: Scan, found: Span[]): void {
  for (const { hint, lead, syntax, verdict } of ROWS) {
    if (!hint.test(text)) continue;
    lead.lastIndex = 0;
    for (let match; (match = lead.exec(text));) {
      const named = match[1] === undefined ? verdict! : scan.verdictOn(match[1]);
      if (!isSensitive(named)) continue;
      lead.lastIndex = findOperand(text, { at: lead.lastIndex, verdict: verdict ?? named, syntax }, scan, found);
    }
  }
}
