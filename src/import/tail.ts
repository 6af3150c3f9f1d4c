// Keeps the end of a log of any size, since a report reads a whole snapshot into memory.
import { type LogRecord, MAX_RECORD_CHARS, MAX_RECORDS } from './records.js';

/** Enough to show that the log went on after an error. */
const LINES_AFTER_ERROR = 30;
const MAX_EARLIER_RECORDS = 10_000;
const MAX_EARLIER_CHARS = 8 * 2 ** 20;

/** A queue that drops its oldest records to stay within its limits. */
class Window {
  #records: (LogRecord | undefined)[] = [];
  #first = 0;
  #count = 0;
  #chars = 0;

  constructor(
    readonly maxRecords: number,
    readonly maxChars: number,
    readonly onDrop: (record: LogRecord) => void,
    readonly isFree: (record: LogRecord) => boolean = () => false,
  ) {}

  add(record: LogRecord): void {
    this.#records.push(record);
    this.#charge(record, 1);
    while (this.#count > this.maxRecords || (this.#chars > this.maxChars && this.#count > 1)) {
      const oldest = this.#records[this.#first]!;
      this.#records[this.#first++] = undefined;
      this.#charge(oldest, -1);
      this.onDrop(oldest);
    }
    if (this.#first > this.maxRecords) [this.#records, this.#first] = [this.records(), 0];
  }

  records(): LogRecord[] {
    return this.#records.slice(this.#first) as LogRecord[];
  }

  #charge(record: LogRecord, sign: number): void {
    if (this.isFree(record)) return;
    this.#count += sign;
    this.#chars += sign * record.json.length;
  }
}

/** The newest records, and before them the latest of the earlier errors, each with the lines that followed it. */
export class Tail {
  dropped = 0;
  #sinceError = Infinity;
  readonly #earlier = new Window(MAX_EARLIER_RECORDS, MAX_EARLIER_CHARS, () => this.dropped++);
  readonly #newest: Window;

  /** Records for which `isFree` holds do not count towards the limits. */
  constructor(isFree: (record: LogRecord) => boolean) {
    this.#newest = new Window(MAX_RECORDS, MAX_RECORD_CHARS, (record) => this.#retire(record), isFree);
  }

  add(record: LogRecord): void {
    this.#newest.add(record);
  }

  records(): LogRecord[] {
    return this.#earlier.records().concat(this.#newest.records());
  }

  #retire(record: LogRecord): void {
    this.#sinceError = record.level === 'error' ? 0 : this.#sinceError + 1;
    if (this.#sinceError <= LINES_AFTER_ERROR) this.#earlier.add(record);
    else this.dropped++;
  }
}
