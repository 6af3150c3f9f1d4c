import { redactor } from './peers.js';

// Each keeps one family of rules busy without letting it finish.
const WORST_UNITS = [
  'a',
  'aA1',
  ' ',
  'key=',
  'key=[',
  'key={a.b}',
  'key:\n ',
  'password="',
  '://a:',
  '%25',
  '\\\\',
  'eyJaaaaaaaa-',
  'curl -u ',
  '<key>',
  'key,b\n',
  '"aaaaaaaaaa1" auth ',
  'cookie: a=',
  'a:b@',
  'a.b.c.d/',
  'a-',
  '://a/?b=aA1aA1aA1aA1aA1aA1 ',
  '/',
  'get token: ',
  '"header value',
  "password='a'b ",
  '["mysql","a",',
  `${'-'.repeat(5)}BEGIN PRIVATE KEY${'-'.repeat(5)}`,
];
const WAKES_EVERY_RULE = ' </ value | passwd @ "a", form-data password hook\n';

/** The least processor time of several runs, which is the one that other work disturbed least. */
export function leastMs(run, rounds = 5) {
  const times = Array.from({ length: rounds }, () => {
    const start = process.cpuUsage();
    run();
    const { user, system } = process.cpuUsage(start);
    return (user + system) / 1000;
  });
  return Math.min(...times);
}

export function worstCases() {
  return WORST_UNITS.map((unit) => {
    const [small, large] = [20_000, 200_000].map((chars) => {
      const text = unit.repeat(chars / unit.length) + WAKES_EVERY_RULE;
      return leastMs(() => redactor.text(text, text.length));
    });
    return {
      repeated: unit.slice(0, 20),
      '20 kB, ms': +small.toFixed(2),
      '200 kB, ms': +large.toFixed(2),
      growth: +(large / small).toFixed(1),
    };
  });
}

export function hugeValues() {
  // Through a buffer, because the engine joins a string made by `repeat` only when it is first read.
  const text = (chars) => Buffer.alloc(chars, 'step=1 done, ').toString();
  const list = (length) => Array.from({ length }, (_, i) => ({ i }));
  const pairs = {
    'string: 4,096 characters, 100 MB': [text(4096), text(1e8)],
    'array: 100 items, a million': [list(100), list(1e6)],
  };
  return Object.entries(pairs).map(([value, both]) => {
    const [atLimit, huge] = both.map((args) => Math.round(1000 * leastMs(() => redactor.event({ args }), 300)));
    return { value, 'at the limit, µs': atLimit, 'huge, µs': huge };
  });
}
