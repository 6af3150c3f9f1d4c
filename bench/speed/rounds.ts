export function quantile(values, share) {
  return Float64Array.from(values).sort()[Math.min(values.length - 1, Math.floor(share * values.length))];
}

export const median = (values) => quantile(values, 0.5);

/**
 * Runs each contender once a round, each round in another order, after one round of warming up.
 * A contender takes the round's number and a function to report each operation's milliseconds to.
 */
export async function interleave(contenders, rounds) {
  const names = Object.keys(contenders);
  const results = Object.fromEntries(names.map((name) => [name, { roundMs: [], operationMs: [] }]));
  for (let round = 0; round <= rounds; round++) {
    for (const name of names.map((_, index) => names[(index + round) % names.length])) {
      const operationMs = round === 0 ? [] : results[name].operationMs;
      const start = performance.now();
      await contenders[name](round, (ms) => operationMs.push(ms));
      if (round > 0) results[name].roundMs.push(performance.now() - start);
    }
  }
  return results;
}

/** The median, over the rounds, of `a`'s time divided by `b`'s. */
export function timeRatio(a, b) {
  return median(a.roundMs.map((ms, round) => ms / b.roundMs[round]));
}

/** A contender that gives `write` the same `count` events as its rivals get in that round. */
export function eachEvent(events, count, write) {
  return (round, report) => {
    let last = performance.now();
    for (let index = round * count; index < (round + 1) * count; index++) {
      write(events[index % events.length], index % events.length);
      const now = performance.now();
      report(now - last);
      last = now;
    }
  };
}

export function printTable(headings, rows) {
  console.log(
    ['', headings, headings.map(() => '---'), ...rows].map((row) => row && `| ${row.join(' | ')} |`).join('\n'),
  );
}

export function percentiles({ operationMs }, unitsPerMs = 1000, unit = 'µs') {
  return `${[0.5, 0.99].map((share) => (unitsPerMs * quantile(operationMs, share)).toFixed(1)).join(' / ')} ${unit}`;
}

/** Rows of `[case, ours, peer's name, peer, 'time' or 'rate', goal]`. */
export function printRatios(rows, show = percentiles) {
  printTable(
    ['Case', 'p50 / p99', 'Beside', 'p50 / p99', 'Ratio', 'Goal'],
    rows.map(([name, ours, peerName, peer, measure, goal]) => {
      const ratio = measure === 'time' ? timeRatio(ours, peer) : timeRatio(peer, ours);
      const isMet = measure === 'time' ? ratio <= goal : ratio >= goal;
      return [
        name,
        show(ours),
        peerName,
        show(peer),
        `${ratio.toFixed(2)}× its ${measure}`,
        goal ? `${goal}: ${isMet ? 'met' : 'MISSED'}` : '',
      ];
    }),
  );
}
