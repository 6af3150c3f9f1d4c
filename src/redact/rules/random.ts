import type { Span } from '../marks.js';
import { FILE_EXTENSION, isWordy, JUDGED_CHARS } from './looks.js';
import { wordsOf } from './names.js';
import type { Scan } from './scan.js';

const RUN = /(?<![\w+/.~-])[\w+/.~-]{20}[\w+/.~-]*={0,2}/g;
const PATH_STEP = /[^/+]{20,}/g;
// Up to four short labels, as in `acme_live_` or `dp.st.prod.`.
const PREFIX = /^(?:(?:[a-z][a-z\d]{0,15}|[A-Z][A-Z\d]{1,9}|[A-Z][a-z]{2,12}|\d{1,13})[_.-]{1,2}){1,4}(?=.{16})/;
const CREDENTIAL_LABEL =
  /^(?:[a-z]{0,8}(?:key|secret|token|pat)|sk|ak|rk|sec|tok|api|auth|priv|private|access|refresh|live)$/;
const ID_LABEL = new RegExp(
  '^(?:toolu|srvtoolu|mcptoolu|tooluse|call|msg|msgbatch|chatcmpl|cmpl|resp|rs|fc|ws|req|request|run|step|asst|thread|' +
    'file|batch|vs|ft|ftjob|gen|conv|item|event|evt|trace|span|task|job|user|usr|org|proj|project|acct|account|cus|pi|' +
    'ch|cs|sub|price|order|txn|tx|doc|dpl|prj|team|session|id|pk|pub|public|sha|md|blake|commit|build|cache|tmp|temp|' +
    'container|cntr|snapshot|node|pod|layer|release|chunk|hash|digest|state|rev|test|backup|image|img|worker|agent)$',
);
// Addresses, content ids and public keys, which look random by design.
const PUBLIC_SHAPE = new RegExp(
  '^(?:0x[\\da-fA-F]+$|(?:bc1|tb1|cosmos1|addr1|npub1|age1|baf[ky])[a-z\\d]+$|[xyz]pub|AAAA[BCE]|MI[IG]|MF[kw]|' +
    'iVBOR|R0lGOD|UklGR|JVBER|UEsDB|H4sI|PL[\\w-]{32}$|1[\\w-]{32}$|1[\\w-]{43}$|G[A-Z2-7]{55}$|' +
    '(?:[13Tr][1-9A-HJ-NP-Za-km-z]{32,33}|(?:Qm)?[1-9A-HJ-NP-Za-km-z]{43,44})$)',
);
const PUBLIC_LEAD = /(?:base64,|sha\d{1,3}[:=]|h1:|ssh-\w+ |nistp\d+ |(?:^|\n)[A-Za-z\d+/]{40,}\r?\n|[%\\])$/i;
const NAME_BEFORE = /([A-Za-z][\w-]*(?: key| token)?)["'\]]{0,2}(?: ?[:=] ?| is | |>)["'[]{0,2}$/;
const LEAD_CHARS = 80;

/** Long random strings, with an unknown prefix or none. `isPublic` leaves only those whose prefix says credential. */
export function findRandom(text: string, scan: Scan, found: Span[], isPublic: boolean): void {
  for (const { 0: whole, index } of text.matchAll(RUN)) {
    const run = whole.slice(0, lengthWithoutFullStop(whole));
    const isPath = /[/+]/.test(run) && !isBase64(run);
    const words = isPath ? run.matchAll(PATH_STEP) : [{ 0: run, index: 0 }];
    for (const { 0: word, index: offset } of words) {
      const start = index + offset;
      const finding = judge(word, isPath, scan);
      if (finding === 'harmless') continue;
      if (finding === 'secret' || !(isPublic || followsPublicName(text, index, scan))) {
        found.push([start, start + word.length]);
      }
    }
  }
}

function lengthWithoutFullStop(run: string): number {
  let length = run.length;
  while (run[length - 1] === '.') length--;
  return length;
}

function isBase64(run: string): boolean {
  const body = run.slice(PREFIX.exec(run)?.[0].length ?? 0, JUDGED_CHARS);
  return !/[_.~-]|\/[a-z]{3,}\/[a-z]{3,}\/|^\/?[a-z]{3,}\//.test(body) && isMixed(body) && !isWordy(body);
}

function isMixed(text: string): boolean {
  return /[a-z]/.test(text) && /[A-Z]/.test(text);
}

type Finding = 'secret' | 'random' | 'harmless';

function judge(word: string, isInPath: boolean, scan: Scan): Finding {
  if (FILE_EXTENSION.test(word.slice(-10))) return 'harmless';
  const prefix = PREFIX.exec(word)?.[0] ?? '';
  const body = word.slice(prefix.length, prefix.length + JUDGED_CHARS);
  const labels = wordsOf(prefix);
  const isId = labels.length > 0 && (ID_LABEL.test(labels[0]!) || labels.at(-1) === 'id');
  const credentialAt = labels.findIndex((label) => CREDENTIAL_LABEL.test(label));
  const isCredential = credentialAt >= 0 && !(isId && /^(?:live|api|key)$/.test(labels[credentialAt]!));

  if (isCredential && isRandom(body, 16)) return labels.length === 1 && isInPath ? 'random' : 'secret';
  // Some prefixes hold a label that is part of the random text, so the lengths below count the whole word too.
  if (isId || !isRandom(body, 24)) return 'harmless';
  if (prefix === '') return isInPath ? 'harmless' : judgeBare(word, scan);
  if (/^[\da-f-]+$/i.test(body)) return /^[\da-f]{32}/.test(body) && prefix.endsWith('_') ? 'random' : 'harmless';
  if (!isMixed(body) && (isInPath || /[.-]/.test(body))) return 'harmless';
  return body.length >= 28 ? 'random' : 'harmless';
}

function judgeBare(word: string, scan: Scan): Finding {
  if (word.length < 32 || PUBLIC_SHAPE.test(word) || !isMixed(word)) return 'harmless';
  const decoded = Buffer.from(word, 'base64').toString('latin1');
  // A window may end in mid-character, so the last bytes prove nothing.
  if (/^[\t\n\r -~]+$/.test(decoded.slice(0, -2))) return scan.holdsSecret(decoded) ? 'secret' : 'harmless';
  // Standard base64 is mostly hashes and files. The exception is AWS's secret key, which has 40 characters.
  const isData = word.length > 2 * JUDGED_CHARS || (/[+/=]/.test(word) && word.length !== 40);
  return isData ? 'harmless' : 'random';
}

/** One long stretch, or mixed case with few separators; so not a UUID's or a slug's short groups. */
function isRandom(body: string, leastChars: number): boolean {
  if (body.length < leastChars || /^[\d_.-]+$/.test(body) || isWordy(body)) return false;
  const pieces = body.split(/[_.~-]/);
  if (pieces.some((piece) => piece.length >= leastChars && !isWordy(piece))) return true;
  const scrambled = pieces.filter((piece) => /[a-z][A-Z]|[A-Z]{2}[a-z]/.test(piece) && !isWordy(piece));
  return scrambled.join('').length >= Math.max(leastChars - 4, 0.6 * body.length);
}

function followsPublicName(text: string, start: number, scan: Scan): boolean {
  const lead = text.slice(Math.max(0, start - LEAD_CHARS), start);
  if (PUBLIC_LEAD.test(lead) || /-----\r?\n$/.test(lead)) return true;
  const name = NAME_BEFORE.exec(lead.slice(-40))?.[1];
  return (
    name !== undefined &&
    scan.verdictOn(name) === 'public' &&
    !/^(?:after|before|next|account)$/.test(name + spaceAfter(lead))
  );
}

// `after=…` names a cursor; `after …` is only prose.
function spaceAfter(lead: string): string {
  return /[a-z] $/.test(lead) ? '' : ' ';
}
