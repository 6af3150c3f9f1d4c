// The script of the page that `blackbox replay --html` writes. It shows the trail and the entry that the address names.
import type { PageData } from '../html.js';
import { linkTo, targetOf } from '../links.js';
import { dateAndClockOf } from '../times.js';
import { type Evidence, showEvidence } from './evidence.js';

const { sources, options } = JSON.parse(document.getElementById('data')!.textContent) as PageData;
const summaries = [
  document.getElementById('summary')!,
  ...Array.from(document.querySelectorAll('template'), ({ content }) => content.firstElementChild as HTMLElement),
];
let shown: { trail: number; evidence: Evidence } | undefined;

function show(trail: number): Evidence {
  if (shown?.trail === trail) return shown.evidence;
  if (trail !== (shown?.trail ?? 0)) document.getElementById('summary')!.replaceWith(summaries[trail]!);
  document.querySelectorAll<HTMLAnchorElement>('#folder a').forEach((link) => {
    link.setAttribute('aria-current', String(link.hash === linkTo({ trail })));
  });
  shown = { trail, evidence: showEvidence(sources[trail]!, trail, options) };
  return shown.evidence;
}

function followLink(): void {
  const { trail, n } = targetOf(location.hash);
  document.querySelector('dialog')?.close();
  if (!sources[trail]) return void show(shown?.trail ?? 0);
  const evidence = show(trail);
  if (n !== undefined) return evidence.goTo(n);
  if (location.hash === '') return;
  summaries[trail]!.focus({ preventScroll: true });
  scrollTo(0, 0);
}

function onClick({ target, detail }: MouseEvent): void {
  const control = (target as Element).closest<HTMLElement>('button, a, summary, input[type=checkbox]');
  // Enter would press a clicked control again, though the card says that it opens its entry. Tab still goes on from here.
  if (detail > 0 && control && !control.closest('dialog')) control.blur();
  // No `hashchange` comes for a link to where the address already points.
  if (control instanceof HTMLAnchorElement && control.hash === location.hash) followLink();
}

document.querySelectorAll('time').forEach((time) => (time.textContent = dateAndClockOf(time.textContent)));
document.addEventListener('keydown', (event) => shown!.evidence.onKey(event));
document.addEventListener('click', onClick, { capture: true });
addEventListener('hashchange', followLink);
// The browser's own memory of the scroll would undo the link's.
if (targetOf(location.hash).n !== undefined) history.scrollRestoration = 'manual';
followLink();
