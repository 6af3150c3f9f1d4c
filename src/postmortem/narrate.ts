// A diagnosis for a person: which parts it has, in which order, and in which words. Every output draws these.
import { Events } from '../chain/events.js';
import { framesOf, isOwnFile, isRecorderFrame, ownFrame } from '../chain/frames.js';
import type { Trail } from '../chain/trail.js';
import { printable, shorten } from '../printable.js';
import { type Analysis, analysisOf, type AnalyzeOptions, leadsIn, type Verdict, verdictOf } from './analyze.js';
import { diagnose } from './diagnose.js';
import { adviceOf, checkedFixes } from './fix.js';
import type { Part, Point, ReadSource, SourceLine } from './parts.js';
import { type Place, placesOf } from './places.js';
import { stepsOf } from './steps.js';
import { waitsOf } from './waits.js';
import type { Phrases } from './words/en.js';
import { type Lang, PHRASES } from './words/index.js';
import { duration } from './words/text.js';

const MAX_PLACES = 2;
const MAX_FRAMES = 12;
const MAX_FRAME_CHARS = 300;

type Located = Place & Pick<Point, 'source'> & { site: string; isChanged?: boolean };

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
export function narrate(trail: Trail, lang: Lang, options?: NarrateOptions): ReturnType<typeof narrateIn> {
  return narrateIn(trail, PHRASES[lang], options);
}

/** A bundle that calls only this holds no other language. */
export function narrateIn(
  trail: Trail,
  say: Phrases,
  { fixes, later, readSource }: NarrateOptions = {},
): Narration & { analysis: Analysis } {
  const diagnosis = diagnose(trail, checkedFixes(fixes));
  const laterWaits = later ? waitsOf(new Events(later)) : [];
  if (laterWaits.length > 0) diagnosis.waits = laterWaits;
  const { events, waits, fix } = diagnosis;
  const [verdict, advice] = [verdictOf(diagnosis, say), fix && adviceOf(fix)];
  const isHeld = (n?: number): boolean => !!n && (!!events.line(n) || events.open.some((call) => call.n === n));
  function point(text: string, ...lines: (number | undefined)[]): Point {
    const n = lines.findLast(isHeld) ?? null;
    const isNamed = n === null || new RegExp(`(?<!\\d)${say.entry(n)}(?!\\d)`).test(text);
    return { text: printable(text), n, ...(!isNamed && { entry: say.entry(n) }) };
  }
  const places = placesOf(diagnosis);
  const points: Record<Part['name'], Point[]> = {
    place: withSource(places, verdict.text, readSource).map(({ site, what, n, source, isChanged = false }) => ({
      ...point(say.place(shorten(site, MAX_FRAME_CHARS), what(say), isChanged), n),
      ...(source && { source }),
    })),
    cause: stepsOf(diagnosis, say, verdict.text).map(({ text, n }) => point(text, n)),
    leads: leadsIn(diagnosis, say).map(({ text, lines }) => point(text, ...lines)),
    waits: waits.map(({ text, n }) => point(text(say), laterWaits.length > 0 ? undefined : n)),
    fix: advice ? [point(asSentence(advice(say), say))] : [],
  };
  const names = Object.keys(points) as Part['name'][];
  return {
    analysis: analysisOf(trail, diagnosis),
    verdict: { ...verdict, text: printable(verdict.text) },
    parts: names.flatMap((name) => (points[name][0] ? { name, title: say.titles[name], points: points[name] } : [])),
    stacks: places
      .map(({ stack, what }) => ({ title: say.stack(what(say)), lines: ownFramesFirst(stack) }))
      .filter(({ lines }, index, all) => lines.some((line) => index === 0 || !all[0]!.lines.includes(line))),
  };
}

/** A place is left out if it would only repeat what was `said`, and so is source that an earlier place shows. */
function withSource(places: Place[], said: string, readSource?: ReadSource): Located[] {
  const shown = new Set<string>();
  const isMarked = (line: SourceLine): boolean => line.isMarked === true;
  return places.slice(0, MAX_PLACES).flatMap((place): Located[] => {
    const { site, file } = ownFrame(place.stack) ?? {};
    const read = site && readSource?.(site);
    if (!site || (!read && said.includes(site))) return [];
    if (!Array.isArray(read)) return [{ ...place, site, isChanged: read === 'changed' }];
    const fresh = read.filter(({ line }) => !shown.has(`${file}:${line}`));
    for (const { line } of read) shown.add(`${file}:${line}`);
    return [{ ...place, site, source: fresh.some(isMarked) ? fresh : read.filter(isMarked) }];
  });
}

/** After the error's name and message, if the stack opens with them. */
function ownFramesFirst(stack: string): string[] {
  const frames = framesOf(stack)
    .filter((frame) => !isRecorderFrame(frame))
    .sort((a, b) => Number(isOwnFile(b.file)) - Number(isOwnFile(a.file)))
    .slice(0, MAX_FRAMES)
    .map(({ text }) => `at ${text}`);
  const opening = stack.trim().split('\n', 1);
  const rows = frames.length > 0 && framesOf(opening[0]).length === 0 ? [...opening, ...frames] : frames;
  return rows.map((row) => shorten(printable(row), MAX_FRAME_CHARS));
}

/** The English fix is worded for the report's last line, which uses the names of an entry's keys. */
function asSentence(fix: string, say: Phrases): string {
  const plain = fix
    .replace(/\b(at|after|from) n (\d+)/g, (_, word: string, n: string) => `${word} ${say.entry(Number(n))}`)
    .replace(/\bretry_after_ms \((\d+)\)/g, (_, ms: string) => duration(Number(ms)));
  return /[.!?]$/.test(plain) ? plain : `${plain}.`;
}
