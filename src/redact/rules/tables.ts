import type { Span } from '../marks.js';
import { findNamed } from './named.js';
import { isSensitive } from './names.js';
import type { Scan } from './scan.js';

// A line of two or more names, as a CSV file, a Markdown table or a database's shell starts.
const HEADER = /^[ |]{0,8}"?[A-Za-z_][\w ]{0,40}"?(?:([,;\t|]) {0,40}"?[A-Za-z_][\w ]{0,40}"?){1,40}\|?\r?\n/gm;
const RULER = /^[\s|+:=-]+$/;

const INSERT = /\(([\w\s,"`]{1,500})\)\s{0,40}VALUES\s{0,40}/gi;
const INSERTED =
  /[(,]\s{0,40}(?:'((?:[^']|''){0,2000})'|[^,()']{0,200}(?:\([^()]{0,200}\))?)\s{0,40}(\)(?:,\s{0,40}(?=\())?)?/dy;

/** The same for `INSERT … (name, password) VALUES (…)`. */
export function findInInserts(text: string, scan: Scan, found: Span[]): void {
  if (!/values/i.test(text)) return;
  INSERT.lastIndex = 0;
  for (let insert; (insert = INSERT.exec(text));) {
    const verdicts = insert[1]!.split(',').map((name) => scan.verdictOn(name.trim()));
    INSERTED.lastIndex = INSERT.lastIndex;
    for (let column = 0, cell; (cell = INSERTED.exec(text)); column = cell[2] ? 0 : column + 1) {
      const at = cell.indices![1]?.[0] ?? 0;
      for (const span of findNamed(cell[1] ?? '', verdicts[column] ?? 'plain'))
        found.push([at + span[0], at + span[1]]);
      INSERT.lastIndex = INSERTED.lastIndex;
    }
  }
}

/** The cells of a table's columns whose headings say secret. */
export function findInTables(text: string, scan: Scan, found: Span[]): void {
  HEADER.lastIndex = 0;
  for (let header; (header = HEADER.exec(text));) {
    const separator = header[1]!;
    const verdicts = header[0].split(separator).map((name) => scan.verdictOn(name.trim()));
    if (!verdicts.some(isSensitive)) continue;
    while (HEADER.lastIndex < text.length) {
      let at = HEADER.lastIndex;
      const row = text.slice(at, text.indexOf('\n', at) + 1 || text.length);
      const cells = RULER.test(row) ? [] : row.split(separator);
      if (cells.length > 0 && cells.length !== verdicts.length) break;
      for (const [column, cell] of cells.entries()) {
        const value = cell.trim().replace(/^"|"$/g, '');
        const start = at + cell.indexOf(value);
        // A cell with spaces is a description.
        for (const span of value.includes(' ') ? [] : findNamed(value, verdicts[column]!))
          found.push([start + span[0], start + span[1]]);
        at += cell.length + 1;
      }
      HEADER.lastIndex += row.length;
    }
  }
}
