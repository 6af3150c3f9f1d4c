import type { Span } from '../marks.js';
import { anyOf, FILE_EXTENSION, isName, isWordy, JUDGED_CHARS, readsAsWords } from './looks.js';
import { type Scan, wordsOf } from './names.js';

/** UUIDs and hashes: the most common harmless runs. */
export const HEX_ID = /^[\da-f-]+$/;
const PATH_STEP = /[^/+]{20,}/g;
// Up to four short labels, as in `acme_live_` or `dp.st.prod.`.
const PREFIX = /^(?:(?:[a-z][a-z\d]{0,15}|[A-Z][A-Z\d]{1,9}|[A-Z][a-z]{2,12}|\d{1,13})[_.-]{1,2}){1,4}(?=.{16})/;
const CREDENTIAL_LABEL = /^(?:[a-z]{0,8}(?:secret|token|pat|apikey)|sk|ak|rk|sec|tok|priv|private|access|refresh)$/;
// These say credential too, unless the prefix starts as an id does: `pk_live_`, `cache-key-`.
const WEAK_LABEL = /^(?:[a-z]{0,8}key|api|auth|live|prod|production|sandbox)$/;
const ID_LABEL = anyOf(
  [
    /toolu|srvtoolu|mcptoolu|tooluse|call|msg|msgbatch|chatcmpl|cmpl|resp|rs|fc|ws|asst|thread|run|step|vs|ft|ftjob|gen/,
    /id|req|request|file|batch|conv|item|event|evt|trace|span|task|job|user|usr|org|proj|project|acct|account|team/,
    /cus|pi|ch|cs|sub|price|order|txn|tx|doc|dpl|prj|session|agent|worker|pk|pub|public|cntr|container|node|pod/,
    /sha|md|blake|hash|digest|nonce|state/,
  ],
  '^(?:%)$',
);
// Hex after one of these is a commit or a hash.
const BUILD_LABEL =
  /^(?:commit|rev|ref|tag|git|pr|ci|rc|build|release|cache|te?mp|test|backup|snapshot|layer|chunk|image|img|app|web|src|lib|dev|db|pkg|log)$/;
// Addresses, content ids, public keys and files, which look random by design.
const PUBLIC_SHAPE = anyOf(
  [
    /0x[\da-fA-F]+$|(?:bc1|tb1|cosmos1|osmo1|addr1|npub1|note1|nevent1|age1|baf[ky])[a-z\d]+$|[xyz]pub|G[A-Z2-7]{55}$/,
    /(?:[13Tr][1-9A-HJ-NP-Za-km-z]{32,33}|(?:Qm)?[1-9A-HJ-NP-Za-km-z]{43,44})$/, // base58
    /(?:[pnbrqkPNBRQK1-8]{1,8}\/){7}[pnbrqkPNBRQK1-8]{1,8}$/, // a chess position
    /-{4}|AAAA[BCE]|MI[IG]|MF[kw]|MCow|12D3Koo|16Uiu2|iVBOR|R0lGOD|UklGR|\/9j\/|JVBER|UEsDB|H4sI/,
    /(?:PL[\w-]{32}|1[\w-]{32}|1[\w-]{43})$/, // YouTube's playlists and Google Drive's files
  ],
  '^(?:%)',
);
const UUID = /^[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}$/i;
// After `%`, `\` or a terminal's `ESC [` the run starts inside an escape, and is judged again once that is undone.
const PUBLIC_LEAD =
  // eslint-disable-next-line no-control-regex
  /(?:base64,|sha\d{1,3}[:=]|h1:|ssh-\w+ |nistp\d+ |\?b\?|-----\s{1,4}|[%\\]|\x1b\[)$/i;
// A file or a certificate in base64 is broken into lines, which source code may quote.
const LINE_BEFORE = /[A-Za-z\d+/]{40}(?:["'][ +\\]{0,3}\r?\n[ \t]{0,40}b?["']|\\?\r?\n)$/;
const LINE_AFTER = /["']?[ +\\]{0,3}\r?\n[ \t]{0,40}b?["']? ?[A-Za-z\d+/]{4}(?:[A-Za-z\d+/]{12}|[A-Za-z\d+/]{0,12}=)/y;
const ALPHABET = /abcdefghijk|ABCDEFGHI?JKL/;
const NAME_BEFORE = /(?<![\w-])([A-Za-z][\w-]*(?: key| token)?)["'\]]{0,2}( ?[:=] ?| is | |>)["'[<]{0,2}$/;
const WHOLE_WORD = /(?<=^|[._])[a-z]{3,}(?=[._]|$)/g;
const HASH_BYTES = [28, 32, 48, 64];
// What follows a token after a colon belongs to it.
const NEXT_PART = /:[\w+/-]{16,256}={0,2}/y;
const MIME_LINE_CHARS = 76;
const LEAD_CHARS = 48;

/** `secret` is masked wherever it stands, and `random` unless a name says that it is public. */
type Finding = 'secret' | 'random' | 'harmless';

/** Long random strings, after an unknown prefix or none. */
export function findRandom(text: string, runs: Span[], scan: Scan, found: Span[], isPublic: boolean): void {
  for (const [index, runEnd] of runs) {
    const whole = text.slice(index, runEnd);
    if (HEX_ID.test(whole)) continue;
    const run = whole.slice(0, lengthWithoutFullStop(whole));
    LINE_AFTER.lastIndex = runEnd;
    if (run.length === MIME_LINE_CHARS && !/[_.-]/.test(run) && LINE_AFTER.test(text)) continue;
    const isPath = /[/+]/.test(run) && !isBase64(run);
    for (const { 0: word, index: offset } of isPath ? run.matchAll(PATH_STEP) : [{ 0: run, index: 0 }]) {
      const finding = judge(word, isPath, scan);
      if (finding === 'secret' || (finding === 'random' && !isPublic && !followsPublicName(text, index, scan))) {
        const end = (NEXT_PART.lastIndex = index + offset + word.length);
        found.push([
          index + offset,
          NEXT_PART.test(text) ? NEXT_PART.lastIndex : end,
          finding === 'random' ? 'here' : undefined,
        ]);
      }
    }
  }
}

function lengthWithoutFullStop(run: string): number {
  let length = run.length;
  while (run[length - 1] === '.') length--;
  return length;
}

function isMixed(text: string): boolean {
  return /[a-z]/.test(text) && /[A-Z]/.test(text);
}

function isBase64(run: string): boolean {
  const body = run.slice(PREFIX.exec(run)?.[0].length ?? 0, JUDGED_CHARS);
  return !/[_.~-]|\/[a-z]{3,}\/[a-z]{1,20}\/|^\/?[a-z]{3,}\/|^\/\//.test(body) && isMixed(body) && !isWordy(body);
}

function judge(word: string, isInPath: boolean, scan: Scan): Finding {
  if (FILE_EXTENSION.test(word.slice(-10)) || PUBLIC_SHAPE.test(word)) return 'harmless';
  const prefix = PREFIX.exec(word)?.[0] ?? '';
  const body = word.slice(prefix.length, prefix.length + JUDGED_CHARS);
  // A test's full name, or another long path of names.
  if ((body.match(WHOLE_WORD) ?? []).filter(isWordy).length >= 2 && !/\d{3}|(?:\d\D+){3}/.test(body)) return 'harmless';
  const labels = wordsOf(prefix);
  const isId =
    ID_LABEL.test(labels[0] ?? '') || labels.at(-1) === 'id' || (BUILD_LABEL.test(labels[0] ?? '') && !isMixed(body));
  const saysCredential = labels.some((label) => CREDENTIAL_LABEL.test(label));

  if (saysCredential && !isId && UUID.test(word.slice(-36))) return 'secret';
  if ((saysCredential || (!isId && labels.some((label) => WEAK_LABEL.test(label)))) && isRandom(body, 16)) {
    return labels.length === 1 && isInPath ? 'random' : 'secret';
  }
  if (isId || (prefix === '' && ALPHABET.test(body)) || !isRandom(body, isMixed(body) ? 18 : 22)) return 'harmless';
  if (prefix === '') return isInPath ? 'harmless' : judgeBare(word, scan);
  return isTokenAfter(prefix, body, isInPath) ? 'random' : 'harmless';
}

/** Ids tend to follow a word, and to be shorter or to start with a time. Tokens tend to follow an abbreviation. */
function isTokenAfter(prefix: string, body: string, isInPath: boolean): boolean {
  if (/[A-Za-z\d-]{20}\.[A-Za-z\d]{32}/.test(body)) return true;
  if (/^[\da-f-]+$/i.test(body)) {
    if (!/^[\da-f]{32}/i.test(body)) return false;
    if (prefix.endsWith('_')) return prefix.length <= 8 || body.length > 32;
    return !isInPath && /^[A-Za-z]{2,6}[.-]$/.test(prefix) && (prefix.length <= 4 || !isWordy(prefix));
  }
  if (!isMixed(body)) return body.length >= 28 && !isInPath && !/[.-]/.test(body);
  const isAbbreviation = /^(?:[A-Za-z\d]{2,}[_-]|[sbr]\.)$/.test(prefix) && (prefix.length <= 4 || !isWordy(prefix));
  return (
    body.length >= 28 || (isAbbreviation && !isInPath && !/^[0-3]/.test(body)) || /^[a-z]+_\w{8}_/.test(prefix + body)
  );
}

function judgeBare(word: string, scan: Scan): Finding {
  if (/^[A-Z]{0,8}[a-z\d]{40,}$/.test(word) && /^(?:[^g-z]*[g-z]){5}/.test(word) && /\d/.test(word)) return 'random';
  // `SM` before hex, or a mangled name, has both cases but not throughout.
  const isScrambled = /[a-z]/.test(word) && /^.{4}(?:[^A-Z]*[A-Z]){4}/.test(word.slice(0, JUDGED_CHARS));
  if (word.length < 30 || !isScrambled || UUID.test(word.slice(-36))) return 'harmless';
  if (/(?:^|\.)(?:[a-z]{3,20}|[A-Z][a-z]{3,20})\./.test(word.slice(0, JUDGED_CHARS))) return 'harmless';
  const decoded = Buffer.from(word, 'base64').toString('latin1');
  // A window may end in mid-character, so the last bytes prove nothing.
  if (/^[\t\n\r -~]+$/.test(decoded.slice(0, -2))) return scan.holdsSecret(decoded) ? 'secret' : 'harmless';
  // Standard base64 is a file if it is long, and a hash if it has the size of one.
  const isStandard = /[+/=]/.test(word) && !/[_-]/.test(word);
  const isData =
    word.length > 2 * JUDGED_CHARS || (isStandard && (word.length > 100 || HASH_BYTES.includes(decoded.length)));
  return isData ? 'harmless' : 'random';
}

/** One long stretch, or mostly scrambled case; so not the short groups of a UUID or a slug. */
function isRandom(body: string, leastChars: number): boolean {
  if (body.length < leastChars || /^(?:[\d_.-]+[A-Za-z]?|[a-z]{1,23})$/.test(body)) return false;
  if (isWordy(body) || readsAsWords(body)) return false;
  const pieces = body.split(/[_.~-]/).filter((piece) => !isName(piece));
  if (pieces.some((piece) => piece.length >= leastChars)) return true;
  return pieces.filter(isMixed).join('').length >= Math.max(10, 0.4 * body.length);
}

function followsPublicName(text: string, start: number, scan: Scan): boolean {
  const lead = text.slice(Math.max(0, start - LEAD_CHARS), start);
  if (PUBLIC_LEAD.test(lead) || LINE_BEFORE.test(text.slice(Math.max(0, start - 2 * LEAD_CHARS), start))) return true;
  const [, name, sign] = NAME_BEFORE.exec(lead) ?? [];
  // `after=…` names a cursor, and `after …` is only prose.
  if (name === undefined || (sign === ' ' && /^(?:after|before|next|account)$/i.test(name))) return false;
  return scan.verdictOn(name) === 'public';
}
