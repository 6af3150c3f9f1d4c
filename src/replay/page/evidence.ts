// Everything under the verdict, for one trail.
import { quietly } from '../../errors.js';
import { printable } from '../../printable.js';
import { fill } from '../labels.js';
import { linkTo } from '../links.js';
import type { ViewSource } from '../source.js';
import { buildView, type ReplayView, type ViewOptions } from '../view-model.js';
import { keptLines } from '../whole-line.js';
import type { Actions } from './actions.js';
import { callList } from './call-list.js';
import { html } from './dom.js';
import { incidentPanel } from './incident-panel.js';
import { showWhole } from './line-dialog.js';
import { loopsPanel } from './loops-panel.js';
import { runsPanel } from './runs-panel.js';
import { timelinePanel } from './timeline-panel.js';
import { tokensPanel } from './tokens-panel.js';
import { vitalsPanel } from './vitals-panel.js';

// Also by the key's position, so that p and n work on a Korean keyboard.
const STEPS: Record<string, number> = { p: -1, KeyP: -1, ArrowLeft: -1, n: 1, KeyN: 1, ArrowRight: 1 };

export interface Evidence {
  /** Goes to the entry's incident, or else to its row in the list. */
  goTo(n: number): void;
  onKey(event: KeyboardEvent): void;
}

const joined = (facts: unknown[]): string => facts.filter(Boolean).join(' · ');

function fillHeader({ trail, narration }: ViewSource, { labels, at, zone, session, run, reason }: ReplayView): void {
  document.title = `${narration.verdict.text} · BLACKBOX`;
  document.getElementById('imported')!.textContent = trail.imported ? labels.chainImported : '';
  document.getElementById('about')!.textContent = joined([
    `${at} ${zone}`,
    `${labels.session} ${session}`,
    run !== null && fill(labels.run, { run }),
    run === null && !trail.writer && !trail.imported && fill(labels.snapshot, { reason }),
  ]);
}

function headingOf(
  { analysis: { watched } }: ViewSource,
  { labels, counts, chain, incidents }: ReplayView,
): HTMLElement {
  const chainText = chain.state === 'ok' ? labels.intact : chain.text;
  const facts = joined([counts.calls, incidents.length > 0 && counts.incidents, counts.runs, counts.tokens, chainText]);
  return html(
    'div',
    { id: 'evidence' },
    html('h2', {}, labels.evidence),
    html('p', { class: 'dim' }, facts),
    watched.length > 0 && html('p', { class: 'dim' }, printable(fill(labels.watched, { sources: watched.join(', ') }))),
  );
}

/** `index` is the trail's number in the page. */
export function showEvidence(source: ViewSource, index: number, options: ViewOptions): Evidence {
  const { trail, analysis } = source;
  const view = buildView(source, options);
  const { labels, incidents, rows } = view;
  const lines = new Map(keptLines(trail).map((line) => [line.n, line]));
  let current = view.opening;

  const actions: Actions = {
    select(incident) {
      if (!incidents[incident]) return;
      current = incident;
      for (const panel of [timeline, stepper]) panel.show(current);
      const { href } = actions.link(rows[incidents[incident].row]!.shownN);
      // A page in a sandboxed preview may not change its address.
      quietly(() => history.replaceState(null, '', href));
    },
    open: (row) => showWhole(row, lines, labels, actions),
    list: (only) => calls.list(only),
    link: (n) => html('a', { href: linkTo({ trail: index, n }) }, fill(labels.line, { n })),
  };
  const timeline = timelinePanel(view, trail.at, actions);
  const stepper = incidentPanel(view, actions);
  const calls = callList(view, lines, actions);

  function stepTo(incident: number): void {
    actions.select(incident);
    stepper.card.parentElement!.scrollIntoView({ block: 'nearest' });
    stepper.card.focus({ preventScroll: true });
  }

  const [vitals, loops] = [vitalsPanel(trail, labels), loopsPanel(view, actions)];
  // The panel that shows the root comes first.
  const atFault: Record<string, HTMLElement | null> = { BLOCKED: vitals, OUT_OF_MEMORY: vitals, LOOP: loops };
  const first = Object.entries(atFault).find(([code]) => code === analysis.root?.code)?.[1];
  const usual = [stepper.element, loops, timeline.element, runsPanel(view, actions), tokensPanel(view), vitals];
  const panels = [...new Set([first, ...usual, calls.element])].flatMap((panel) => panel ?? []);
  fillHeader(source, view);
  document.getElementById('panels')!.replaceChildren(headingOf(source, view), ...panels);
  for (const panel of [timeline, stepper]) panel.show(current);

  return {
    goTo(wanted) {
      const row = rows.find(({ n, lastN }) => n === wanted || lastN === wanted);
      if (row?.incident) stepTo(incidents.findIndex((incident) => rows[incident.row] === row));
      else if (row) calls.pointAt(row);
    },
    onKey(event) {
      const target = event.target as Element;
      if (event.ctrlKey || event.metaKey || event.altKey || target.closest('[type=search], select, dialog')) return;
      const step = STEPS[event.key] ?? STEPS[event.code];
      const incident = incidents[current];
      if (!incident) return;
      if (step) stepTo(current + step);
      else if (event.key === 'Enter' && !target.closest('button, a, summary')) actions.open(rows[incident.row]!);
      else return;
      event.preventDefault();
    },
  };
}
