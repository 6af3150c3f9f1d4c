import type { Span } from '../marks.js';
import { isOpaque, isReference } from './looks.js';

interface Place {
  /** A cheap test of whether the text can hold this place. */
  hint: RegExp;
  /** Group 1 is the secret. */
  pattern: RegExp;
  /** Whether it must also look like a credential. */
  mustBeOpaque?: true;
}

const AT_SIGN = /@/;

/** Places in URLs and connection strings that hold a secret by position. */
export const URL_PLACES: Record<string, Place> = {
  'user and password': {
    hint: AT_SIGN,
    // The password runs to the `@` before the host, since people leave `@`, `#` and `/` in it unescaped.
    pattern:
      /:\/\/[^\s:/?#"']{0,100}:(?!\d{1,5}[/?#,])((?:(?!:\/\/)[^\s"]){1,1000}?)@(?![^\s@/?"',]{0,100}@|[^\s@."',]{0,60}@)/dg,
  },
  'a token as the user': {
    hint: AT_SIGN,
    pattern: /:\/\/([\w.~%+=-]{16,1000})(?::(?:x-oauth-basic)?)?@/dg,
    mustBeOpaque: true,
  },
  'Go DSN': { hint: /@(?:tcp|unix)\(/, pattern: /:(?<=\w:)([^\s:"']{1,200})@(?:tcp|unix)\(/dg },
  'Oracle DSN': {
    hint: /oracle:|sqlplus|pdp /,
    pattern: /(?:jdbc:oracle:\w{1,8}:|\b(?:sqlplus|expdp|impdp) (?:-\w )?)\w{1,64}\/(\S{1,200})@/dg,
  },
  'user, password and host with no scheme': {
    hint: AT_SIGN,
    pattern: /:(?<=(?:^|[\s"'=])(?!mailto|sip|npm)[\w.-]{1,64}:)([^\s:@/"']{6,200})@[\w-]{1,63}[.:]\w/dg,
    mustBeOpaque: true,
  },
  '.pgpass line': {
    hint: /:(?:\d{4,5}|\*):/,
    pattern: /^[\w.*-]{1,253}:(?:\d{4,5}|\*):[A-Za-z_*][\w*-]{0,63}:[A-Za-z_*][\w*-]{0,63}:(\S{1,256})$/dgm,
  },
  'Slack webhook': {
    hint: /hooks\.slack/,
    pattern: /hooks\.slack\.com\/[a-z]{1,12}\/(?:[A-Z\d]{1,20}\/){1,3}(\w{8,400})/dg,
  },
  webhook: {
    hint: /hook|with\/key/,
    pattern:
      /(?:\/\/hooks?\.[\w.-]{1,60}|\/(?:IncomingWebhook|web-?hooks?\w{0,2}|hooks?|with\/key))\/(?:(?:[a-z-]{1,20}|[\dA-Z]{1,20})\/){0,5}(?![\w@/-]{0,100}\.[a-z])([\w@/-]{12,400})/dg,
    mustBeOpaque: true,
  },
  'a key in the path': {
    hint: /infura|alchemy|quiknode|hc-ping|(?:key|token|reset|password|magic|link|verify|invite)\//,
    pattern:
      /(?:(?:infura\.io|alchemy(?:api)?\.(?:com|io))(?:\/ws)?\/v\d|quiknode\.pro|hc-ping\.com|\/(?:api-?key|token|reset(?:-password)?|password-reset|magic(?:-link)?|verify|invite))\/(?!0x)([\w-]{16,400})/dg,
    mustBeOpaque: true,
  },
};

const ROWS = Object.values(URL_PLACES);

export function findInUrls(text: string, found: Span[]): void {
  for (const { hint, pattern, mustBeOpaque } of ROWS) {
    if (!hint.test(text)) continue;
    pattern.lastIndex = 0;
    for (let match; (match = pattern.exec(text));) {
      const secret = match[1]!;
      if (mustBeOpaque ? isOpaque(secret) : !isReference(secret)) found.push(match.indices![1]!);
    }
  }
}
