// What Redis's commands and errors mean. A command is its words: the name in capitals, and then its arguments.
import type { Outcome } from '../../outcome/outcome.js';

const anyOf = (names: string): RegExp => new RegExp(`^(?:${names.trim().split(/\s+/).join('|')})$`);

/** Any other command counts as a write. */
export const READ = anyOf(`
  M?GET GETRANGE GETBIT STRLEN BITCOUNT BITPOS EXISTS TYPE P?TTL P?EXPIRETIME KEYS [HSZ]?SCAN DBSIZE DUMP OBJECT
  HM?GET HGETALL HKEYS HVALS HEXISTS HSTRLEN HRANDFIELD [HLX]LEN LINDEX LPOS LRANGE [SZ]CARD SMEMBERS SM?ISMEMBER
  SRANDMEMBER [SZ](?:DIFF|INTER|UNION) Z(?:REV)?RANGE(?:BYSCORE|BYLEX)? Z(?:REV)?RANK ZM?SCORE Z(?:LEX)?COUNT
  X(?:REV)?RANGE XREAD XINFO XPENDING PFCOUNT GEO(?:DIST|HASH|POS|SEARCH) JSON\\.M?GET FT\\.(?:SEARCH|AGGREGATE) \\w+_RO
  PING ECHO INFO TIME ROLE COMMAND PUBSUB SELECT (?:UN)?WATCH MULTI QUIT [PS]?(?:UN)?SUBSCRIBE`);
/** What clients send by themselves on a new connection. They put up with a server that lacks some of it. */
export const HANDSHAKE = anyOf('HELLO AUTH CLIENT SELECT READONLY INFO');
export const LOGIN = anyOf('HELLO AUTH');
export const SUBSCRIPTION = /^([PS]?)(UN)?SUBSCRIBE$/;

const SECONDS_LAST = anyOf('B[LR]POP BRPOPLPUSH BLMOVE BZPOP(?:MIN|MAX)');
const SECONDS_FIRST = anyOf('B[LZ]MPOP');

/** How long the server may hold back its answer, if this is a blocking command. */
export function blockMsOf(words: string[]): number | undefined {
  const name = words[0]!;
  const orForever = (ms: number): number => (ms > 0 ? ms : Infinity);
  if (SECONDS_LAST.test(name)) return orForever(1000 * Number(words.at(-1)));
  if (SECONDS_FIRST.test(name)) return orForever(1000 * Number(words[1]));
  if (name === 'WAIT' || name === 'WAITAOF') return orForever(Number(words.at(-1)));
  const at = name.startsWith('XREAD') ? words.findIndex((word) => word.toUpperCase() === 'BLOCK') : -1;
  return at < 0 ? undefined : orForever(Number(words[at + 1]));
}

export const utf8Of = (latin1: string): string => Buffer.from(latin1, 'latin1').toString();

export function passwordIn(words: string[]): string | undefined {
  if (words[0] === 'AUTH') return words.at(-1);
  return words[0] === 'HELLO' && words[2]?.toUpperCase() === 'AUTH' ? words[4] : undefined;
}

/** The server will take no command from this client. */
export const REFUSAL = /^(?:NOAUTH|WRONGPASS|DENIED|ERR (?:invalid password|max number of clients|DB index))/;
/** The client is to load its script or ask another node, or what it wanted to create is there. */
const EXPECTED = anyOf('NOSCRIPT MOVED ASK TRYAGAIN BUSYGROUP');
/** A shorter argument is also a part of many words. */
const MIN_SOUGHT_CHARS = 4;
const MAX_SOUGHT_CHARS = 32;

/** Errors repeat arguments, mostly in quotes. An argument may hold quotes too, so all that is between two goes. */
function withoutValues(error: string, [name, ...values]: string[]): string {
  let text = error.replace(/,? with args beginning with.*/s, '');
  text = text.replace(/(?<!\w)['"`](?:.*['"`]|.*)/s, (quoted) =>
    quoted.slice(1, -1).toUpperCase().split('|')[0] === name && /^.[\w.|-]+.$/.test(quoted) ? quoted : "'…'",
  );
  for (const value of values) {
    const at = value.length < MIN_SOUGHT_CHARS ? -1 : text.indexOf(value.slice(0, MAX_SOUGHT_CHARS));
    if (at >= 0) text = value.length > MAX_SOUGHT_CHARS ? `${text.slice(0, at)}…` : text.replaceAll(value, '…');
  }
  return text;
}

export function outcomeOfError(error: string, words: string[]): Outcome {
  const first = /^[A-Z]{3,16}(?= |$)/.exec(error)?.[0] ?? '';
  // A script may answer with an argument. But one that is only a part of the code, as `GROUP` of `NOGROUP`, spoils none.
  const kept = words.slice(1).some((word) => word.startsWith(first)) ? '' : first;
  const [code, text] = [kept || 'ERR', kept + withoutValues(utf8Of(error.slice(kept.length)), words.map(utf8Of))];
  if (EXPECTED.test(code)) return { ok: null, note: `answered with ${code}` };
  return { ok: false, code, error: text, fault: /^ERR no such key/.test(text) ? 'not-found' : undefined };
}
