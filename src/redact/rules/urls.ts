import type { Span } from '../marks.js';
import { isOpaque, isReference } from './looks.js';

interface Place {
  /** Group 1 is the secret. */
  pattern: RegExp;
  /** Whether it must also look like a credential. */
  opaque?: true;
}

/** Places in URLs and connection strings that hold a secret by position. */
export const URL_PLACES: Record<string, Place> = {
  // The password runs to the last `@`, since people leave `@`, `#` and `/` in it unescaped.
  'user and password': {
    pattern:
      /:\/\/[^\s:/?#"']{0,100}:(?!\d{1,5}[/?#,])((?:(?!:\/\/)[^\s"]){1,1000}?)@(?=[\w.[\]%:,${}-]{0,253}(?:[/?#\s"'`);<>\\]|$))/dg,
  },
  'a token as the user': { pattern: /:\/\/([\w.~%+=-]{16,1000})(?::(?:x-oauth-basic)?)?@/dg, opaque: true },
  'Go DSN': { pattern: /:(?<=\w:)([^\s:"']{1,200})@(?:tcp|unix)\(/dg },
  'Oracle DSN': { pattern: /(?:jdbc:oracle:\w{1,8}:|\b(?:sqlplus|expdp|impdp) (?:-\w )?)\w{1,64}\/([^\s@]{1,200})@/dg },
  'user, password and host with no scheme': {
    pattern: /:(?<=(?:^|[\s"'=])(?!mailto|sip|npm)[\w.-]{1,64}:)([^\s:@/"']{6,200})@[\w-]{1,63}[.:]\w/dg,
    opaque: true,
  },
  '.pgpass line': { pattern: /^[\w.*-]{1,253}:(?:\d{4,5}|\*):[A-Za-z_*][\w*-]{0,63}:[A-Za-z_*][\w*-]{0,63}:(\S+)$/dgm },
  webhook: {
    pattern:
      /(?:\/\/hooks?\.[\w.-]{1,60}|\/(?:[Ii]ncoming[Ww]ebhook|web-?hooks?\w{0,2}|hooks?|with\/key))\/(?:(?:[a-z-]{1,20}|[\dA-Z]{1,20})\/){0,5}([\w@/-]{6,400})/dg,
    opaque: true,
  },
  'a key in the path': {
    pattern:
      /(?:(?:infura\.io|alchemy(?:api)?\.(?:com|io))(?:\/ws)?\/v\d|quiknode\.pro|hc-ping\.com|\/(?:api-?key|token|reset(?:-password)?|password-reset|magic(?:-link)?|verify|invite))\/(?!0x)([\w-]{16,400})/dg,
    opaque: true,
  },
};

export function findInUrls(text: string, found: Span[]): void {
  for (const { pattern, opaque } of Object.values(URL_PLACES)) {
    pattern.lastIndex = 0;
    for (let match; (match = pattern.exec(text));) {
      const secret = match[1]!;
      if (opaque ? isOpaque(secret) : !isReference(secret)) found.push(match.indices![1]!);
    }
  }
}
