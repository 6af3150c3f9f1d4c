// Keeps one run's input and the outcomes of its calls, in the order in which the bot saw them.
import { isUtf8 } from 'node:buffer';
import type { Fields } from '../../chain/entry.js';
import { quote } from '../../chain/json.js';
import { peek } from '../../outcome/peek.js';
import type { Redactor } from '../../fields/redactor.js';
import type { KeptRun, OpenRuns } from '../../ring/runs/open-runs.js';
import { RunClock } from './clock.js';
import { DeltaEncoder } from './delta.js';
import type { CallArgs, Hold, KeptCall } from './exchange.js';
import type { KeptChunk, Moment, ResultRecord } from './records.js';
import { type ArgsEncoder, argsEncoder, encodeValue, type Source } from './values.js';

/** A row's checksum covers at most 4 MiB, and a character of a part can take 6 bytes. */
const MAX_ROW_CHARS = 512 * 1024;
/** What a waiting chunk takes in memory besides its bytes. */
const CHUNK_COST_BYTES = 100;

interface Body {
  call: number;
  source: Source;
  moments: Moment[];
  chunks: Uint8Array[];
}

function rowsOf(json: string): string[] {
  if (json.length <= MAX_ROW_CHARS) return [json];
  return Array.from({ length: Math.ceil(json.length / MAX_ROW_CHARS) }, (_, index) => {
    const [start, end] = [index * MAX_ROW_CHARS, (index + 1) * MAX_ROW_CHARS];
    const record: ResultRecord = { part: json.slice(start, end), isLast: end >= json.length || undefined };
    return JSON.stringify(record);
  });
}

function encodeChunk(bytes: Uint8Array): KeptChunk[1] {
  const buffer = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  return isUtf8(buffer) ? buffer.toString() : { base64: buffer.toString('base64') };
}

function hasFailingStatus(reply: unknown): boolean {
  const status = peek(reply, 'status');
  return typeof status === 'number' && status >= 400;
}

/** Nested runs may each keep the same call. */
function inEveryLog(calls: KeptCall[]): KeptCall {
  if (calls.length === 1) return calls[0]!;
  return {
    resolve: (value) => calls.forEach((call) => call.resolve(value)),
    reject: (error) => calls.forEach((call) => call.reject(error)),
    chunk: (bytes) => calls.forEach((call) => call.chunk(bytes)),
    ended: () => calls.forEach((call) => call.ended()),
    cancelled: () => calls.forEach((call) => call.cancelled()),
    failed: (error) => calls.forEach((call) => call.failed(error)),
  };
}

/** Reads arguments that come in pieces. Meanwhile they count against each log's room, as a response's body does. */
function readWithin(logs: ResultsLog[], read: (hold: Hold) => Promise<unknown>): Promise<unknown> {
  const held = new Map(logs.map((log) => [log, 0]));
  function hold(bytes: number): boolean {
    const holders = logs.filter((log) => log.hold(bytes));
    for (const log of holders) held.set(log, held.get(log)! + bytes);
    return holders.length > 0;
  }
  const args = read(hold).finally(() => held.forEach((bytes, log) => log.letGo(bytes)));
  // A log that was cut meanwhile never asks for them.
  args.catch(() => {});
  return args;
}

/** Begins to keep a call. The redactor knows its secrets by `start`. */
export function keepCall(logs: ResultsLog[], redactor: Redactor, start: Fields, read: CallArgs): KeptCall {
  const given = 'args' in read ? read : { later: readWithin(logs, read.readLater) };
  const encode = argsEncoder(redactor, given, start);
  return inEveryLog(logs.map((log) => log.call({ name: start.tool, start }, encode)));
}

/** Nothing here throws. What does not fit cuts the results at that point. */
export class ResultsLog {
  readonly #runs: OpenRuns;
  readonly #run: KeptRun;
  readonly #redactor: Redactor;
  readonly #clock = new RunClock();
  /** A secret may span chunks, so a body waits here until it is whole. */
  readonly #bodies = new Set<Body>();
  #deltas = new DeltaEncoder();
  #openCalls = 0;

  constructor(runs: OpenRuns, run: KeptRun, redactor: Redactor, input: unknown) {
    this.#runs = runs;
    this.#run = run;
    this.#redactor = redactor;
    this.#add(() => `{"input":${this.#encode(input)}}`);
  }

  get isKeeping(): boolean {
    return this.#room > 0;
  }

  call(given: Source, encodeArgs: ArgsEncoder): KeptCall {
    const source = { ...given };
    const sinceStart = this.#clock.starting();
    const at = sinceStart.since;
    const [call] = at;
    const addStart = (args: string): void =>
      this.#add(() =>
        JSON.stringify({ call: source.name, at, args: this.#deltas.encode(call, args) } satisfies ResultRecord),
      );
    this.#attempt(() => {
      const args = encodeArgs(this.#room);
      if (typeof args === 'string') addStart(args);
      else args.then(addStart, () => this.#runs.cutResults(this.#run));
    });

    let isOpen = true;
    this.#openCalls++;
    const settle = (key: 'value' | 'error', outcome: unknown): void => {
      if (!isOpen) return;
      isOpen = false;
      source.isFailure = key === 'error' || hasFailingStatus(outcome);
      const settledAt = this.#clock.settling(sinceStart, --this.#openCalls > 0);
      this.#add(() => `{"settle":${call},"at":[${settledAt.join()}],"${key}":${this.#encode(outcome, source)}}`);
    };
    let body: Body | undefined;
    const openBody = (): Body => {
      if (!body) this.#bodies.add((body = { call, source, moments: [], chunks: [] }));
      return body;
    };
    return {
      resolve: (value) => settle('value', value),
      reject: (error) => settle('error', error),
      chunk: (bytes) => this.#addChunk(openBody(), bytes),
      ended: () => this.#endBody(openBody(), true, () => '"end":"done"'),
      cancelled: () => this.#endBody(openBody(), false, () => '"end":"unread"'),
      failed: (error) =>
        this.#endBody(openBody(), false, () => `"error":${this.#encode(error, { ...source, isFailure: true })}`),
    };
  }

  /** Takes room for bytes that wait to become a result. If there is none, the results are cut. */
  hold(bytes: number): boolean {
    this.#attempt(() => {
      if (bytes >= this.#room) throw new RangeError('too large');
      this.#runs.countResultBytes(this.#run, bytes);
    });
    return this.isKeeping;
  }

  letGo(bytes: number): void {
    this.#runs.countResultBytes(this.#run, -bytes);
  }

  capture(name: string, key: 'value' | 'error', outcome: unknown): void {
    const at = this.#clock.now();
    this.#add(
      () =>
        `{"capture":${quote(name)},"at":[${at.join()}],"${key}":${this.#encode(outcome, { name, isFailure: key === 'error' })}}`,
    );
  }

  /** The rows that a snapshot taken now has beyond those kept: the bodies as far as they were read, and the end. */
  lastRows(hasThrown: boolean): string[] {
    const records: string[] = [];
    this.#attempt(() => {
      for (const body of this.#bodies) records.push(this.#encodeBody(body, false, '"end":"unread"'));
      if (hasThrown) records.push(JSON.stringify({ threw: this.#clock.now() } satisfies ResultRecord));
    });
    return records.flatMap(rowsOf);
  }

  end(): void {
    this.#clock.stop();
    for (const body of this.#bodies) this.#release(body);
    this.#deltas = new DeltaEncoder();
  }

  get #room(): number {
    return this.#runs.roomForResults(this.#run);
  }

  #encode(value: unknown, source?: Source): string {
    return encodeValue(this.#redactor, value, this.#room, source);
  }

  #addChunk(body: Body, bytes: Uint8Array): void {
    if (!this.#bodies.has(body) || !this.hold(bytes.length + CHUNK_COST_BYTES)) return;
    body.moments.push(this.#clock.now());
    // A copy, since the bot may reuse the buffer.
    body.chunks.push(new Uint8Array(bytes));
  }

  #endBody(body: Body, isComplete: boolean, encodeEnd: () => string): void {
    if (!this.#bodies.has(body)) return;
    const whole = { ...body };
    this.#release(body);
    this.#add(() => this.#encodeBody(whole, isComplete, encodeEnd()));
  }

  #release(body: Body): void {
    this.#bodies.delete(body);
    for (const { length } of body.chunks) this.letGo(length + CHUNK_COST_BYTES);
    [body.chunks, body.moments] = [[], []];
  }

  #encodeBody({ call, source, moments, chunks }: Body, isComplete: boolean, end: string): string {
    const redacted = this.#redactor.pieces(chunks, isComplete, source);
    const kept = redacted.map((bytes, index): KeptChunk => [moments[index]!, encodeChunk(bytes)]);
    return `{"body":${call},"at":[${this.#clock.now().join()}],"chunks":${JSON.stringify(kept)},${end}}`;
  }

  #add(encodeRecord: () => string): void {
    this.#attempt(() => {
      for (const row of rowsOf(encodeRecord())) this.#runs.addResult(this.#run, row);
    });
  }

  #attempt(keep: () => void): void {
    try {
      if (this.isKeeping) return keep();
    } catch {
      // Too large, or too deep.
    }
    this.#runs.cutResults(this.#run);
    for (const body of this.#bodies) this.#release(body);
  }
}
