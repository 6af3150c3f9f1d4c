// A diagnosis for a person: which parts it has, in which order, and in which words. Every output draws these.
import { Events } from '../chain/events.js';
import { framesOf, isOwnFile, ownFrame } from '../chain/frames.js';
import type { Trail } from '../chain/trail.js';
import { printable, shorten } from '../printable.js';
import { type Analysis, analysisOf, type AnalyzeOptions, leadsIn, type Verdict, verdictOf } from './analyze.js';
import { diagnose } from './diagnose.js';
import { checkedFixes } from './fix.js';
import { type Place, placesOf } from './places.js';
import { stepsOf } from './steps.js';
import { waitsOf } from './waits.js';
import type { Phrases } from './words/en.js';
import { type Lang, PHRASES } from './words/index.js';
import { duration } from './words/text.js';

const MAX_PLACES = 2;
const MAX_FRAMES = 12;
const MAX_FRAME_CHARS = 300;

/** A line of the bot's source, redacted and printable. */
export interface SourceLine {
  line: number;
  text: string;
  /** The line of the place itself. */
  isMarked?: true;
}

/** The lines around a `file:line:column`. `changed`: the file is at hand, but may not be the one that ran. */
export type ReadSource = (site: string) => SourceLine[] | 'changed' | undefined;

export interface Point {
  text: string;
  /** An entry that shows it, if the trail still holds one. */
  n: number | null;
  /** Of a place whose file is at hand. */
  source?: SourceLine[];
}

export interface Part {
  name: 'place' | 'cause' | 'leads' | 'waits' | 'fix';
  title: string;
  points: Point[];
}

/** Every text in it is printable. */
export interface Narration {
  verdict: Verdict;
  /** What follows the verdict, in order. None is empty. */
  parts: Part[];
  /** The frames behind each place, the bot's own first. */
  stacks: { title: string; lines: string[] }[];
}

export interface NarrateOptions extends AnalyzeOptions {
  /** Its waits are given, if it has any. */
  later?: Trail;
  readSource?: ReadSource;
}

/** The analysis of a trail, and the same in `lang` for a person. */
export function narrate(
  trail: Trail,
  lang: Lang,
  { fixes, later, readSource }: NarrateOptions = {},
): Narration & { analysis: Analysis } {
  const [diagnosis, say] = [diagnose(trail, checkedFixes(fixes)), PHRASES[lang]];
  const laterWaits = later ? waitsOf(new Events(later)) : [];
  if (laterWaits.length > 0) diagnosis.waits = laterWaits;
  const { events, waits, fix } = diagnosis;
  const verdict = verdictOf(diagnosis, say);
  const isHeld = (n?: number): boolean => !!n && (!!events.line(n) || events.open.some((call) => call.n === n));
  const point = (text: string, ...lines: (number | undefined)[]): Point => ({
    text: printable(text),
    n: lines.findLast(isHeld) ?? null,
  });
  const places = placesOf(diagnosis);
  const placePoint = ({ stack, what, n }: Place): Point[] => {
    const site = ownFrame(stack)?.site;
    const source = site && readSource?.(site);
    if (!site || (!source && verdict.text.includes(site))) return [];
    const text = say.place(shorten(site, MAX_FRAME_CHARS), what(say), source === 'changed');
    return [{ ...point(text, n), ...(Array.isArray(source) && { source }) }];
  };
  const points: Record<Part['name'], Point[]> = {
    place: places.slice(0, MAX_PLACES).flatMap(placePoint),
    cause: stepsOf(diagnosis, say, verdict.text).map(({ text, n }) => point(text, n)),
    leads: leadsIn(diagnosis, say).map(({ text, lines }) => point(text, ...lines)),
    waits: waits.map(({ text, n }) => point(text(say), laterWaits.length > 0 ? undefined : n)),
    fix: fix ? [point(asSentence(fix.text(say), say))] : [],
  };
  const names = Object.keys(points) as Part['name'][];
  return {
    analysis: analysisOf(trail, diagnosis),
    verdict: { ...verdict, text: printable(verdict.text) },
    parts: names.flatMap((name) => (points[name][0] ? { name, title: say.titles[name], points: points[name] } : [])),
    stacks: places
      .map(({ stack, what }) => ({ title: say.stack(what(say)), lines: ownFramesFirst(stack) }))
      .filter(({ lines }) => lines.length > 0),
  };
}

function ownFramesFirst(stack: string): string[] {
  return framesOf(stack)
    .sort((a, b) => Number(isOwnFile(b.file)) - Number(isOwnFile(a.file)))
    .slice(0, MAX_FRAMES)
    .map(({ text }) => `at ${shorten(printable(text), MAX_FRAME_CHARS)}`);
}

/** The English fix is worded for the report's last line, which uses the names of an entry's keys. */
function asSentence(fix: string, say: Phrases): string {
  const plain = fix
    .replace(/\b(at|after|from) n (\d+)/g, (_, word: string, n: string) => `${word} ${say.entry(Number(n))}`)
    .replace(/\bretry_after_ms \((\d+)\)/g, (_, ms: string) => duration(Number(ms)));
  return /[.!?]$/.test(plain) ? plain : `${plain}.`;
}

/** A point's text, with the entry that shows it. */
export function pointText({ text, n }: Point, lang: Lang): string {
  const entry = n === null ? '' : PHRASES[lang].entry(n);
  return text.includes(entry) ? text : `${text} [${entry}]`;
}

/** Numbered, with `>` before the line of the place. */
export function sourceText(source: SourceLine[] = []): string[] {
  const width = String(source.at(-1)?.line).length;
  return source.map(({ line, text, isMarked }) =>
    `${isMarked ? '>' : ' '} ${String(line).padStart(width)} | ${text}`.trimEnd(),
  );
}

/** The parts as plain text, each after an empty line. */
export function partsText(parts: Part[], lang: Lang): string[] {
  return parts.flatMap(({ title, points }) => [
    '',
    `${title}:`,
    ...points.flatMap((point) => [pointText(point, lang), ...sourceText(point.source)]).map((line) => `  ${line}`),
  ]);
}
