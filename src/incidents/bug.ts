// Which bug a trail shows, so that the trails of one bug can be counted together.
import { ownFrame } from '../chain/frames.js';
import { isOutage, wordingOf } from '../chain/sameness.js';
import type { Diagnosis } from '../postmortem/diagnose.js';
import { isBug } from '../postmortem/logged.js';

export interface Bug {
  /** Equal for one error at one place. */
  key: string;
  error?: string;
  site?: string;
}

const QUOTED = /"[^"]*"|\B'[^']*'\B/g;

/** It is the root, unless that led to a bug in the bot's own code. One failure can lead to several of those. */
export function bugOf({ events, fact, rooted }: Diagnosis): Bug {
  const root = rooted?.root;
  if (!root) return { key: '' };
  const thrown = fact?.lines.map((n) => events.line(n)).findLast((line) => line && isBug(line));
  const atRoot = events.line(root.n);
  // The root of a fact about the process stands on a line that is not at fault.
  const line = thrown ?? (atRoot?.tool === root.tool && atRoot.ok === false ? atRoot : undefined);
  const [error, site] = [line?.error ?? undefined, ownFrame(thrown?.stack)?.site ?? root.site];
  // A code says which error it is. Where the place is known, what a message quotes is only this time's data.
  const message = error && (thrown || root.code === 'ERROR') ? wordingOf(error, line!.run) : '';
  const wording = site ? message.replace(QUOTED, '') : message;
  // Each deploy and each bot may have a folder of its own.
  const place = isOutage(root) && !thrown ? undefined : site?.replace(/.*[\\/]/, '');
  return { key: JSON.stringify([root.tool, String(root.code), wording, place]), error, site };
}
