import type { StatusView } from '../../replay/status-line.js';
import { readSession } from './list.js';
import { problemOf } from './problems.js';

/** For the line that Claude Code shows, which must say so when nothing is being recorded. */
export function sessionStatus(dir: string): StatusView {
  const session = readSession(dir);
  if (session) {
    const { writer, startedAt, lastAt, totals } = session;
    return { writer, startedAt, lastAt, totals, problem: problemOf(dir, startedAt) };
  }
  const problem = problemOf(dir) ?? 'No hook has run yet.';
  const totals = { calls: 0, incidents: 0 };
  return { writer: 'closed', startedAt: new Date().toISOString(), lastAt: null, totals, problem };
}
