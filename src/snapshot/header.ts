import crypto, { type KeyObject } from 'node:crypto';
import type { OpenCall } from '../chain/entry.js';
import type { FailingTool } from '../chain/failing-tools.js';
import { canonicalJson } from '../chain/json.js';
import type { ProcessFacts } from '../chain/process.js';
import type { RunFacts } from '../chain/run-facts.js';
import { seal } from '../chain/seal.js';
import type { ImportNote, MappedSites } from '../chain/trail.js';
import { FORMAT_VERSION } from '../chain/version.js';
import type { Contents } from '../ring/contents.js';
import type { Likeness } from './likeness.js';

/** What took a snapshot. All but `manual` are automatic, and count towards `maxSnapshots`. */
export type Trigger = 'manual' | 'freeze' | 'watchdog' | 'crash' | 'stopped' | 'run' | 'open-run';

/** How often a bot has crashed in one way, this time included, and when it first did. */
export interface Crashes {
  count: number;
  since: string;
}

/** Why a snapshot is taken. Its texts must be redacted already. */
export interface SnapshotCause {
  reason: string;
  trigger: Trigger;
  guard?: string;
  stack?: string;
  mappedSites?: MappedSites;
  imported?: ImportNote;
  /** On a snapshot of one run, or of a crash. */
  likeness?: Likeness;
  /** On the snapshot of a process that ended badly. */
  crashes?: Crashes;
}

/** A snapshot's first line. */
export interface Header extends Omit<SnapshotCause, 'trigger'> {
  blackbox: number;
  session: string;
  at: string;
  pid: number;
  host: string;
  firstN: number;
  /** How many lines it holds from `firstN` on, counting those that were damaged or missing already. */
  lines: number;
  head: string;
  trigger?: Trigger;
  sinceN?: number;
  chainId?: string;
  openCalls?: OpenCall[];
  failingTools?: FailingTool[];
  process?: ProcessFacts;
  torn?: number[];
  /** On a snapshot of one run: its id. */
  run?: string;
  runFacts?: RunFacts;
  /** On a snapshot of one run: the ring's last `n` when it was taken. */
  ringN?: number;
  /** On a snapshot of one run: how far each line's `n` is past that of the line before. The first is 0. */
  steps?: number[];
  /** On a snapshot of one run: SHA-256 of its rows of results, each with its LF. */
  resultsHash?: string;
  /** Ed25519, in base64, over the header without `signature` and `xxh`. */
  signature?: string;
}

export function headerFor(contents: Contents, cause: SnapshotCause, at: string): Header {
  const {
    session,
    pid,
    host,
    sinceN,
    firstN,
    lastN,
    head,
    openCalls,
    torn,
    chainId,
    failingTools,
    process = {},
  } = contents;
  return {
    ...cause,
    ...{ blackbox: FORMAT_VERSION, session, at, pid, host, sinceN, firstN, lines: lastN - firstN + 1, head },
    ...{ chainId, failingTools },
    ...(Object.keys(process).length > 0 && { process }),
    ...(openCalls.length > 0 && { openCalls }),
    ...(torn.length > 0 && { torn }),
    ...contents.header,
  };
}

function signedBytes(header: Header): Buffer {
  return Buffer.from(canonicalJson({ ...header, signature: undefined, xxh: undefined }));
}

export function encodeHeader(header: Header, signingKey: KeyObject | undefined): string {
  return seal({
    ...header,
    signature: signingKey && crypto.sign(null, signedBytes(header), signingKey).toString('base64'),
  });
}

export function isSignedBy(header: Header, publicKey: KeyObject): boolean {
  const { signature } = header;
  return (
    typeof signature === 'string' &&
    crypto.verify(null, signedBytes(header), publicKey, Buffer.from(signature, 'base64'))
  );
}

export function isHeader(value: Record<string, unknown>): value is Record<string, unknown> & Header {
  const { blackbox, session, reason, at, head, firstN, lines } = value;
  const hasTexts = [session, reason, at, head].every((text) => typeof text === 'string');
  return hasTexts && [blackbox, firstN, lines].every(Number.isSafeInteger);
}
