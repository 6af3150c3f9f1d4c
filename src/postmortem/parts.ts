// What a person is told after the verdict, and the same as plain text.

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
  /** `entry 3`, unless the text names it already. */
  entry?: string;
  /** Of a place whose file is at hand. */
  source?: SourceLine[];
}

export interface Part {
  name: 'place' | 'cause' | 'leads' | 'waits' | 'fix';
  title: string;
  points: Point[];
}

/** A point's text, with the entry that shows it. */
export function pointText({ text, entry }: Point): string {
  return entry ? `${text} (${entry})` : text;
}

/** Numbered, with `>` before the line of the place. */
export function sourceText(source: SourceLine[] = []): string[] {
  const width = String(source.at(-1)?.line).length;
  return source.map(({ line, text, isMarked }) =>
    `${isMarked ? '>' : ' '} ${String(line).padStart(width)} | ${text}`.trimEnd(),
  );
}

/** The parts as plain text, each after an empty line. */
export function partsText(parts: Part[]): string[] {
  return parts.flatMap(({ title, points }) => [
    '',
    `${title}:`,
    ...points.flatMap((point) => [pointText(point), ...sourceText(point.source)]).map((line) => `  ${line}`),
  ]);
}
