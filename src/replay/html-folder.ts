// The page's list of its folder's incidents. Each has the command that shows it, and a link if the page holds it.
import { sep } from 'node:path';
import type { Group, Groups } from '../incidents/groups.js';
import { listHtml } from './html-summary.js';
import { escaped } from './html-text.js';
import { fill, type Labels, withCommas } from './labels.js';
import { linkTo } from './links.js';
import { type ViewSource, viewSource } from './source.js';
import { verdictOf } from './verdict.js';

interface Listed extends Omit<Group, 'trail'> {
  source: ViewSource;
  /** It is the ring, which is listed for what the bot did last. */
  isLatest?: boolean;
}

export interface Folder {
  dir: string;
  /** The page's own trail comes first. */
  listed: Listed[];
  unread: number;
}

/** `own` is the page's trail, which is that of the first group. */
export function folderOf(dir: string, { groups, latest, unread }: Groups, own: ViewSource): Folder {
  const all = latest ? [...groups, { ...latest, count: 1, isLatest: true }] : groups;
  const sourceOf = ({ trail }: Group, index: number): ViewSource =>
    index === 0 ? own : viewSource(trail, { lang: own.lang });
  return { dir, unread, listed: all.map((each, index) => ({ ...each, source: sourceOf(each, index) })) };
}

/** One word for a shell. Quotes and backslashes stand outside the quotes, where sh and fish read them alike. */
function shellWord(path: string): string {
  const word = path.replaceAll(sep, '/').replace(/^-/, './-');
  return /^[\w./:-]+$/.test(word) ? word : `'${word.replace(/['\\]/g, "'\\$&'")}'`;
}

function command(name: string, path: string, flag = ''): string {
  return `<code>${escaped(`blackbox ${name} ${shellWord(path)} ${flag}`.trim())}</code>`;
}

const timeHtml = (at: string): string => `<time>${escaped(at)}</time>`;

function itemHtml({ source, path, count, first, isLatest }: Listed, index: number, labels: Labels): string {
  const { mark, tone, text } = verdictOf(source, labels);
  const isRing = isLatest || (tone === 'green' && source.trail.writer);
  const title = isRing ? labels.ring : escaped(text);
  const facts = [count > 1 && `<b>${fill(labels.times, { count: withCommas(count) })}</b>`, timeHtml(source.trail.at)];
  const earliest = first && `${fill(labels.firstAt, { at: timeHtml(first.at) })} ${command('replay', first.path)}`;
  return [
    `<p>${isRing ? '' : `<b class="${tone}">${mark}</b> `}`,
    index === -1 ? title : `<a href="${linkTo({ trail: index })}">${title}</a>`,
    `</p><p class="dim">${facts.filter(Boolean).join(' · ')} ${command('replay', path, source.trail.writer && '--ring')}</p>${earliest ? `<p class="dim">${earliest}</p>` : ''}`,
  ].join('');
}

/** `held` are the trails that the page holds. */
export function folderHtml({ dir, listed, unread }: Folder, held: ViewSource[], labels: Labels): string {
  if (listed.length === 1 && listed[0]!.count === 1 && unread === 0) return '';
  const items = listed.map((each) => itemHtml(each, held.indexOf(each.source), labels));
  const rest = unread > 0 ? `<p class="dim">${fill(labels.unread, { count: unread })} ${command('list', dir)}</p>` : '';
  return `<section id="folder"><h2>${labels.folder}</h2>${listHtml(items, labels)}${rest}</section>`;
}
