import type { Entry, OpenCall } from '../chain/entry.js';
import type { Events } from '../chain/events.js';
import { typeOf } from '../chain/line-type.js';
import { isRunning, type Trail } from '../chain/trail.js';
import { printable } from '../printable.js';
import type { Analysis } from './analyze.js';
import { type Diagnosis, diagnose } from './diagnose.js';
import { unblamedCall } from './then.js';
import { en } from './words/en.js';
import { nameOf, quote } from './words/text.js';

const NO_ROOT = 'no failed call, slow call or failed digest, and no open call to blame';

/** Each conclusion of a report, its rule in a phrase, and the lines it rests on. No final newline. */
export function explainReport(analysis: Analysis, trail: Trail): string {
  const diagnosis = diagnose(trail);
  const { root, cause, leads, waiting, then, repeats, caughtBy, fix, evidence } = analysis;
  const describe = describer(diagnosis.events);
  const section = (conclusion: string, rule: string, lines: number[]): string =>
    [printable(conclusion), `  rule: ${rule}`, ...lines.map((n) => `  n ${n}  ${describe(n)}`)].join('\n');
  const rootText = root ? `n ${root.n} tool ${nameOf(root.tool)} code ${nameOf(root.code)}` : 'none';
  const links = cause?.map(({ n, link }) => `n ${n} ${link}`).join(' -> ');
  const thenRule = root
    ? `what followed the root, in order; its fault came again ${repeats} ${repeats === 1 ? 'time' : 'times'}`
    : 'the duplicates and guard decisions that the trail ends with';
  const builtIn = diagnosis.fix;
  const fixRule = !builtIn
    ? 'nothing is left wrong'
    : builtIn.text(en) === fix
      ? builtIn.basis
      : 'your own fix for the code';
  return [
    section(`root: ${rootText}`, (diagnosis.rooted?.rule ?? NO_ROOT) + passedOver(diagnosis), evidence.root),
    ...(links ? [section(`cause: ${links}`, 'the recorded links from the root to what happened', [])] : []),
    ...leads.map(({ text, lines }) => section(`lead: ${text}`, 'no recorded link ties it to what happened', lines)),
    ...waiting.map(({ text }) => section(`waiting: ${text}`, 'a wait is shown, and never held against the bot', [])),
    section(`then: ${then}`, thenRule, evidence.then),
    section(`caught_by: ${nameOf(caughtBy ?? 'none')}`, guardRule(diagnosis), evidence.caughtBy),
    section(`fix: ${fix}`, fixRule, evidence.fix),
  ].join('\n\n');
}

function passedOver({ events, rooted }: Diagnosis): string {
  const openCall = unblamedCall(events, rooted);
  if (!openCall) return '';
  const call = `; the open call at n ${openCall.n}`;
  if (isRunning(events.trail)) return `${call} may still end, since the bot is running`;
  if (openCall.n < events.gapN) return `${call} may have ended in the entries that are gone`;
  return `${call} was under way, and nothing says that it hung`;
}

function guardRule({ events, freeze }: Diagnosis): string {
  if (events.trail.guard !== undefined) return 'the snapshot names the guard that took it';
  return freeze ? 'the latest freeze that the bot has not come out of' : 'no freeze still stands';
}

function describer({ trail, open: openCalls }: Events): (n: number) => string {
  const lines = new Map(trail.entries.map((line) => [line.n, line]));
  const open = new Map(openCalls.map((call) => [call.n, call]));
  return (n) => {
    const line = lines.get(n);
    if (line) return `${heading(line)}  ${outcome(line)}`;
    if (open.has(n)) return `${heading(open.get(n)!)}  started; its entry has left the ring`;
    return n < (trail.entries[0]?.n ?? Infinity) ? 'its entry has left the ring' : 'not in this trail';
  };
}

function heading({ at, tool, agent }: OpenCall): string {
  return `${nameOf(at)}  ${nameOf(tool)}${agent === undefined ? '' : ` (${nameOf(agent)})`}`;
}

function outcome(line: Entry): string {
  if (['decision', 'recorder'].includes(typeOf(line))) return nameOf(line.note ?? 'guard');
  if (line.ok === null) return line.of === undefined ? 'started' : 'ended';
  return [
    line.ok ? 'ok' : nameOf(line.code ?? 'ERROR'),
    line.ms !== null && `${Math.round(line.ms)} ms`,
    line.retry_after_ms !== null && `retry_after_ms ${line.retry_after_ms}`,
    line.duplicate === true && 'duplicate',
    line.error && quote(line.error),
  ]
    .filter(Boolean)
    .join(', ');
}
