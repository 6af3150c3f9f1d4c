import { counted, fill, tokensText, total, withCommas } from '../labels.js';
import { groupRows, whenOf } from '../rows.js';
import { sumTokens } from '../tokens.js';
import type { ReplayView } from '../view-model.js';
import { chartElement, largest } from './chart.js';
import { html, section } from './dom.js';

const MAX_MODELS = 12;

/** What each model used, and a bar for each call, in which a growing context shows as stairs. */
export function tokensPanel({ rows: all, labels, partial }: ReplayView): HTMLElement | null {
  const rows = all.filter(({ tokens }) => tokens);
  if (rows.length === 0) return null;
  const models = [...groupRows(rows, ({ model }) => model ?? labels.unnamedModel)].sort(
    ([, a], [, b]) => b.length - a.length,
  );
  const sum = (text: string): string => total(labels, text, partial.trail);
  const totals = models.slice(0, MAX_MODELS).flatMap(([model, indexes]) => {
    const tokens = sumTokens(indexes.map((index) => rows[index]!.tokens))!;
    return [
      html('dt', {}, model),
      html('dd', {}, `${sum(counted(labels, 'calls', indexes.length))} · ${sum(tokensText(labels, tokens))}`),
    ];
  });
  const more =
    models.length > MAX_MODELS &&
    html('p', { class: 'dim' }, fill(labels.hiddenRows, { count: models.length - MAX_MODELS }));
  const charts = (['input', 'output'] as const).map((side) => {
    const values = rows.map(({ tokens }) => tokens![side]);
    return chartElement({
      title: labels[`${side}Tokens`],
      figure: fill(labels.peak, { value: withCommas(largest(values)) }),
      points: values.map((value, index) => ({ x: (index + 0.5) / values.length, value })),
      hasBars: true,
      ends: [whenOf(rows[0]!), whenOf(rows.at(-1)!)],
    });
  });
  return section(
    'tokens',
    labels.tokens,
    [],
    html('dl', {}, ...totals),
    more,
    html('div', { class: 'charts' }, ...charts),
  );
}
