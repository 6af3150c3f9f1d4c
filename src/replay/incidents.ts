import type { Entry } from '../chain/entry.js';
import { printable, shorten } from '../printable.js';
import { fill, type Labels, tokensText } from './labels.js';
import { groupRows, type IncidentKind, type Row, whenOf } from './rows.js';

const MAX_MESSAGE_CHARS = 160;
const MAX_MESSAGE_LINES = 4;

/** An incident's card. The tool, description, time and latency are those of `rows[row]`. */
export interface Incident {
  /** The line that is the incident. */
  n: number;
  row: number;
  kind: IncidentKind;
  /** `Incident 2 of 3`. */
  heading: string;
  /** `✕ ERROR · RATE_LIMITED`, `⊘ DENIAL`. */
  title: string;
  /** On one line. */
  message: string;
  /** The same, with its line breaks kept. */
  messageLines: string[];
  /** `line 12`, `16:57:01`, `41 ms`, `retry after 2000 ms`. */
  facts: string[];
  root: boolean;
  /** The rows that led to it, oldest first, as indexes into `rows`. */
  before: number[];
}

/**
 * Picks the last `count` calls that began before line `endN`, leaving out the row `own`. If that row belongs to
 * a run, only the run's own calls are picked.
 * Guards and breaks among or after those calls come along, up to `count` of each.
 */
export function leadUpPicker(rows: Row[], count: number): (endN: number, own?: number) => number[] {
  const keyOf = (type: Row['type'], run: string | null): string => (run === null ? type : `${type} ${run}`);
  const byType = groupRows(rows, ({ type }) => type);
  const byRun = groupRows(rows, ({ type, run }) => (run === null ? null : keyOf(type, run)));

  function last(type: Row['type'], endN: number, own?: number): number[] {
    const run = own === undefined ? null : rows[own]!.run;
    const all = (run === null ? byType : byRun).get(keyOf(type, run)) ?? [];
    let [low, high] = [0, all.length];
    while (low < high) {
      const middle = (low + high) >>> 1;
      if (rows[all[middle]!]!.n <= endN) low = middle + 1;
      else high = middle;
    }
    const candidates = all.slice(Math.max(0, low - count - 1), low);
    return candidates.filter((index) => index !== own).slice(-count);
  }

  return (endN, own) => {
    const calls = last('call', endN, own);
    const from = calls.length === count ? calls[0]! : 0;
    const others = [...last('guard', endN, own), ...last('break', endN)].filter((index) => index >= from);
    return [...calls, ...others].sort((a, b) => a - b);
  };
}

function messageLinesOf(message: string): string[] {
  const lines = shorten(message, 2 * MAX_MESSAGE_CHARS)
    .replaceAll('\t', '  ')
    .split(/\r?\n/)
    .filter((line) => line.trim());
  if (lines.length > MAX_MESSAGE_LINES) lines[MAX_MESSAGE_LINES - 1] += ' …';
  return lines.slice(0, MAX_MESSAGE_LINES).map((line) => shorten(printable(line), MAX_MESSAGE_CHARS));
}

type Card = Pick<Incident, 'title' | 'message' | 'messageLines' | 'facts'>;

function cardOf(row: Row, line: Entry | undefined, labels: Labels): Card {
  const kind = labels[row.state];
  // A guard's note is already its description.
  const said = line?.error ?? (row.type === 'call' ? line?.note : null) ?? '';
  const ofOpenCall = row.root ? labels.neverEnded : labels.underWay;
  const message = row.state === 'inFlight' ? ofOpenCall : said === row.description.text ? '' : String(said).trim();
  const facts = [
    fill(labels.line, { n: row.shownN }),
    whenOf(row),
    row.latency,
    row.fault,
    typeof line?.status === 'number' && !row.outcome.text.includes(String(line.status)) && `HTTP ${line.status}`,
    typeof line?.retry_after_ms === 'number' && fill(labels.retryAfter, { ms: line.retry_after_ms }),
    line?.duplicate === true && labels.duplicate,
    row.agent !== null && fill(labels.subagent, { agent: row.agent }),
    row.run !== null && fill(labels.run, { run: row.run }),
    row.tokens && tokensText(labels, row.tokens),
  ];
  return {
    title: `${row.outcome.mark} ${kind.toUpperCase()}${row.outcome.text.toLowerCase() === kind ? '' : ` · ${row.outcome.text}`}`,
    message: shorten(printable(message), MAX_MESSAGE_CHARS),
    messageLines: messageLinesOf(message),
    facts: facts.filter((fact): fact is string => Boolean(fact)),
  };
}

/** In the order of their lines. */
export function incidentsOf(rows: Row[], entries: Entry[], before: number, labels: Labels): Incident[] {
  const lines = new Map(entries.map((entry) => [entry.n, entry]));
  const leadUp = leadUpPicker(rows, before);
  return rows
    .flatMap((row, index) => (row.incident ? [{ row, index }] : []))
    .sort((a, b) => a.row.lastN - b.row.lastN)
    .map(({ row, index }, position, all) => ({
      n: row.lastN,
      row: index,
      kind: row.state as IncidentKind,
      heading: fill(labels.incidentOf, { index: position + 1, count: all.length }),
      ...cardOf(row, lines.get(row.lastN), labels),
      root: row.root,
      before: leadUp(row.lastN, index),
    }));
}
