// Which rows make up each of a model's loops, and what that loop alone has cost.
import type { Call } from '../chain/calls.js';
import { grouped } from '../grouped.js';
import { type Loop, loopsOf } from '../postmortem/loops.js';
import { printable } from '../printable.js';
import { toolName } from './badge.js';
import { counted, type Labels, tokensText, total } from './labels.js';
import type { Row } from './rows.js';
import { sumTokens } from './tokens.js';

export interface LoopView {
  /** The tools of one round. */
  tools: string[];
  /** Indexes into the view's rows. */
  rows: number[];
  /** `12 model calls · 67,200 tokens in, 828 out`. */
  cost: string;
}

/** The model's calls from the one that first asked for the repeated tools. `calls` are those of the loop's run. */
function modelCallsOf({ uses, cycle }: Loop, calls: Call[]): Call[] {
  const [first, last] = [uses[0]!, uses.at(-1)!];
  const { agent, parent, runSeq, model } = first.line;
  const own = calls.filter(
    ({ result: line }) =>
      line!.agent === agent &&
      line!.parent === parent &&
      line!.runSeq?.[0] === runSeq?.[0] &&
      (!model || line!.model!.conversation === model.conversation),
  );
  const fromN = own.findLast(({ n }) => n <= first.n)?.n ?? first.n;
  // The call that brought the last result is part of the loop only if it asked for more of the same.
  const asked: unknown = last.line.model?.calls;
  const toN = Array.isArray(asked) && cycle.some(({ tool }) => asked.includes(tool)) ? last.line.n : last.n;
  return own.filter(({ n }) => n >= fromN && n <= toN);
}

/** Marks the rows of each loop. `isPartial` says whether a run, or the trail, may lack entries. */
export function markLoops(
  rows: Row[],
  calls: Call[],
  isPartial: (run?: string) => boolean,
  labels: Labels,
): LoopView[] {
  const indexes = new Map(rows.flatMap(({ type, n }, index) => (type === 'break' ? [] : [[n, index]])));
  const modelCalls = grouped(
    calls.filter(({ result }) => result?.model),
    ({ run }) => run,
  );
  return loopsOf(calls).map((loop, index) => {
    const { run } = loop.uses[0]!.line;
    const asking = modelCallsOf(loop, modelCalls.get(run) ?? []);
    const own = [...asking, ...loop.uses.flatMap(({ call }) => call ?? [])].map(({ n }) => indexes.get(n)!);
    for (const row of own.map((each) => rows[each]!)) {
      row.loop = index;
      if (row.state === 'ok') row.outcome = { mark: '↻', text: labels.loop, tone: 'yellow' };
    }
    const tokens = sumTokens(own.map((each) => rows[each]!.tokens));
    const cost = [
      asking.length > 0 ? counted(labels, 'modelCalls', asking.length) : counted(labels, 'calls', own.length),
      ...(tokens ? [tokensText(labels, tokens)] : []),
    ];
    return {
      tools: [...new Set(loop.cycle.map(({ tool }) => printable(toolName(tool))))],
      rows: own.sort((a, b) => a - b),
      cost: cost.map((text) => total(labels, text, isPartial(run))).join(' · '),
    };
  });
}
