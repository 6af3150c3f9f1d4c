// A fact's cause as steps, from the root to what happened. They give the order and the entries, and the verdict the details.
import type { Entry } from '../chain/entry.js';
import type { Events } from '../chain/events.js';
import { isServed } from '../chain/served.js';
import type { Diagnosis } from './diagnose.js';
import { retriesIn } from './retries.js';
import type { Phrases } from './words/en.js';
import { detailsOf, nameOf } from './words/text.js';

export interface Step {
  text: string;
  n: number;
}

function clauseAt(events: Events, line: Entry, say: Phrases, said: string): string {
  const [type, tool] = [events.typeOf(line), nameOf(line.tool)];
  if (type === 'decision') return say.step.froze(tool);
  const details = said.includes(detailsOf(line)) ? '' : detailsOf(line);
  if (type === 'uncaught') return say.step.uncaught(details);
  if (type === 'run-error') return say.step.runThrew(details);
  if (type === 'logged' || events.isLogged(line)) return say.step.logged(details);
  if (line.ok) return say.step.slow(tool);
  return (isServed(line) ? say.step.requestFailed : say.step.failed)(tool, details);
}

/** Empty where there is only one step, since the verdict has then said it all. `said` is the verdict's text. */
export function stepsOf({ events, fact, freeze }: Diagnosis, say: Phrases, said: string): Step[] {
  if (!fact?.root || !(fact.cause || fact.links?.length)) return [];
  const { cause, links = [], lines, openCall, stopped } = fact;
  const retries = retriesIn(events, cause?.streak ?? []);
  const retried = new Set(retries.flatMap(({ call }) => [call.n, call.result?.n]));
  const later = [...lines, ...(stopped && freeze ? [freeze.n] : [])].sort((a, b) => a - b);
  // The links give the order: a request may be answered before the error that failed it is logged.
  const numbers = new Set([fact.root.n, cause?.streak.at(-1)?.line.n ?? NaN, ...links.map(({ n }) => n), ...later]);
  const steps: Step[] = [];
  let previous: string | undefined;
  for (const n of numbers) {
    const [line, open] = [events.line(n), events.open.find((call) => call.n === n)];
    if ((!line && !open) || (retried.has(n) && n !== openCall?.n)) continue;
    const clause = open ? say.step.open(nameOf(open.tool)) : clauseAt(events, line!, say, said);
    const brief = open ? clause : clauseAt(events, line!, say, detailsOf(line!));
    const text = say.sentence(brief === previous ? say.step.again(clause) : clause);
    steps.push({ n, text });
    [previous, said] = [brief, said + text];
  }
  if (retries.length > 0) {
    const text = say.retried(retries.length, retries.filter(({ ignored }) => ignored).length);
    steps.splice(Number(steps[0]?.n === fact.root.n), 0, { n: retries[0]!.call.n, text });
  }
  return steps.length > 1 ? steps : [];
}
