/** A line of a log file. */
export interface Origin {
  file: string;
  /** From 1, as an editor counts. */
  line: number;
}

interface Stretch extends Origin {
  lastLine: number;
  says: string;
}

/** What the person must know of an import. It names lines by number, and never quotes them. */
export class Remarks {
  readonly #remarks: (string | Stretch)[] = [];
  readonly #latest = new Map<string, Stretch>();
  readonly #counted = new Map<string, Origin & { others: number }>();

  add(remark: string): void {
    this.#remarks.push(remark);
  }

  /** Names every line of which this is said. Neighbours share a remark. */
  name({ file, line }: Origin, says: string): void {
    const latest = this.#latest.get(says);
    if (latest?.file === file && latest.lastLine === line - 1) {
      latest.lastLine = line;
    } else {
      const stretch = { file, line, lastLine: line, says };
      this.#latest.set(says, stretch);
      this.#remarks.push(stretch);
    }
  }

  /** For what may hold of a whole log: names the first line, and counts the others. */
  count({ file, line }: Origin, says: string): void {
    const first = this.#counted.get(says);
    if (first) first.others++;
    else this.#counted.set(says, { file, line, others: 0 });
  }

  list(): string[] {
    const counted = Array.from(
      this.#counted,
      ([says, { file, line, others }]) => `${file} line ${line}${others > 0 ? ` and ${others} more` : ''}: ${says}.`,
    );
    return [...this.#remarks.map((remark) => (typeof remark === 'string' ? remark : describe(remark))), ...counted];
  }
}

function describe({ file, line, lastLine, says }: Stretch): string {
  return `${file} ${line === lastLine ? `line ${line}` : `lines ${line} to ${lastLine}`}: ${says}.`;
}
