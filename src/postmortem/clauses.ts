// A line that went wrong, and a cause, in words.
import type { Entry } from '../chain/entry.js';
import type { Events } from '../chain/events.js';
import { framesOf, isProgramFile, packageOf } from '../chain/frames.js';
import { failureKey } from '../chain/sameness.js';
import { countOf, type Result } from '../chain/streaks.js';
import type { Cause, Fact } from './fact.js';
import { slowCallsOf } from './slow-calls.js';
import type { Words } from './words/index.js';
import { detailsOf, duration, frameText, MAX_NOTE_CHARS, nameOf, ownFrameText, quote, topFrame } from './words/text.js';

/** A tool's name, with the run that called it. */
export function toolInRun({ tool, run }: Pick<Entry, 'tool' | 'run'>): Words {
  return (say) => (run === undefined ? nameOf(tool) : say.inRun(nameOf(tool), nameOf(run)));
}

/** What went wrong on `line`, and how often. `details` is left empty where another clause gives the same. */
export function clauseOf(events: Events, line: Entry, count = 1, details = detailsOf(line), latest?: string): Words {
  const [type, tool, place] = [events.typeOf(line), toolInRun(line), topFrame(line.stack)];
  if (type === 'uncaught')
    return (say) => (line.tool === 'unhandledRejection' ? say.rejected : say.thrown)(details, count, place);
  if (type === 'run-error') return (say) => say.runThrew(nameOf(line.run!), details, place);
  if (type === 'check') return (say) => say.mismatched(tool(say), details);
  if (line.ok) {
    const usual = duration(slowCallsOf(events).usualMs.get(line.n)!);
    return (say) => say.wasSlow(tool(say), duration(line.ms!), usual);
  }
  if (type !== 'logged' && !events.isLogged(line))
    return (say) => say.failed({ tool: tool(say), count, fault: line.fault, details, latest });
  return (say) => say.logged(details, count, place);
}

/** Some failures of one operation: the first, their count, and the last if it was another one. Else one is `quoted`. */
export function streakClause(events: Events, streak: Result[], quoted: 'first' | 'last' = 'first'): Words {
  const [first, last] = [streak[0]!, streak.at(-1)!];
  const latest = failureKey(last.line) === failureKey(first.line) ? undefined : detailsOf(last.line);
  const run = streak.every(({ run }) => run === first.run) ? first.run : undefined;
  return clauseOf(
    events,
    { ...first.line, run },
    countOf(streak),
    detailsOf(quoted === 'last' && !latest ? last.line : first.line),
    latest,
  );
}

export function originClause(events: Events, { origin, streak }: Cause): Words {
  return streak.length > 0 ? streakClause(events, streak) : clauseOf(events, origin);
}

/** A sentence of a fact and its cause. It is worded for the weakest of the links. */
export function withCause(events: Events, fact: Words, cause: Cause): Words {
  const isOnlyOrder = cause.links.some(({ link }) => link === 'right-after');
  const origin = originClause(events, cause);
  return (say) => say.sentence((isOnlyOrder ? say.rightAfter : say.because)(fact(say), origin(say)));
}

/** What the source of an open call says that it is waiting for. */
export function explanationOf({ note }: { note?: string }): Words | undefined {
  return note ? (say) => say.seenMeanwhile(quote(note, MAX_NOTE_CHARS)) : undefined;
}

/** Where the bot made the root's call. */
export function calledAtSentence({ root, calledAt }: Pick<Fact, 'root' | 'calledAt'>): Words | undefined {
  const place = ownFrameText(calledAt);
  return root && place ? (say) => say.calledAt(nameOf(root.tool), place) : undefined;
}

/** Who called `process.exit`. A dependency is named, with the bot's own frame that led there. */
export function exitCaller(stack: string | undefined): Words | undefined {
  const caller = framesOf(stack).find(({ file }) => isProgramFile(file));
  const [place, dependency] = [frameText(caller) ?? topFrame(stack), packageOf(caller?.file)];
  if (!place) return undefined;
  return (say) => (dependency ? say.inPackage(nameOf(dependency), place, ownFrameText(stack)) : place);
}

/** Sentences in a row. Those that are absent are left out. */
export function sentences(...parts: (Words | undefined | false)[]): Words {
  return (say) => parts.flatMap((part) => (part ? part(say) : [])).join(' ');
}
