// Tells which snapshots are of the same trouble, so that the copies can be limited and the first one kept.
import type { Entry } from '../chain/entry.js';
import { LF } from '../chain/encode.js';
import { sha256 } from '../chain/hash.js';
import { unseal } from '../chain/seal.js';
import type { Contents } from '../ring/contents.js';

/** Two digests. Both are equal for things that went wrong in the same way. */
export type Likeness = [cause: string, message: string];

const FIRST_FRAME = /^\s*at .*/m;

/** A message without its ids, email addresses, counts and masks. An HTTP status stays. */
function wording(message: string, id: string | undefined): string {
  const quotedId = id && new RegExp(`(?<![\\w•-])${id.replace(/\W/g, '\\$&')}(?![\\w•-])`, 'g');
  return (quotedId ? message.replace(quotedId, '#') : message).replace(
    /(?:HTTP|status|code)\W{1,3}\d{3}\b|[\w.+-]{1,64}@[\w.-]+|[\w•-]+/gi,
    (word) => (/^[\w•-]*\d|@/.test(word) ? '#' : word),
  );
}

/** `id` is that of a run, which its message may quote. */
export function likenessOf(cause: string, message: string, id?: string): Likeness {
  return [sha256(cause).slice(0, 8), sha256(wording(message, id)).slice(0, 8)];
}

/** By how the process ended, and by its last line unless that is a success. It is the same across restarts. */
export function likenessOfCrash({ body, process }: Contents): Likeness {
  const last = unseal(body.subarray(body.lastIndexOf(LF, -2) + 1, -1)) as Entry | undefined;
  const failure = last?.ok ? undefined : last;
  const { how, code, signal, stack } = process?.ending ?? {};
  const place = FIRST_FRAME.exec(failure?.stack ?? stack ?? '')?.[0];
  return likenessOf([how, code, signal, failure?.code, place].join(), `${failure?.tool} ${failure?.error}`);
}
