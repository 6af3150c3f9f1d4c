import { basename } from 'node:path';
import { lineBody, mostLineBytes, writeLine } from '../chain/encode.js';
import type { Fields } from '../chain/entry.js';
import { GENESIS, sha256 } from '../chain/hash.js';
import type { Ending } from '../chain/process.js';
import { BlackboxError, messageOf } from '../errors.js';
import type { RawEvent } from '../fields/event.js';
import { createRedactor, type Redactor } from '../fields/redactor.js';
import { digestKey, prepareFolder, storeDigestKey } from '../ring/folder.js';
import { nodeDisk } from '../ring/node-disk.js';
import { saveSnapshot } from '../snapshot/save.js';
import { MAX_REASON_CHARS } from '../snapshot/write.js';

/** What one line of somebody else's log says, not yet redacted. */
export interface ImportedEvent extends RawEvent {
  /** When it happened, in ms since 1970. */
  atMs: number;
  /** On a result, the very object that was given as its start. The start's tool, kind, args, id and agent are used. */
  start?: ImportedEvent;
  /** Above that of the event before; by default the next. Skipped numbers read as missing lines. */
  n?: number;
  /** On a start: its run, and the start of the call that it was made inside. */
  run?: string;
  parent?: ImportedEvent;
  /** What a tool gave back. It is not recorded, but its secrets are masked from here on. */
  output?: unknown;
}

/** Where the events came from. It is read after the last event, so a stream may fill it in as it goes. */
export interface Source {
  session: string;
  /** The kind of log. */
  format: string;
  /** Paths. Only their base names are kept. */
  files: string[];
  ending?: Ending;
}

// A report and a list both show the reason, so neither can pass the log off as verified.
const REASON = 'imported (unverified)';
const CHUNK_BYTES = 1024 * 1024;

/** Redacted as an id, so that a random-looking name is not masked as a secret. */
function publicName(redactor: Redactor, name: string): string {
  return String(redactor.event({ id: name }).id);
}

/** Redacts events and chains them, keeping only the bytes of their lines. */
class SnapshotBody {
  firstN = 1;
  lastN = 0;
  head = GENESIS;
  readonly #starts = new WeakMap<ImportedEvent, { n: number; fields: Fields }>();
  readonly #full: Buffer[] = [];
  #chunk = Buffer.alloc(0);
  #usedBytes = 0;

  constructor(readonly redactor: Redactor) {}

  add(event: ImportedEvent): void {
    if (event.output !== undefined) this.redactor.learn(event.output);
    const n = event.n ?? this.lastN + 1;
    const start = event.start && this.#starts.get(event.start);
    const fields = start ? this.redactor.outcome(start.fields, event, null) : this.redactor.event(event);
    fields.run = start ? start.fields.run : event.run && publicName(this.redactor, event.run);
    fields.parent = start ? start.fields.parent : event.parent && this.#starts.get(event.parent)?.n;
    if (fields.phase === 'start') this.#starts.set(event, { n, fields });
    if (this.lastN === 0) this.firstN = n;
    this.lastN = n;
    this.#write(lineBody(fields, { n, at: new Date(event.atMs).toISOString(), prev: this.head, of: start?.n }));
  }

  body(): Buffer {
    return Buffer.concat([...this.#full, this.#chunk.subarray(0, this.#usedBytes)]);
  }

  #write(body: string): void {
    if (this.#usedBytes + mostLineBytes(body) > this.#chunk.length) {
      this.#full.push(this.#chunk.subarray(0, this.#usedBytes));
      this.#chunk = Buffer.allocUnsafe(CHUNK_BYTES + mostLineBytes(body));
      this.#usedBytes = 0;
    }
    const end = writeLine(this.#chunk, this.#usedBytes, body);
    this.head = sha256(this.#chunk.subarray(this.#usedBytes, end - 1));
    this.#usedBytes = end;
  }
}

/** Writes the events as one snapshot under `dir`, redacted and marked as imported, and returns its path. */
export async function importEvents(
  events: Iterable<ImportedEvent> | AsyncIterable<ImportedEvent>,
  source: Source,
  dir: string,
): Promise<string> {
  const key = digestKey(nodeDisk, dir);
  const redactor = createRedactor({ key });
  const lines = new SnapshotBody(redactor);
  for await (const event of events) lines.add(event);
  const { firstN, lastN, head } = lines;
  if (lastN === 0) throw new BlackboxError('BLACKBOX_UNREADABLE', `No call was found in ${source.files.join(' or ')}.`);

  const session = publicName(redactor, source.session);
  const files = source.files.map((path) => redactor.name(basename(path), MAX_REASON_CHARS));
  const writer = { session, sinceN: firstN, pid: 0, host: 'unknown' };
  const process = source.ending && { ending: source.ending };
  const contents = { ...writer, firstN, lastN, head, openCalls: [], torn: [], body: lines.body(), process };
  const imported = { format: source.format, files };
  try {
    prepareFolder(nodeDisk, dir);
    // With the folder's key, one secret has one mask in every import.
    storeDigestKey(nodeDisk, dir, key, true);
    return saveSnapshot(nodeDisk, { dir }, contents, { reason: REASON, trigger: 'manual', imported })!;
  } catch (cause) {
    throw new BlackboxError('BLACKBOX_DISK', `No snapshot could be written in ${dir}: ${messageOf(cause)}.`, { cause });
  }
}
