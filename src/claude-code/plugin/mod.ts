// Draws what the hooks recorded. It hears no tool call, so it cannot change one, and the order of plugins is nothing to it.
import { messageOf } from '../../errors.js';
import { printable } from '../../printable.js';
import { labelsOf, LANGS } from '../../replay/labels.js';
import { statusSpans } from '../../replay/status-line.js';
import { plainText } from '../../replay/terminal/plain.js';
import type { Span } from '../../replay/tones.js';
import { DEFAULT_BEFORE, MAX_BEFORE } from '../../replay/view-model.js';
import { drawLine, drawPane } from './draw.js';
import type { Drawing, Host, On, RenderEvent } from './host.js';
import type { Query, Reading } from './protocol.js';

const TICK_MS = 500;
const PANE_COLUMNS = 84;
/** What the pane has beside its list of calls. */
const PANE_FRAME_ROWS = 20;
/** A reader that failed is tried again after this many ticks. */
const RETRY_TICKS = 20;

interface Dashcam {
  settings: Pick<Query, 'before' | 'lang'>;
  pane?: Query['pane'];
  /** The line of the incident that the user stepped back to. Without one, the pane follows the latest. */
  pinnedN?: number;
  session?: string;
  reading?: Reading;
  failure?: string;
  /** What the folders looked like before the last reading. */
  stamp?: string;
  /** Readings are made one at a time. */
  busy?: Promise<void>;
  ticks: number;
  isDrawn?: boolean;
  isWorking?: boolean;
}

async function stampOf($: Host, cam: Dashcam): Promise<string> {
  const times = [];
  for (const path of cam.reading?.watched ?? []) times.push((await $.fs.stat(path).catch(() => undefined))?.mtimeMs);
  return JSON.stringify([cam.session, cam.pane, times, cam.failure && Math.floor(cam.ticks / RETRY_TICKS)]);
}

/** Runs the reader if anything has changed. No event says that `/clear` or `/resume` changed the session, so it asks. */
async function read($: Host, cam: Dashcam): Promise<void> {
  try {
    const session = await $.session.id();
    if (session !== cam.session) Object.assign(cam, { session, reading: undefined, pinnedN: undefined });
    const stamp = await stampOf($, cam);
    if (stamp === cam.stamp) return;
    cam.stamp = stamp;
    const query: Query = { ...cam.settings, session_id: session, pane: cam.pane };
    const options = { stdin: JSON.stringify(query), env: await $.process.hookEnv() };
    const { exitCode, stdout, stderr } = await $.process.run(['node', `${$.plugin.root}/dist/reader.cjs`], options);
    if (exitCode !== 0) throw new Error(stderr);
    Object.assign(cam, { reading: JSON.parse(stdout), failure: undefined });
  } catch (error) {
    cam.failure = `blackbox cannot read its recording. Is Node 20.17 or later on PATH? ${messageOf(error)}`;
  }
  $.ui.invalidate('ui.render');
}

async function refresh($: Host, cam: Dashcam): Promise<void> {
  while (cam.busy) await cam.busy;
  await (cam.busy = read($, cam).finally(() => (cam.busy = undefined)));
}

async function tick($: Host, cam: Dashcam): Promise<void> {
  if (!cam.isDrawn) return;
  cam.ticks++;
  if (cam.isWorking || cam.ticks % 2 === 0) $.ui.invalidate('ui.render');
  if (!cam.busy) await refresh($, cam);
}

function notice({ failure, reading }: Dashcam): Span {
  if (failure) return { text: `! ${printable(failure)}`, tone: 'red' };
  return { text: labelsOf(reading?.lang ?? 'en').nothingRecorded, tone: 'dim' };
}

function recLine(cam: Dashcam, columns: number): Span[] {
  if (cam.failure || !cam.reading) return [notice(cam)];
  const { status, lang } = cam.reading;
  const [dot, ...rest] = statusSpans(status, { lang, now: new Date(), columns });
  const isOffBeat = cam.isWorking && status.writer === 'attended' && cam.ticks % 2 === 1;
  return dot ? [isOffBeat ? { ...dot, text: '○' } : dot, ...rest] : [];
}

function pane($: Host, cam: Dashcam, event: RenderEvent): Drawing {
  const elements = $.ui.resolve(event);
  const view = cam.reading?.view;
  if (!view || cam.failure) return drawLine(elements, [notice(cam)]);
  const { incidents } = view;
  const last = incidents.length - 1;
  const current = (): number => {
    const pinned = incidents.findIndex(({ n }) => n >= (cam.pinnedN ?? Infinity));
    return pinned === -1 ? last : pinned;
  };
  function step(by: number): void {
    const target = Math.max(0, current() + by);
    cam.pinnedN = target < last ? incidents[target]!.n : undefined;
    $.ui.invalidate('ui.render');
  }
  const { bodyColumns: columns, scroll } = event.props;
  return drawPane(elements, view, { current: current(), columns, rows: scroll?.bodyRows ?? Infinity, step });
}

async function openPane($: Host, cam: Dashcam, words: string): Promise<{ text?: string; isTextDisplayOnly?: true }> {
  if (words !== '' && words !== 'last') return { text: 'Usage: /blackbox [last]', isTextDisplayOnly: true };
  Object.assign(cam, { pane: words || 'own', pinnedN: undefined, stamp: undefined });
  await refresh($, cam);
  if ((await $.session.surfaces()).length === 0) {
    const view = cam.reading?.view;
    return { text: view ? `\n${plainText(view)}` : notice(cam).text, isTextDisplayOnly: true };
  }
  const size = { columns: PANE_COLUMNS, rows: PANE_FRAME_ROWS + cam.settings.before };
  await $.ui.open({ id: 'blackbox', title: 'blackbox', focus: true, closeOnEscape: true, ...size });
  return {};
}

export function register(on: On, options: Record<string, unknown>): void {
  const before = Math.min(MAX_BEFORE, Math.max(1, Math.round(Number(options.before)) || DEFAULT_BEFORE));
  const cam: Dashcam = { settings: { before, lang: LANGS.find((lang) => lang === options.language) }, ticks: 0 };

  on('session.start', async ($, event, next) => {
    const description = "Replay this session's incidents, or those of the last one";
    await $.command.register({ name: 'blackbox', description, argumentHint: '[last]', immediate: true });
    $.clock.every(TICK_MS, () => tick($, cam));
    return next(event);
  });
  on('command.run', { command: 'blackbox' }, ($, event) => openPane($, cam, (event.args ?? '').trim()));
  on('ui.render', { component: 'Pane', requestId: 'blackbox' }, ($, event) => pane($, cam, event));
  on('ui.close', { id: 'blackbox' }, (_$, event, next) => {
    cam.pane = undefined;
    return next(event);
  });
  on('ui.render', { component: 'AbovePrompt' }, ($, event, next) => {
    Object.assign(cam, { isDrawn: true, isWorking: event.props.isWorking });
    if (event.props.hasSurvey || !(cam.reading ?? cam.failure)) return next(event);
    return drawLine($.ui.resolve(event), recLine(cam, event.props.bodyColumns));
  });
}
