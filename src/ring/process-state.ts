// The facts of the writer's process are kept in the state file, after its two slots. They are never synced for their
// own sake, and a reader that finds them damaged or another writer's knows only that much less.
import { join } from 'node:path';
import { contentEnd, SPACE } from '../chain/decode.js';
import { LF } from '../chain/encode.js';
import { firstFrameOf } from '../chain/frames.js';
import type { ProcessFacts } from '../chain/process.js';
import { seal, unseal } from '../chain/seal.js';
import { type Disk, type DiskFile, unlessAbsent, writeWhole } from './disk.js';
import { STATE_FILE } from './folder.js';
import { type Identity, STATE_BYTES } from './state.js';

export interface StoredFacts extends ProcessFacts {
  /** The last signal, if it came lately. */
  signal?: string;
  /** The bot has just stopped listening for that signal, as one does before it sends the signal to itself. */
  signalIsFatal?: true;
  /** The ring has its snapshot of this ending, so the next writer need not save it. */
  isSaved?: true;
  /** When the watchdog's worker last saw the process grow enough, since its latest sample, to fill its heap. */
  fullAt?: string;
}

const SLOT_BYTES = 16_384;
/** The process writes the first two slots in turn, so that one is always whole. The watchdog's worker has the third. */
const BLOCK_SLOT = 2;
export const FACTS_BYTES = 3 * SLOT_BYTES;

function writerKey({ session, startedAt, pid }: Identity): string {
  return `${session} ${startedAt} ${pid}`;
}

/** Writes the first of `forms` that fits. */
function writeSlot(file: DiskFile, slot: number, identity: Identity, seq: number, forms: StoredFacts[]): void {
  // A write past the end of a file that was cut short would hide the cut from the writer, which restores the file.
  if (file.size() < STATE_BYTES) return;
  for (const facts of forms) {
    const text = seal({ facts, seq, writer: writerKey(identity) });
    if (Buffer.byteLength(text) >= SLOT_BYTES) continue;
    const bytes = Buffer.alloc(SLOT_BYTES, SPACE);
    bytes.write(text);
    bytes[SLOT_BYTES - 1] = LF;
    return writeWhole(file, bytes, STATE_BYTES + slot * SLOT_BYTES);
  }
}

const withOneFrame = <Placed extends { place?: string }>(placed: Placed): Placed => ({
  ...placed,
  place: firstFrameOf(placed.place),
});

/** `seq` counts this writer's calls. */
export function writeFacts(file: DiskFile, identity: Identity, seq: number, facts: StoredFacts): void {
  const whole = { ...facts, block: undefined };
  const brief = { ...whole, vitals: facts.vitals?.slice(-4), silences: facts.silences?.slice(0, 4) };
  const least = {
    ...brief,
    waits: facts.waits?.map(withOneFrame),
    heapGrowth: facts.heapGrowth && withOneFrame(facts.heapGrowth),
    loggedErrors: facts.loggedErrors?.slice(0, 1),
    watchedCalls: facts.watchedCalls?.slice(0, 4).map(withOneFrame),
  };
  writeSlot(file, seq % 2, identity, seq, [whole, brief, least, { ...least, waits: undefined }]);
}

function withStateFile(disk: Disk, dir: string, use: (file: DiskFile) => void): void {
  const file = disk.open(join(dir, STATE_FILE));
  try {
    use(file);
  } finally {
    file.close();
  }
}

/** What the watchdog's worker has seen. */
export type Seen = Pick<StoredFacts, 'block' | 'fullAt'>;

export function writeSeen(disk: Disk, dir: string, identity: Identity, seen: Seen): void {
  const { block } = seen;
  const forms = [seen, { ...seen, block: block && { ...block, stack: block.stack?.slice(0, 2000) } }];
  withStateFile(disk, dir, (file) => writeSlot(file, BLOCK_SLOT, identity, 0, forms));
}

function readSlots(disk: Disk, dir: string, identity: Identity): { seq: number; facts: StoredFacts } {
  const bytes = unlessAbsent(() => disk.read(join(dir, STATE_FILE), FACTS_BYTES, STATE_BYTES)) ?? Buffer.alloc(0);
  const [first, second, block] = [0, 1, BLOCK_SLOT].map((slot) => {
    const text = bytes.subarray(slot * SLOT_BYTES, (slot + 1) * SLOT_BYTES);
    const stored = unseal(text.subarray(0, contentEnd(text)));
    return stored?.writer === writerKey(identity) ? (stored as { seq: number; facts: StoredFacts }) : undefined;
  });
  const newest = (first?.seq ?? -1) > (second?.seq ?? -1) ? first : second;
  return { seq: newest?.seq ?? -1, facts: { ...newest?.facts, ...block?.facts } };
}

export function readFacts(disk: Disk, dir: string, identity: Identity): StoredFacts {
  return readSlots(disk, dir, identity).facts;
}

/** Adds to the facts of a writer that has ended. */
export function amendFacts(disk: Disk, dir: string, identity: Identity, more: StoredFacts): void {
  const { seq, facts } = readSlots(disk, dir, identity);
  withStateFile(disk, dir, (file) => writeFacts(file, identity, seq + 1, { ...facts, ...more }));
}
