// What the recorder remembers of each route: its last answer, its callers that gave up, and its last failure.
import { setBounded } from '../../chain/call-index.js';
import type { FailedRequest } from '../../chain/process.js';
import { MAX_LEADS } from '../../chain/thresholds.js';

const MAX_ROUTES = 1024;

export class Routes {
  /** The latest, then those with an error, then the others. */
  failed: FailedRequest[] = [];
  readonly #routes = new Map<string, { answeredMs: number; gaveUp: number }>();

  answered(tool: string, ms: number, ok: boolean): void {
    const route = this.#routes.get(tool);
    if (route) [route.answeredMs, route.gaveUp] = [ms, 0];
    else setBounded(this.#routes, MAX_ROUTES, tool, { answeredMs: ms, gaveUp: 0 });
    if (ok) for (const failed of this.failed) if (failed.tool === tool) failed.hasWorked = true;
  }

  /** Returns how many callers in a row have given up, or 0 if this one left sooner than the route's last answer took. */
  gaveUp(tool: string, ms: number): number {
    if (!this.#routes.has(tool)) this.answered(tool, 0, false);
    const route = this.#routes.get(tool)!;
    return ms < route.answeredMs ? 0 : ++route.gaveUp;
  }

  remember(request: Omit<FailedRequest, 'count'>, count?: number): void {
    const known = this.failed.find(({ tool, code }) => tool === request.tool && code === request.code);
    const kept = known?.error && !request.error ? { ...known, hasWorked: undefined } : request;
    const all = [{ ...kept, count: count ?? (known?.count ?? 0) + 1 }, ...this.failed.filter((each) => each !== known)];
    const others = all.slice(1).sort((a, b) => Number(!a.error) - Number(!b.error));
    this.failed = [all[0]!, ...others.slice(0, MAX_LEADS - 1)];
  }
}
