import { createRandom } from '../../test/support/random.js';
import { readRuns } from '../traces.js';

const WORDS = 'order flight cabin refund status window economy return item search open close'.split(' ');

/** Shaped like real agent traffic: mostly small arguments, a few large ones, and one call in twenty failing. */
function generatedEvents() {
  const random = createRandom(1);
  const words = (count) => Array.from({ length: count }, () => random.pick(WORDS)).join(' ');
  const makers = [
    () => ({ tool: 'get_order', args: { order_id: `#W${random.below(1e7)}` } }),
    () => ({ tool: 'get_user', args: { user_id: `user_${random.below(1e4)}` } }),
    () => ({ tool: 'search', args: { origin: 'JFK', destination: 'SEA', date: `2026-05-${10 + random.below(18)}` } }),
    () => ({ tool: 'shell', args: { command: `grep -rn "${words(2)}" src/${random.pick(WORDS)} | head -20` } }),
    () => ({ tool: 'think', args: { thought: words(random.chance(0.1) ? 200 : 20) } }),
    () => ({
      tool: 'book',
      args: { items: [1, 2].map(() => ({ id: random.below(1e9), cabin: words(1) })), insured: false },
    }),
  ];
  return Array.from({ length: 1000 }, () => ({
    ...random.pick(makers)(),
    ms: random.below(200),
    ...(random.chance(0.05) ? { ok: false, error: `Error: ${words(5)}` } : { ok: true }),
  }));
}

/** The events ten times over, each time with other digits in their texts, since the recorder remembers recent texts. */
export function withFreshTexts(events) {
  const shifted = (by) => (_, value) =>
    typeof value === 'string' ? value.replace(/\d/g, (digit) => `${(Number(digit) + by) % 10}`) : value;
  return Array.from({ length: 10 }, (_, by) => JSON.parse(JSON.stringify(events, shifted(by)))).flat();
}

/** The calls in a folder of traces, or generated ones. */
export function benchEvents(folder) {
  if (!folder) return generatedEvents();
  return readRuns(folder).flatMap(({ calls }) =>
    calls.map(({ tool, args, ok, error, ms }) => ({ tool, args, ok, ms, ...(error && { error }) })),
  );
}
