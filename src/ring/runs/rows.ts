// The rows of runs.jsonl, which holds what the ring cannot of the runs that are open. docs/format.md describes them.
import { writeLine } from '../../chain/encode.js';
import type { Entry } from '../../chain/entry.js';
import type { ProcessFacts } from '../../chain/process.js';
import type { DroppedLines, RunFacts } from '../../chain/run-facts.js';
import { SEAL_BYTES } from '../../chain/seal.js';
import type { Identity } from '../state.js';

export const RUNS_FILE = 'runs.jsonl';
/** Where the file is written anew, before it takes the old one's place. */
export const NEXT_RUNS_FILE = '.runs-next';
export const RESULT_OPENING = '{"result":';

export type RunWriter = Pick<Identity, 'session' | 'startedAt' | 'sinceN' | 'pid' | 'host' | 'chainId'>;

/** Says that a run is open. It is overwritten with spaces when the run ends. */
export interface Opening {
  seq: number;
  id: string;
  startedAt: string;
  hasResults?: true;
}

/** Follows a copy of a run's lines, so that a reader can tell if some are gone. */
export interface Count {
  seq: number;
  lastN: number;
  /** How many lines the run had written by `lastN`, the dropped ones included. */
  lines: number;
  dropped?: DroppedLines;
}

export interface ResultRow {
  result: unknown;
  /** Counts a run's results from 0. */
  row: number;
  seq: number;
}

/** A row that is none of these is a line, as the ring had it. */
export type Row = Partial<{ writer: RunWriter; open: Opening; counts: Count[]; cut: number } & ResultRow>;

/** One run, ready to be made into a snapshot. */
export interface RunRecord {
  id: string;
  facts: RunFacts;
  writer: RunWriter;
  entries: Entry[];
  /** Each is a JSON text. */
  results: string[];
  /** The ring's last `n`. */
  ringN: number;
  process?: ProcessFacts;
}

/** `body` is an object's JSON without its closing brace. Unlike `seal`, this sorts no keys, which would be slow. */
function sealRow(body: string): Buffer {
  const bytes = Buffer.allocUnsafe(Buffer.byteLength(body) + SEAL_BYTES + 1);
  writeLine(bytes, 0, body);
  return bytes;
}

export function encodeRow(row: Row): Buffer {
  return sealRow(JSON.stringify(row).slice(0, -1));
}

export function encodeResult(json: string, row: number, seq: number): Buffer {
  return sealRow(`${RESULT_OPENING}${json},"row":${row},"seq":${seq}`);
}
