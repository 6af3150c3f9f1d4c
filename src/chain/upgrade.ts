// The one place that knows how trails of older releases and of other writers differ from today's.
import { faultOfLine } from '../outcome/failure.js';
import { isLongPoll } from '../outcome/long-polls.js';
import { pairCalls } from './calls.js';
import { argument, type Entry, FAULTS, LOG_TOOL, type OpenCall, ROLES } from './entry.js';
import { isObject } from './json.js';
import { isRequest, typeOf } from './line-type.js';
import { withOriginalSites } from './mapped-sites.js';
import type { Ending, ProcessFacts } from './process.js';
import { stallOf, type Trail } from './trail.js';

/** The trail as today's recorder would have written it, with its frames in the original source. */
export function upgrade(given: Trail): Trail {
  const stored = withOriginalSites(given);
  const trail = { ...stored, entries: withOrderLinks(stored.entries.map(tidy), stored.imported !== undefined) };
  // Roles came with `watched`.
  if (stored.watched === undefined) {
    trail.entries = trail.entries.map(withRole);
    trail.openCalls = stored.openCalls?.map(withRole);
  }
  return { ...trail, ending: endingOf(trail), ...watchdogFacts(trail) };
}

const text = (value: unknown): string | undefined => (typeof value === 'string' && value !== '' ? value : undefined);
const label = (value: unknown): string | undefined => (typeof value === 'number' ? String(value) : text(value));
const duration = (value: unknown): number | null =>
  typeof value === 'number' && Number.isFinite(value) && value >= 0 ? value : null;

/** A reader vouches only for `n`, `at`, `tool`, `kind` and `prev`. Any other field of the wrong type reads as absent. */
export function tidy(entry: Entry): Entry {
  const earlier = (n: unknown): number | undefined =>
    Number.isSafeInteger(n) && (n as number) < entry.n ? (n as number) : undefined;
  const code = typeof entry.code === 'number' ? entry.code : (text(entry.code) ?? null);
  const error = text(entry.error);
  const saysFailure = entry.ok === undefined && (code !== null || error !== undefined);
  const ok = typeof entry.ok === 'boolean' ? entry.ok : saysFailure ? false : null;
  const fault = FAULTS.find((fault) => fault === entry.fault);
  const tidied: Partial<Entry> = {
    ...{ ok, code, error },
    args: entry.args === undefined ? {} : entry.args,
    ms: duration(entry.ms),
    retry_after_ms: duration(entry.retry_after_ms),
    note: entry.note === '' ? '' : (label(entry.note) ?? null),
    phase: entry.phase === 'start' ? 'start' : undefined,
    of: Number.isSafeInteger(entry.of) ? entry.of : undefined,
    parent: earlier(entry.parent),
    sameError: earlier(entry.sameError),
    after: entry.after === undefined ? undefined : (earlier(entry.after) ?? null),
    role: ROLES.find((role) => role === entry.role),
    stack: text(entry.stack),
    place: text(entry.place),
    agent: label(entry.agent),
    run: label(entry.run),
    runSeq: Array.isArray(entry.runSeq) ? entry.runSeq : undefined,
    fault: ok === false ? (faultOfLine({ fault, code, error, status: entry.status }) ?? undefined) : undefined,
    model: isObject(entry.model) ? entry.model : undefined,
  };
  for (const key in tidied)
    if (tidied[key as keyof Entry] !== entry[key as keyof Entry]) return { ...entry, ...tidied };
  return entry;
}

/** The role that today's source would have given to a request or a WebSocket. */
function withRole<Line extends OpenCall>(line: Line): Line {
  if (line.role !== undefined || !isRequest(line)) return line;
  if (line.tool.startsWith('WS ')) return { ...line, role: 'connection' };
  const url = argument(line, 'url');
  const isWait =
    typeof url === 'string' && URL.canParse(url) && isLongPoll(url, new URL(url).pathname, () => undefined);
  return isWait ? { ...line, role: 'wait' } : line;
}

/** The `n` of a line that tells of a failure. A freeze is none. */
function failureN(line: Entry | undefined): number | null {
  return line?.ok === false && typeOf(line) !== 'decision' ? line.n : null;
}

/**
 * Where no links were recorded, an error comes right after a failure on the line just before it: in its run, or of its
 * service in a log that several share.
 */
function withOrderLinks(entries: Entry[], isImported: boolean): Entry[] {
  const latestOf = new Map<unknown, Entry>();
  return entries.map((line, index) => {
    const writer = line.run ?? (isImported && isObject(line.meta) ? line.meta.source : undefined);
    const before = writer === undefined ? entries[index - 1] : latestOf.get(writer);
    latestOf.set(writer, line);
    if (line.ok !== false || line.after !== undefined) return line;
    const type = typeOf(line);
    const isLogged = isImported && line.tool === LOG_TOOL;
    const isOuterSpan = isImported && line.of !== undefined && before?.parent === line.of;
    const isError = ['uncaught', 'run-error', 'decision'].includes(type) || isLogged || isOuterSpan;
    return isError ? { ...line, after: failureN(before) } : line;
  });
}

function endingOf({ ending, entries, writer, reason }: Trail): Ending | undefined {
  const last = entries.at(-1);
  if (ending)
    return ending.how === 'exit' && ending.after === undefined ? { ...ending, after: failureN(last) } : ending;
  // A snapshot with the reason `crash` is also saved for an uncaught error that the process outlives.
  if (last && typeOf(last) === 'uncaught') return undefined;
  return writer === 'dead' || reason === 'crash' || reason === 'stopped' ? { how: 'killed' } : undefined;
}

/** The watchdog's first snapshots told what it had seen only in their reason and their stack. */
function watchdogFacts(trail: Trail): Pick<ProcessFacts, 'block' | 'watchedCalls'> {
  const { at, entries, stack, block, watchedCalls = [] } = trail;
  const stall = stallOf(trail);
  if (stall === 'blocked')
    return {
      block: { at, ms: 0, n: entries.at(-1)?.n ?? 0, ...block, stack: block?.stack ?? stack, ended: undefined },
    };
  if (!stall?.startsWith('stuck ') || watchedCalls.some(({ stuckMs }) => stuckMs !== undefined)) return {};
  const named = pairCalls(trail).find(({ tool, state }) => state === 'open' && stall === `stuck ${tool}`);
  return named ? { watchedCalls: [...watchedCalls, { n: named.n, stuckMs: 0 }] } : {};
}
