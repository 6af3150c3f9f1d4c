// How a conversation came to fill a model's context.
import type { Entry, ModelUse } from '../chain/entry.js';
import { isObject } from '../chain/json.js';
import { LARGE_GROWTH_SHARE } from '../chain/thresholds.js';
import type { Fix } from './fact.js';
import { joinFixes } from './fix.js';
import { nameOf } from './words/text.js';

interface Size {
  line: Entry;
  amount: number;
}

const countOf = (value: unknown): number | undefined => (Number.isSafeInteger(value) ? (value as number) : undefined);

/** The calls of `failed`'s conversation, oldest first and with `failed` last. Each prompt has more messages than the one before. */
function callsUpTo(entries: Entry[], failed: Entry): Entry[] {
  const lines = [failed];
  for (const line of entries.toReversed()) {
    if (line.n >= failed.n || !line.ok || !isObject(line.model) || line.tool !== failed.tool) continue;
    const [earlier, later] = [line.model as ModelUse, lines.at(-1)!.model];
    if (later?.conversation !== undefined && later.conversation !== earlier.conversation) continue;
    // A prompt that the server keeps sends only what is new, so only a longer one shows another conversation.
    if (earlier.messages! > (later?.messages ?? Infinity)) break;
    lines.push(line);
  }
  return lines.reverse();
}

function sizesOf(lines: Entry[], key: 'inputTokens' | 'requestBytes'): Size[] {
  return lines.map((line) => ({ line, amount: countOf(line.model?.[key]) ?? 0 })).filter(({ amount }) => amount > 0);
}

/** The one step that brought most of the growth, and half as much again as an even share. */
function largeStep(sizes: Size[], unit: 'tokens' | 'bytes'): Fix | undefined {
  const steps = sizes
    .slice(1)
    .map(({ line, amount }, index) => ({ line, before: sizes[index]!.line, added: amount - sizes[index]!.amount }));
  const { line, before, added } = steps.reduce((most, step) => (step.added > most.added ? step : most));
  const growth = sizes.at(-1)!.amount - sizes[0]!.amount;
  const calls = before.model?.calls;
  const tools = Array.isArray(calls) ? [...new Set(calls)].slice(0, 3).map(nameOf).join(', ') : '';
  if (!tools || (steps.length > 1 && added < growth * Math.max(LARGE_GROWTH_SHARE, 1.5 / steps.length)))
    return undefined;
  return { text: (say) => say.fix.resultAdded(tools, added, unit, line.n), lines: [], basis: 'its largest step' };
}

/** For the line of a call that failed on a full context. Nothing if the trail does not show the prompt growing. */
export function contextGrowth(entries: Entry[], failed: Entry): Fix | undefined {
  const lines = callsUpTo(entries, failed);
  const tokens = { sizes: sizesOf(lines, 'inputTokens'), unit: 'tokens' as const };
  const bytes = { sizes: sizesOf(lines, 'requestBytes'), unit: 'bytes' as const };
  const grown = [tokens, bytes].filter(({ sizes }) => sizes.length > 1 && sizes.at(-1)!.amount > sizes[0]!.amount);
  if (grown.length === 0) return undefined;
  const { sizes, unit } = grown[0]!;
  const growth: Fix = {
    text: (say) => say.fix.promptGrew(sizes[0]!.amount, sizes.at(-1)!.amount, unit, sizes.length),
    lines: sizes.map(({ line }) => line.n),
    basis: 'the growth of the prompt',
  };
  // A refused call has no count of tokens, so only its bytes can show that the last step was the large one.
  return joinFixes(growth, largeStep(grown.at(-1)!.sizes, grown.at(-1)!.unit));
}
