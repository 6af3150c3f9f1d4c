// Neither a permission request nor its rejection names a call, so the calls that were asked about are noted.
import { appendFileSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import type { OpenCall } from '../../chain/entry.js';
import { canonicalJson } from '../../chain/json.js';
import { unlessAbsent } from '../../ring/disk.js';
import type { Mention } from '../calls.js';
import type { Logbook } from './logbook.js';

const pathOf = ({ box }: Logbook): string => join(box.shelf.dir, 'prompts');

/** The `n` of each call that was asked about, oldest first. */
export function promptedLines(log: Logbook): number[] {
  return (unlessAbsent(() => readFileSync(pathOf(log), 'latin1')) ?? '').split('\n').map(Number);
}

export function notePrompt(log: Logbook, request: Mention): void {
  const { tool, agent, args } = log.describe(request);
  const prompted = promptedLines(log);
  const alike = log.openCalls().filter((call) => call.tool === tool && call.agent === agent);
  const fresh = alike.filter(({ n }) => !prompted.includes(n));
  const isSame = (call: OpenCall): boolean => canonicalJson(call.args) === args;
  const call = fresh.find(isSame) ?? alike.find(isSame) ?? fresh.at(-1);
  if (call) appendFileSync(pathOf(log), `${call.n}\n`, { mode: 0o600 });
}

/** The call that a rejection is about. An earlier one that was asked about may have been allowed, and be running. */
export function lastPrompted(log: Logbook, open: OpenCall[]): OpenCall | undefined {
  const byLine = new Map(open.map((call) => [call.n, call]));
  return byLine.get(promptedLines(log).findLast((n) => byLine.has(n)) ?? 0);
}

export function forgetPrompts(log: Logbook): void {
  rmSync(pathOf(log), { force: true });
}
