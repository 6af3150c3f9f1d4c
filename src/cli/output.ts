// Results go to stdout and everything else to stderr. Control characters in recorded text are printed as escapes.
import stringWidth from 'string-width';
import { printable } from '../printable.js';

export const EXIT_CHECK_FAILED = 1;
export const EXIT_BAD_INPUT = 2;

/** Prints lines of a result. */
export function print(lines: string | string[]): void {
  const text = [lines].flat().map((line) => `${printable(line)}\n`);
  process.stdout.write(text.join(''));
}

/** Prints a result as one line of JSON. */
export function printJson(value: unknown): void {
  print(JSON.stringify(value));
}

/** Prints a message for the person, on stderr. */
export function tell(line: string): void {
  process.stderr.write(`${printable(line)}\n`);
}

export function wantsColor(): boolean {
  const { NO_COLOR, FORCE_COLOR, TERM } = process.env;
  if (NO_COLOR) return false;
  return FORCE_COLOR === undefined ? process.stdout.isTTY && TERM !== 'dumb' : FORCE_COLOR !== '0';
}

/** Lines with each column but the last padded to its widest cell. `widths` grows, and may be kept for later rows. */
export function table(rows: string[][], widths: number[] = []): string[] {
  const measured = rows.map((row) =>
    row.map(printable).map((text, column) => {
      const width = column < row.length - 1 ? stringWidth(text) : 0;
      widths[column] = Math.max(widths[column] ?? 0, width);
      return { text, width };
    }),
  );
  return measured.map((row) =>
    row
      .map(({ text, width }, column) => text + ' '.repeat(widths[column]! - width))
      .join('  ')
      .trimEnd(),
  );
}
