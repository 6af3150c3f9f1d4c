import { badOption } from '../errors.js';
import { printable } from '../printable.js';
import type { Fix, Root } from './fact.js';
import type { Words } from './words/index.js';
import { nameOf } from './words/text.js';

/** Users' own codes, each with its fix. */
export type Fixes = Record<string, string>;

export function checkedFixes(fixes: unknown = {}): Fixes {
  if (typeof fixes !== 'object' || fixes === null || Array.isArray(fixes) || fixes instanceof Map) {
    throw badOption('fixes', 'a plain object from codes to fix lines', fixes);
  }
  for (const [code, fix] of Object.entries(fixes)) {
    if (typeof fix !== 'string' || fix.trim() === '')
      throw badOption(`fixes[${JSON.stringify(code)}]`, 'a line of text', fix);
  }
  return fixes as Fixes;
}

/** Advice as one line, with the name of its tool in place of `{tool}`. */
export function fill(advice: string, tool: string): string {
  return printable(advice).replaceAll('{tool}', () => nameOf(tool));
}

export const adviceOf = ({ text, advice = text }: Fix): Words | null => advice;

/** One fix that says both. */
export function joinFixes(first: Fix, second: Fix | undefined): Fix {
  if (!second) return first;
  const advised = [first, second].flatMap((fix) => adviceOf(fix) ?? []);
  return {
    advice: advised.length > 0 ? (say) => advised.map((text) => text(say)).join('; ') : null,
    text: (say) => `${first.text(say)}; ${second.text(say)}`,
    lines: [...first.lines, ...second.lines],
    basis: `${first.basis}, and ${second.basis}`,
  };
}

/** The user's own fix for the root's code, if there is one. */
export function ownFix(fixes: Fixes, root: Root | undefined): Fix | undefined {
  if (!root || !Object.hasOwn(fixes, root.code)) return undefined;
  return { text: () => fill(fixes[root.code]!, root.tool), lines: [root.n], basis: 'your own fix for the code' };
}
