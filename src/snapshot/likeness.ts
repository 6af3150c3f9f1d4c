// Tells which snapshots are of the same trouble, so that the copies can be limited and the first one kept.
import type { Entry } from '../chain/entry.js';
import { LF } from '../chain/encode.js';
import { sha256 } from '../chain/hash.js';
import { wordingOf } from '../chain/sameness.js';
import { unseal } from '../chain/seal.js';
import type { Contents } from '../ring/contents.js';

/** Two digests. Both are equal for things that went wrong in the same way. */
export type Likeness = [cause: string, message: string];

const FIRST_FRAME = /^\s*at .*/m;

/** `id` is that of a run, which its message may quote. */
export function likenessOf(cause: string, message: string, id?: string): Likeness {
  return [sha256(cause).slice(0, 8), sha256(wordingOf(message, id)).slice(0, 8)];
}

/** By how the process ended, and by its last line unless that is a success. It is the same across restarts. */
export function likenessOfCrash({ body, process }: Contents): Likeness {
  const last = unseal(body.subarray(body.lastIndexOf(LF, -2) + 1, -1)) as Entry | undefined;
  const failure = last?.ok ? undefined : last;
  const { how, code, signal, stack } = process?.ending ?? {};
  const place = FIRST_FRAME.exec(failure?.stack ?? stack ?? '')?.[0];
  return likenessOf([how, code, signal, failure?.code, place].join(), `${failure?.tool} ${failure?.error}`);
}
