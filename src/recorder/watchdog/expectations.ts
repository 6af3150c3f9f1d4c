import type { Silence } from '../../chain/process.js';
import type { Line } from '../../ring/writer/backlog.js';
import { clearInterval, isoNow } from '../../clock.js';
import { startTicker, tickMsFor } from './ticker.js';

interface Expected {
  expectedMs: number;
  last: Pick<Line, 'n' | 'at'>;
  /** `undefined` until the first tick after its last line, a part of which passed before that line. */
  silentMs?: number;
  isSilent: boolean;
}

/** Notices a tool of `watchdog.expect` that has fallen silent, while other lines may go on. */
export class Expectations {
  readonly #tools = new Map<string, Expected>();
  readonly #ticker: NodeJS.Timeout | undefined;

  constructor(expect: Record<string, number>, onSilent: (tool: string) => void) {
    for (const [tool, expectedMs] of Object.entries(expect)) {
      if (expectedMs < Infinity) this.#tools.set(tool, { expectedMs, last: { n: 0, at: isoNow() }, isSilent: false });
    }
    if (this.#tools.size === 0) return;
    this.#ticker = startTicker(tickMsFor(Math.min(...Object.values(expect))), (awakeMs) => {
      for (const [tool, expected] of this.#tools) {
        expected.silentMs = expected.silentMs === undefined ? 0 : expected.silentMs + awakeMs;
        if (expected.isSilent || expected.silentMs < expected.expectedMs) continue;
        expected.isSilent = true;
        onSilent(tool);
      }
    }).unref();
  }

  /** Returns whether the line ends a silence. */
  noteLine(line: Line): boolean {
    const expected = this.#tools.get(line.fields.tool);
    if (!expected) return false;
    const wasSilent = expected.isSilent;
    Object.assign(expected, { last: line, silentMs: undefined, isSilent: false });
    return wasSilent;
  }

  silences(): Silence[] {
    return [...this.#tools].flatMap(([tool, { expectedMs, last, isSilent }]) =>
      isSilent ? { tool, expectedMs, n: last.n ?? 0, at: last.at } : [],
    );
  }

  stop(): void {
    clearInterval(this.#ticker);
  }
}
