// Logged errors. Each kind gets one line and its repeats are counted, so that a flood of them pushes out no call.
import { BUG_STACK } from '../../chain/bugs.js';
import { setBounded } from '../../chain/call-index.js';
import { LOGGED_TOOL } from '../../chain/entry.js';
import type { LoggedError } from '../../chain/process.js';
import { wordingOf } from '../../chain/sameness.js';
import { monotonicMs } from '../../clock.js';
import type { Redactor } from '../../fields/redactor.js';
import { shorten } from '../../printable.js';
import type { LineWriter } from '../../ring/writer/line-writer.js';
import type { Context } from './context.js';
import type { Links } from './links.js';
import type { PlacedNote } from './scope.js';
import type { Note } from './types.js';

/** The parts of a recorder that notes need. */
interface Parts {
  context: Context;
  links: Links;
  redactor: Redactor;
  writer: LineWriter;
}

interface Kind {
  rank: number;
  count: number;
  lastMs: number;
  /** Its latest line, shortened. */
  line: Omit<LoggedError, 'count' | 'lastAt'>;
}

const MAX_TEXT_CHARS = 200;
const MAX_KINDS = 512;
const MAX_LISTED = 8;
const MAX_LISTED_STACK_CHARS = 500;
/** Each rank may write this many lines at once. It earns another with so many other lines, or in so much time. */
const BUDGET = { lines: 16, earnedByLines: 32, earnedByMs: 600_000 };
const FIRST_FRAME = /^\s*at .{0,300}/m;

/** Plain text, an error, or a bug. Each has its own budget, so that chatter never keeps out a bug. */
const rankOf = ({ stack }: Note): number => (stack ? 1 + Number(BUG_STACK.test(stack)) : 0);

/** A budget for the first error from each place, so that many errors from one place do not keep out the fatal one. */
const NEW_PLACE = 3;

const withoutHeading = (stack: string): string => stack.slice(stack.search(FIRST_FRAME));

function keyOf({ message, text = '', code, stack = '' }: Note): string {
  const wording = wordingOf(`${message.slice(0, MAX_TEXT_CHARS)}\n${text.slice(0, MAX_TEXT_CHARS)}`);
  return [wording, code, FIRST_FRAME.exec(stack)?.[0]].join();
}

/** Keeps an error's name and the first frames that are not Node's, however long its message is. */
function shortStack(stack: string): string {
  const frames = stack.split('\n').filter((row) => /^\s*at /.test(row));
  const kept = [frames[0], ...frames.slice(1).filter((frame) => !frame.includes('node:'))];
  return shorten([/^\w*/.exec(stack)![0], ...kept].join('\n'), MAX_LISTED_STACK_CHARS);
}

export class Notes {
  readonly #core: Parts;
  /** The one that was logged longest ago comes first. */
  readonly #kinds = new Map<string, Kind>();
  /** The frames of the errors that have had a line. */
  readonly #places = new Map<string, true>();
  /** For each budget, how many lines it has paid for, on the scale of the lines that have been earned. */
  readonly #spent = [-Infinity, -Infinity, -Infinity, -Infinity];

  constructor(core: Parts) {
    this.#core = core;
  }

  add(given: Note): void {
    const { context, links, writer } = this.#core;
    if (context.answerer || writer.isClosed) return;
    const labels = context.labels();
    const note: PlacedNote = { ...given, labels, key: keyOf(given), ...links.ofThrown(given.error, labels) };
    const known = this.#kinds.get(note.key);
    if (known) this.#remember(note.key, Object.assign(known, { count: known.count + 1, lastMs: Date.now() }));
    const hasLine = known && known.line.n >= writer.buffer.older.firstN;
    if (!hasLine && (this.#spend(rankOf(note)) || (this.#isFromNewPlace(note) && this.#spend(NEW_PLACE))))
      this.write(note);
    const request = labels && context.scope!.runs[0]!.request;
    if (request && rankOf(note) >= Math.min(1, rankOf(request.note ?? note))) request.note = note;
  }

  /** Whatever the budget says, as for the error of a request that has failed. */
  write(note: PlacedNote): void {
    const { redactor, writer } = this.#core;
    const { message, text, code, stack, sameError, after, key } = note;
    const event = { tool: LOGGED_TOOL, kind: 'guard', ok: false, code, error: message, stack, note: text };
    const fields = Object.assign(redactor.event(event, note.labels), { after }, sameError && { sameError });
    // Without a code, the line would read as a freeze.
    fields.code ??= 'ERROR';
    // Cut only now, since half a secret is no longer recognised.
    fields.note &&= shorten(fields.note, MAX_TEXT_CHARS);
    const error = fields.error && shorten(fields.error, MAX_TEXT_CHARS);
    if (!stack) fields.error = error;
    const { line } = writer.write(fields);
    note.isWritten = true;
    if (stack) setBounded(this.#places, MAX_KINDS, withoutHeading(stack), true);
    if (!line) return;
    // An exit in this turn, as in a last `catch`, is then linked to this error, or to the call that it is linked to.
    if (stack && !after) this.#core.links.wake({ start: line, result: line });
    const kept = { error, sameError, code: fields.code, note: fields.note, fault: fields.fault };
    this.#remember(key, {
      ...(this.#kinds.get(key) ?? { rank: rankOf(note), count: 1, lastMs: Date.now() }),
      line: { ...kept, n: line.n ?? writer.buffer.lastN, at: line.at, stack: fields.stack && shortStack(fields.stack) },
    });
  }

  /** Bugs first, and then the latest. */
  list(): LoggedError[] {
    const kinds = [...this.#kinds.values()].reverse().sort((a, b) => b.rank - a.rank);
    return kinds
      .slice(0, MAX_LISTED)
      .map(({ line, count, lastMs }) => ({ ...line, count, lastAt: new Date(lastMs).toISOString() }));
  }

  #isFromNewPlace({ stack }: Note): boolean {
    return !!stack && !this.#places.has(withoutHeading(stack));
  }

  #remember(key: string, kind: Kind): void {
    if (!this.#kinds.delete(key) && this.#kinds.size >= MAX_KINDS) {
      const [oldest] = [...this.#kinds].reduce((first, each) => (each[1].rank < first[1].rank ? each : first));
      this.#kinds.delete(oldest);
    }
    this.#kinds.set(key, kind);
  }

  #spend(rank: number): boolean {
    const earned = this.#core.writer.buffer.lastN / BUDGET.earnedByLines + monotonicMs() / BUDGET.earnedByMs;
    const spent = Math.max(this.#spent[rank]!, earned - BUDGET.lines) + 1;
    if (spent <= earned) this.#spent[rank] = spent;
    return spent <= earned;
  }
}
