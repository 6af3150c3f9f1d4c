// What the bot's own guards and checks said, and the limits of its watchdog that no call passed.
import { type Entry, isFreeze } from '../../chain/entry.js';
import type { Events } from '../../chain/events.js';
import { firstOf, lastOf } from '../../chain/streaks.js';
import { MAX_LEADS } from '../../chain/thresholds.js';
import { stallOf } from '../../chain/trail.js';
import { grouped } from '../../grouped.js';
import { cached } from '../cached.js';
import { causeOf, causeOfFreeze } from '../cause.js';
import { originClause, streakClause } from '../clauses.js';
import type { Fact } from '../fact.js';
import { onlyCallOf } from '../open-calls.js';
import { rootedIn } from '../origin.js';
import { isFreezeOver } from '../over.js';
import type { Words } from '../words/index.js';
import { nameOf } from '../words/text.js';
import { openCallFact, stuckCalls } from './stuck.js';

/** The latest freeze of each guard and run, the latest first. A snapshot that names its guard is of that one's. */
export const freezesOf = cached((events): (Fact & { freeze: Entry })[] => {
  const { guard, at, entries } = events.trail;
  const named = stallOf(events.trail) ? undefined : guard;
  const all = events.linesOf('decision').filter((line) => isFreeze(line) && (named ?? line.tool) === line.tool);
  // `snapshot(reason, { guard })` names a guard that wrote no line.
  if (named !== undefined && all.length === 0)
    all.push({ n: (entries.at(-1)?.n ?? 0) + 1, at, tool: named, note: null, after: entries.at(-1)?.n } as Entry);
  return [...grouped(all, ({ tool, run }) => `${tool}\n${run}`).values()]
    .map((lines) => lines.at(-1)!)
    .sort((a, b) => b.n - a.n)
    .slice(0, MAX_LEADS)
    .map((freeze) => ({ ...freezeFact(events, freeze), freeze }));
});

function freezeFact(events: Events, freeze: Entry): Fact {
  const { n, run } = freeze;
  const [guard, decision] = [nameOf(freeze.tool), freeze.note === null ? undefined : nameOf(freeze.note)];
  const thenFroze: Words = (say) => say.froze(guard, decision, true);
  const cause = causeOfFreeze(events, freeze);
  const isOver = isFreezeOver(events, freeze) || cause?.isRecovered;
  if (cause) {
    const origin = originClause(events, cause);
    const stood: Words = (say) => say.sentence(isOver ? origin(say) : say.unrecovered(origin(say)));
    const rule = 'the start of the nearest streak that had not recovered at the freeze';
    return { ...rootedIn(events, cause), rule, what: stood, stopped: thenFroze, isOver };
  }
  const open = onlyCallOf(events);
  const [stuck] = stuckCalls(events);
  const inside = [
    stuck && { ...stuck, links: [...stuck.links!, { n: stuck.openCall!.n, link: 'inside' as const }] },
    open && openCallFact(events, open),
  ].find((fact) => fact && fact.openCall!.n < n && fact.openCall!.run === run);
  if (inside) return { ...inside, stopped: thenFroze, isOver, isInDoubt: false };
  const lines = events.line(n) ? [n] : [];
  return {
    ...{ lines, run, isOver },
    rule: 'a freeze while no failure was outstanding',
    what: (say) => `${say.froze(guard, decision, false)} ${say.noCause}`,
    fix: { text: (say) => say.fix.freeze(guard, decision, n), lines, basis: 'the freeze, with no fault outstanding' },
  };
}

/** Checks that have not passed since they failed, the first of them first. */
export function mismatches(events: Events): Fact[] {
  return events.mismatches
    .toSorted((a, b) => Number(!!a.recoveredBy) - Number(!!b.recoveredBy))
    .filter((streak) => lastOf(streak).line.n >= events.sessionN)
    .slice(0, MAX_LEADS)
    .map((streak): Fact => {
      const { failures, recoveredBy } = streak;
      const failed = streakClause(events, failures);
      return {
        ...rootedIn(events, causeOf(events, firstOf(streak).line, [], failures)),
        rule: 'a check that has not passed since it failed',
        what: (say) => say.sentence(recoveredBy ? failed(say) : say.unrecovered(failed(say))),
        isOver: recoveredBy !== undefined,
      };
    });
}

/** The watchdog took this snapshot for `idleMs` or for `maxTokens`. */
export function watchdogLimits({ trail }: Events): Fact[] {
  const [stall, last] = [stallOf(trail), trail.entries.at(-1)];
  const rule = 'a limit of the watchdog that no entry is at fault for';
  if (stall === 'idle' && last) {
    const tool = nameOf(last.tool);
    const text: Words = (say) => say.fix.idle(tool, last.n);
    const fix = { text, lines: [last.n], basis: 'the last entry before the silence' };
    return [{ rule, lines: [], what: (say) => say.idle(tool), fix }];
  }
  if (stall === 'idle') {
    const text: Words = (say) => say.fix.neverBegan;
    const fix = { text, lines: [], basis: 'the silence' };
    return [{ rule, lines: [], what: (say) => say.neverBegan, fix }];
  }
  if (stall !== 'tokens') return [];
  const uses = trail.entries.filter(({ model }) => model);
  const tokens = uses.reduce(
    (sum, { model }) => sum + (Number(model!.inputTokens) || 0) + (Number(model!.outputTokens) || 0),
    0,
  );
  const text: Words = (say) => say.fix.tokens;
  const fix = { text, lines: uses.map(({ n }) => n), basis: 'the limit in watchdog.maxTokens' };
  return [{ rule, lines: [], what: (say) => say.overTokens(trail.run && nameOf(trail.run), tokens, uses.length), fix }];
}
