import { decodePieces, isIntact, lineSpans } from '../chain/decode.js';
import { LF } from '../chain/encode.js';
import { SEAL_KEY, unseal } from '../chain/seal.js';
import type { Break, Trail } from '../chain/trail.js';
import { chainOf, verifyPieces } from '../chain/verify.js';
import { FORMAT_VERSION, refuseNewerFormat, RUN_FORMAT_VERSION } from '../chain/version.js';
import { BlackboxError } from '../errors.js';
import { linesFrom, verifyContents } from '../ring/contents.js';
import type { Disk } from '../ring/disk.js';
import { type Header, isHeader } from './header.js';
import { verifyRun } from './run-snapshot.js';

export interface Snapshot {
  /** Absent if it is damaged or missing. */
  header?: Header;
  trail: Trail;
  /** What a run kept for a rerun. */
  resultRows?: Buffer[];
}

/** More than any header takes. */
const OPENING_BYTES = 256 * 1024;
const BOM = Buffer.from('\ufeff');
const VERSION = /^\{.*?"blackbox": ?(\d+)[,}]/;

/** The keys that a trail has only if its header has them. */
const OPTIONAL_KEYS = ['run', 'runFacts', 'guard', 'stack', 'imported', 'failingTools', 'mappedSites'] as const;

/** The `n` under which a damaged or missing header is reported. */
export const HEADER_N = 0;

function splitHeader(bytes: Buffer, path: string): { header?: Header; firstLine: Buffer; body: Buffer } {
  const from = bytes.subarray(0, BOM.length).equals(BOM) ? BOM.length : 0;
  const [{ start, end } = { start: 0, end: 0 }] = lineSpans(bytes, from);
  const firstLine = bytes.subarray(start, end);
  const sealed = unseal(firstLine);
  // A newer format may seal its header in another way.
  refuseNewerFormat(
    sealed ? sealed.blackbox : Number(VERSION.exec(firstLine.toString('latin1', 0, OPENING_BYTES))?.[1]),
    path,
    firstLine.includes('"steps":') ? RUN_FORMAT_VERSION : FORMAT_VERSION,
  );
  if (sealed && isHeader(sealed)) return { header: sealed, firstLine, body: bytes.subarray(end) };
  return { firstLine, body: bytes.subarray(start) };
}

function notASnapshot(path: string, firstLine: Buffer): BlackboxError {
  let problem = 'is not a snapshot: it has no header and no recorded line. For a log of your own, use blackbox import';
  if (firstLine.length === 0) problem = 'is not a snapshot: it is empty';
  if (firstLine.includes('"blackbox"'))
    problem = 'is a snapshot that was reformatted or cut short: none of its checksums hold';
  return new BlackboxError('BLACKBOX_UNREADABLE', `${path} ${problem}.`);
}

/** A snapshot's header, without reading its lines. */
export function readHeader(disk: Disk, path: string): Header | undefined {
  return splitHeader(disk.read(path, OPENING_BYTES), path).header;
}

/** The lines outlive their header: they verify among themselves, and nothing vouches for their ends. */
function trailWithoutHeader(body: Buffer, path: string): Trail {
  const pieces = decodePieces(body);
  const first = pieces.findIndex(isIntact);
  if (first === -1) throw notASnapshot(path, body.subarray(0, pieces[0]?.end));
  const firstN = pieces[first]!.entry!.n;
  const verified = verifyPieces(pieces.slice(first), {
    firstN,
    lastN: 0,
    head: '',
    complete: false,
    isTorn: () => false,
  });
  const lostHeader: Break = { n: HEADER_N, cause: first === 0 ? 'missing' : 'altered', lines: 1 };
  const chain = chainOf([lostHeader, ...verified.chain.breaks]);
  return { session: 'unknown', reason: 'unknown', at: verified.entries.at(-1)!.at, ...verified, chain };
}

/** With `maxBytes`, only the newest lines of a ring's snapshot. */
export function readSnapshot(disk: Disk, path: string, maxBytes?: number): Snapshot {
  // A large file of another kind is refused before it is read.
  const opening = disk.read(path, OPENING_BYTES);
  if (!opening.includes(SEAL_KEY)) throw notASnapshot(path, splitHeader(opening, path).firstLine);
  const { header, body } = splitHeader(opening.length < OPENING_BYTES ? opening : disk.read(path), path);
  return header ? snapshotOf(header, body, maxBytes) : { trail: trailWithoutHeader(body, path) };
}

export function snapshotOf(header: Header, body: Buffer, maxBytes = Infinity): Snapshot {
  const { session, reason, at, pid, host, firstN, lines, head, torn = [], sinceN, openCalls = [] } = header;
  const whole = { body, firstN, lastN: firstN + lines - 1, head, torn };
  const newest = body.length > maxBytes ? linesFrom(whole, body.indexOf(LF, -maxBytes) + 1) : whole;
  const { resultRows, ...verified } = header.steps
    ? verifyRun(header, body)
    : { ...verifyContents(newest), resultRows: undefined };
  const known = Object.fromEntries(OPTIONAL_KEYS.filter((key) => key in header).map((key) => [key, header[key]]));
  return {
    header,
    resultRows,
    trail: { ...header.process, session, reason, at, ...verified, pid, host, sinceN, openCalls, ...known },
  };
}
