// Neither a permission request nor its rejection names a call, so the calls that were asked about are noted.
import { appendFileSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import type { OpenCall } from '../../chain/entry.js';
import { canonicalJson } from '../../chain/json.js';
import { unlessAbsent } from '../../ring/disk.js';
import type { Mention } from '../calls.js';
import type { SessionCalls } from './session-calls.js';
import { FILE_MODE } from '../../ring/node-disk.js';

const pathOf = ({ core }: SessionCalls): string => join(core.store.dir, 'prompts');

/** The `n` of each call that was asked about, oldest first. */
export function promptedLines(session: SessionCalls): number[] {
  return (unlessAbsent(() => readFileSync(pathOf(session), 'latin1')) ?? '').split('\n').map(Number);
}

export function notePrompt(session: SessionCalls, request: Mention): void {
  const { tool, agent, args } = session.describe(request);
  const prompted = promptedLines(session);
  const alike = session.openCalls().filter((call) => call.tool === tool && call.agent === agent);
  const fresh = alike.filter(({ n }) => !prompted.includes(n));
  const isSame = (call: OpenCall): boolean => canonicalJson(call.args) === args;
  const call = fresh.find(isSame) ?? alike.find(isSame) ?? fresh.at(-1);
  if (call) appendFileSync(pathOf(session), `${call.n}\n`, { mode: FILE_MODE });
}

/** The call that a rejection is about. An earlier one that was asked about may have been allowed, and be running. */
export function lastPrompted(session: SessionCalls, open: OpenCall[]): OpenCall | undefined {
  const byLine = new Map(open.map((call) => [call.n, call]));
  return byLine.get(promptedLines(session).findLast((n) => byLine.has(n)) ?? 0);
}

export function forgetPrompts(session: SessionCalls): void {
  rmSync(pathOf(session), { force: true });
}
