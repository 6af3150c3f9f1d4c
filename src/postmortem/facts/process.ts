// Facts about how the process ended.
import { crashedNatively, endedBadly, exitedBadly, UNSETTLED_AWAIT, wasKilled } from '../../chain/ending.js';
import type { Events } from '../../chain/events.js';
import type { Ending } from '../../chain/process.js';
import { causeOf } from '../cause.js';
import { exitCaller, sentences, toolInRun, withCause } from '../clauses.js';
import { type Fact, type Fix, processRoot } from '../fact.js';
import { callAtDeath } from '../open-calls.js';
import { rootedIn } from '../origin.js';
import { ownAwaits } from '../waits.js';
import type { Words } from '../words/index.js';
import { nameOf, ownFrameText } from '../words/text.js';
import { openCallFact, openCallFix } from './stuck.js';

const fixOf = (text: Words, basis: string): Fix => ({ text, lines: [], basis });

export function endingClause(ending: Ending): Words {
  return (say) => say.ended({ ...ending, signal: ending.signal && nameOf(ending.signal) });
}

export function badExit(events: Events): Fact[] {
  if (!exitedBadly(events.trail)) return [];
  const { how, code, stack, signal, after } = events.trail.ending!;
  const [caller, failure] = [exitCaller(stack), events.linked(after)];
  const exited: Words = (say) => say.exited(code!, signal && nameOf(signal), caller?.(say));
  const exit = { lastStep: `exit ${code}`, tellsEnding: true };
  if (failure) {
    const cause = causeOf(events, failure, [{ n: failure.n, link: 'right-after' }]);
    const rule = 'the start of the failures that the exit came right after';
    return [{ ...exit, ...rootedIn(events, cause), rule, what: withCause(events, exited, cause) }];
  }
  const isUnsettled = how === 'drained' && code === UNSETTLED_AWAIT;
  const pending = isUnsettled ? ownAwaits(events.trail)[0]?.place : undefined;
  const awaitAt = ownFrameText(pending);
  const fact: Fact = {
    ...exit,
    ...processRoot(events, `EXIT_${code}`, stack ?? pending),
    rule: 'an exit that no recorded link explains, after this entry',
    what: (say) => (isUnsettled ? say.unsettled(awaitAt) : `${say.sentence(exited(say))} ${say.noCause}`),
    fix: fixOf(
      (say) => (isUnsettled ? say.fix.unsettled(awaitAt) : say.fix.exit(code!, ownFrameText(stack) && caller?.(say))),
      'how the process exited',
    ),
  };
  return [fact];
}

/** The process was killed, or died of a signal or of an error that left no line. */
export function death(events: Events): Fact[] {
  const { trail } = events;
  if (!endedBadly(trail) || !(wasKilled(trail) || trail.ending!.how === 'uncaught')) return [];
  if (trail.ending!.how === 'uncaught' && events.linesOf('uncaught').length > 0) return [];
  const { how, signal } = trail.ending!;
  const [ended, isNative] = [endingClause(trail.ending!), crashedNatively(trail)];
  const open = wasKilled(trail) && callAtDeath(events);
  if (open) {
    const [tool, name] = [toolInRun(open.call), nameOf(open.call.tool)];
    const advice: Words = (say) => (isNative ? say.fix.crashedDuring(name) : say.fix.diedDuring(name));
    const what: Words = (say) => say.sentence(say.during(ended(say), tool(say)));
    return [openCallFact(events, open, { what, fix: openCallFix(events, open, advice), tellsEnding: true })];
  }
  // A process that does not listen for Ctrl-C or SIGTERM dies of them without a trace, as it does of a kill.
  const isInDoubt = how === 'killed' && signal === undefined;
  const bySignal = isNative ? 'crashed' : signal ? 'signalled' : 'killed';
  const advice = how === 'reboot' ? 'rebooted' : how === 'uncaught' ? 'stderr' : bySignal;
  const fact: Fact = {
    ...(isInDoubt ? { lines: [] } : processRoot(events, how === 'signal' ? (signal ?? 'KILLED') : how.toUpperCase())),
    rule: 'a death that no recorded link explains',
    what: sentences((say) => say.sentence(ended(say)), !isInDoubt && ((say) => say.noCause)),
    fix: fixOf((say) => say.fix[advice], 'how the process ended'),
    tellsEnding: true,
    isInDoubt,
  };
  return [fact];
}
