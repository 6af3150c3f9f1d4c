// Reads a run's snapshot into the calls that a rerun can answer, and the order in which things happened.
import { unseal } from '../chain/seal.js';
import { BlackboxError } from '../errors.js';
import { expandDelta } from './results/delta.js';
import type { BodyEnd, Flattened, KeptOutcome, Moment, ResultRecord } from './results/records.js';
import { MASKS } from '../redact/marks.js';
import { nodeDisk } from '../ring/node-disk.js';
import { typeOfPath } from '../snapshot/load.js';
import { readSnapshot } from '../snapshot/read.js';

/** Something that the bot did, and that a rerun waits for it to do again. */
export interface Asking {
  kind: 'call' | 'capture';
  at: Moment;
  /** A call's tool, or a capture's name. */
  name: string;
  /** Redacted JSON. */
  args: string;
  outcome?: KeptOutcome;
  /** What the bot was given in return, in order. None, if the call never ended. */
  answers: Answer[];
}

export type Answer = { at: Moment; to: Asking } & (
  { kind: 'outcome' } | { kind: 'chunk'; bytes: Uint8Array } | { kind: 'body-end'; end: BodyEnd }
);

export type RunEvent = Asking | Answer;

export interface Recording {
  input: Flattened;
  /** In the order in which they happened. */
  events: RunEvent[];
  /** When the run threw. Absent if it was still going when it was saved. */
  threwAt?: Moment;
  isCut: boolean;
  /** Its arguments were kept as digests. */
  hasDigests: boolean;
  /** Every mask in it. */
  masks: Set<string>;
}

const DIGEST_ARGS = /^\{"digest":"[\da-f]{64}"\}$/;
const HOW_TO_KEEP = 'Pass { results: true } to recorder.run, and rerun the snapshot that it saves when it next fails.';

function unusable(path: string, problem: string): BlackboxError {
  return new BlackboxError('BLACKBOX_UNREADABLE', `${path} cannot be rerun: ${problem}`);
}

function* recordsOf(rows: Buffer[]): Generator<ResultRecord> {
  let parts = '';
  for (const row of rows) {
    const record = unseal(row)!.result as ResultRecord;
    if (!('part' in record)) yield record;
    else if (!record.isLast) parts += record.part;
    else yield JSON.parse(parts + record.part) as ResultRecord;
    if ('isLast' in record) parts = '';
  }
}

function answersOf(record: ResultRecord, to: Asking): Answer[] {
  if ('settle' in record) return [{ kind: 'outcome', at: record.at, to }];
  if (!('body' in record)) return [];
  const chunks = record.chunks.map(([at, chunk]): Answer => {
    const bytes = typeof chunk === 'string' ? Buffer.from(chunk) : Buffer.from(chunk.base64, 'base64');
    return { kind: 'chunk', at, to, bytes: new Uint8Array(bytes) };
  });
  return 'end' in record && record.end === 'unread'
    ? chunks
    : [...chunks, { kind: 'body-end', at: record.at, to, end: record }];
}

function eventsOf(records: ResultRecord[]): RunEvent[] {
  const askings = new Map<number, Asking>();
  for (const record of records) {
    if ('call' in record) {
      const args = expandDelta(record.args, (call) => askings.get(call)!.args);
      askings.set(record.at[0], { kind: 'call', at: record.at, name: record.call, args, answers: [] });
    } else if ('capture' in record) {
      const { at, capture } = record;
      askings.set(at[0], { kind: 'capture', at, name: capture, args: '{}', outcome: record, answers: [] });
    }
  }
  for (const record of records) {
    const call = askings.get('settle' in record ? record.settle : 'body' in record ? record.body : -1);
    if (!call) continue;
    if ('settle' in record) call.outcome = record;
    call.answers = call.answers.concat(answersOf(record, call));
  }
  return [...askings.values()].flatMap((asking) => [asking, ...asking.answers]).sort((a, b) => a.at[0] - b.at[0]);
}

function masksOf(rows: Buffer[]): Set<string> {
  return new Set(rows.flatMap((row) => row.toString().match(MASKS) ?? []));
}

export function readRecording(path: string): Recording {
  if (typeOfPath(nodeDisk, path) === 'folder') {
    throw unusable(path, "it is a folder. Give the file of one run, from the folder's snapshots.");
  }
  const { trail, resultRows = [] } = readSnapshot(nodeDisk, path);
  if (!trail.chain.ok) {
    const advice = 'Restore the file as it was saved, and keep formatters and editors away from it.';
    throw unusable(path, `it is damaged, as \`blackbox verify\` shows. ${advice}`);
  }
  if (trail.run === undefined) {
    const own = "A run with { results: true } has a snapshot of its own, with the run's id in its name";
    throw unusable(path, `it is not of one run, and holds no results. ${own}: \`blackbox list\` shows those.`);
  }
  if (!trail.runFacts?.results) throw unusable(path, `its run kept no results. ${HOW_TO_KEEP}`);

  const records = [...recordsOf(resultRows)];
  const [first, last] = [records[0], records.at(-1)];
  if (!first || !last || !('input' in first)) {
    throw new BlackboxError('BLACKBOX_END_OF_RUN', `${path} cannot be rerun: its results were cut before its input.`);
  }
  const isCut = trail.runFacts.results === 'cut';
  const threwAt = 'threw' in last ? last.threw : undefined;
  const events = eventsOf(records);
  const hasDigests = events.some((event) => 'args' in event && DIGEST_ARGS.test(event.args));
  return { input: first.input, events, threwAt, isCut, hasDigests, masks: masksOf(resultRows) };
}
