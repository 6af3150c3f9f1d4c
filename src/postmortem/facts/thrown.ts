// Errors that were thrown: those that nothing caught, those that ended a run, and the bugs that a log shows.
import { argument, type Entry } from '../../chain/entry.js';
import type { Events } from '../../chain/events.js';
import { failureKey } from '../../chain/sameness.js';
import { MAX_LEADS } from '../../chain/thresholds.js';
import { grouped } from '../../grouped.js';
import { causeOf } from '../cause.js';
import { clauseOf, sentences, withCause } from '../clauses.js';
import type { Fact } from '../fact.js';
import { joinFixes } from '../fix.js';
import { isBug, loggedKindsOf } from '../logged.js';
import { placeFix, rootedIn } from '../origin.js';
import { isPast, isRunErrorOver } from '../over.js';

/** The fact of an error that came `count` times. */
function thrownFact(events: Events, error: Entry, count: number, rule: string): Fact {
  const cause = causeOf(events, error);
  const rooted = rootedIn(events, cause);
  const fact = { ...rooted, run: rooted.run ?? error.run, lines: [...rooted.lines, error.n] };
  if (cause.links.every(({ link }) => link === 'streak')) {
    const clause = clauseOf(events, error, count);
    return { ...fact, rule, repeats: count - 1, what: (say) => `${say.sentence(clause(say))} ${say.noCause}` };
  }
  const isPassedOn = error.error === cause.origin.error;
  return {
    ...fact,
    rule: `where the recorded links from ${rule} lead`,
    what: withCause(events, clauseOf(events, error, count, isPassedOn ? '' : undefined), cause),
    // Order is no proof, so the error's own place is worth a look too.
    fix: joinFixes(
      fact.fix!,
      isPassedOn || cause.links.at(-1)!.link === 'same-error' ? undefined : placeFix(error, cause.origin),
    ),
  };
}

/** Errors are alike if they are the same failure, and are linked to the same one or to none. */
function alikeAmong(events: Events, errors: Entry[]): Entry[][] {
  function keyOf(error: Entry): string {
    const linked = events.linked(error.sameError ?? error.after);
    return `${failureKey(error)}\n${linked && !events.isLogged(error) && failureKey(linked)}`;
  }
  return [...grouped(errors, keyOf).values()];
}

/** Alike errors together, those that came last first. No report shows more than these. */
function latestAlike(events: Events, errors: Entry[]): Entry[][] {
  return alikeAmong(events, errors)
    .sort((a, b) => b.at(-1)!.n - a.at(-1)!.n)
    .slice(0, MAX_LEADS);
}

export function uncaughtErrors(events: Events): Fact[] {
  const all = events.linesOf('uncaught');
  const fatal = events.trail.ending?.how === 'uncaught' ? all.at(-1) : undefined;
  return latestAlike(events, all).map((alike) => {
    const standing = alike.filter((line) => line === fatal || !isPast(events, line));
    const errors = standing.length > 0 ? standing : alike;
    return { ...thrownFact(events, errors[0]!, errors.length, 'an uncaught error'), isOver: standing.length === 0 };
  });
}

/** An imported trace has no line for the error of its run. Its outermost span has failed instead. */
function failedTraces({ trail, results }: Events): Entry[] {
  const outermost = trail.imported ? results.filter(({ run, line }) => run !== undefined && !line.parent) : [];
  return outermost.flatMap(({ isBad, line }) => (isBad ? line : []));
}

export function failedRuns(events: Events): Fact[] {
  const all = [...events.linesOf('run-error'), ...failedTraces(events)];
  const lastOfRun = new Map(all.map((line) => [line.run, line]));
  // A bug is still there when the next turn happens to go well.
  const isOver = (line: Entry): boolean =>
    isBug(line) ? isPast(events, line) : isRunErrorOver(events, line, lastOfRun.get(line.run)!);
  // A run that only threw on what a run inside it had thrown is no second failure.
  const isOuter = ({ sameError, runSeq }: Entry): boolean => {
    const inner = events.linked(sameError);
    return !!inner && events.typeOf(inner) === 'run-error' && !!inner.runSeq?.includes(runSeq?.at(-1) ?? NaN);
  };
  const byState = grouped(
    all.filter((line) => !isOuter(line)),
    isOver,
  );
  return [false, true].flatMap((over) =>
    alikeAmong(events, byState.get(over) ?? [])
      .map((alike) => ({ alike, count: countOfAlike(events, alike) }))
      .sort((a, b) => b.count - a.count || b.alike.at(-1)!.n - a.alike.at(-1)!.n)
      .slice(0, MAX_LEADS)
      .map(({ alike, count }): Fact => {
        const fact = thrownFact(events, alike[0]!, 1, 'the error of a run');
        // A run's own snapshot knows only of the runs that failed before it.
        const byThen = events.trail.run !== undefined;
        // An id that comes again may be one job that was tried again.
        const ids = new Set(alike.map(({ run }) => run)).size;
        const areRuns = ids > 1 && ids === alike.length;
        const what = sentences(
          fact.what,
          count > 1 && ((say) => (areRuns ? say.runsFailed : say.cameAgain)(count, byThen)),
        );
        const lastStep = areRuns ? `${count} runs failed` : count > alike.length ? `${count} times in all` : undefined;
        return { ...fact, what, isOver: over, lastStep };
      }),
  );
}

/** The recorder's own count goes on after the lines of the first runs have left the ring. */
function countOfAlike({ trail }: Events, alike: Entry[]): number {
  const counts = [argument(alike.at(-1)!, 'alike'), trail.runFacts?.alike].filter((count) => typeof count === 'number');
  return Math.max(alike.length, ...counts);
}

export function loggedBugs(events: Events): Fact[] {
  const imported = events.results.map(({ line }) => line).filter((line) => events.isLogged(line) && isBug(line));
  const kinds = [
    ...latestAlike(events, imported).map((lines) => ({
      lines,
      count: lines.length,
      isPast: isPast(events, lines.at(-1)!),
    })),
    ...loggedKindsOf(events).filter(({ lines }) => isBug(lines[0]!)),
  ];
  return kinds.slice(0, MAX_LEADS).map(({ lines, count, isPast: isOver }) => {
    const fact = thrownFact(events, lines[0]!, count, "a logged bug in the bot's own code");
    return { ...fact, lines: [...fact.lines, lines.at(-1)!.n], isOver };
  });
}
