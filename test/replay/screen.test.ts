import fc from 'fast-check';
import stringWidth from 'string-width';
import { expect, test } from 'vitest';
import { paint, wrap } from '../../src/replay/spans.js';
import { plainText } from '../../src/replay/terminal/plain.js';
import { Viewer } from '../../src/replay/terminal/viewer.js';
import { viewSource } from '../../src/replay/source.js';
import { buildView } from '../../src/replay/view-model.js';
import { trailOf } from '../support/trails.js';
import { AGENT_CALLS, callsTrail, HOSTILE, hostileTrail, KINDS, withBreak } from './sample-trails.js';

const agentTrail = callsTrail(AGENT_CALLS);
const viewOf = (trail, options) => buildView(viewSource(trail, options), options);

function screenAfter(keys, { trail = agentTrail, columns = 100, rows = 30, ...options } = {}) {
  const viewer = new Viewer(viewOf(trail, options), trail);
  for (const key of keys) {
    viewer.press(key, { columns, rows });
    viewer.screen({ columns, rows });
  }
  return viewer
    .screen({ columns, rows })
    .map((line) => paint(line, false))
    .join('\n');
}

test('any text, at any width from 60 to 200, fits the screen and leaves the card whole', () => {
  const text = fc.string({
    unit: fc.constantFrom(...'aW /한글🔥\n\x1b', 'e\u0301', '👩‍🚀'),
    maxLength: 120,
    size: 'max',
  });
  const event = fc.record({ tool: text, args: fc.record({ path: text }), agent: text, code: text, error: text });
  const options = fc.record({ columns: fc.integer({ min: 60, max: 200 }), lang: fc.constantFrom('en', 'ko') });
  const fits = (events, reason, { columns, lang }) => {
    const trail = trailOf(events, { reason });
    const lines = screenAfter([], { trail, columns, lang, rows: 50 }).split('\n');
    const whole = screenAfter(['return'], { trail, columns, lang, rows: 50 }).split('\n');
    expect(lines).toHaveLength(50);
    for (const line of [...lines, ...whole]) expect(stringWidth(line)).toBeLessThan(columns);
    const card = lines.filter((line) => /^.[╭│╰].*[╮│╯]$/.test(line));
    expect(card.length).toBeGreaterThanOrEqual(4);
    for (const line of card) expect(stringWidth(line)).toBe(columns - 1);
  };
  const events = fc.array(event, { minLength: 1, maxLength: 3 });
  fc.assert(fc.property(events, text, options, fits), { seed: 6, numRuns: 40 });
});

test('wrapping loses no character', () => {
  const unit = fc.constantFrom(...'ab 한🔥');
  const keeps = (text, columns) => {
    expect(wrap(text, columns).join('')).toBe(text);
    for (const line of wrap(text, columns)) expect(stringWidth(line)).toBeLessThanOrEqual(columns);
  };
  fc.assert(fc.property(fc.string({ unit, size: 'medium' }), fc.integer({ min: 2, max: 30 }), keeps), { seed: 6 });
});

test('the pointer stands under the current incident', () => {
  const markAbovePointer = (keys) => {
    const lines = screenAfter(keys).split('\n');
    const pointer = lines.findIndex((line) => line.includes('▲'));
    return lines[pointer - 1][lines[pointer].indexOf('▲')];
  };
  expect([[], ['p'], ['p', 'p'], ['home']].map(markAbovePointer)).toEqual(['■', '✕', '⊘', '✕']);
});

test('stepping stops at both ends, and works from a Korean keyboard', () => {
  expect(screenAfter(['n'])).toContain('Incident 4 of 4');
  expect(screenAfter([...'ppppp'])).toContain('Incident 1 of 4');
  expect(screenAfter([...'ㅔㅔㅜ'])).toContain('Incident 3 of 4');
});

test('rows that do not fit are counted, and the selection scrolls to them', () => {
  const low = { before: 20, rows: 20 };
  expect(screenAfter([], low)).toMatch(/What to change [^]*↑ \d+ more[^]*FREEZE/);
  expect(screenAfter([], low)).not.toContain('package.json');
  expect(screenAfter(Array(30).fill('up'), low)).toMatch(/↓ \d+ more\n❯ .*package\.json/);
});

test('a selected call shows whole, with its result line and its start line', () => {
  const screen = screenAfter(['up', 'up', 'return'], { rows: 60 });
  expect(screen).toMatch(/entry 25\n[^]*"pattern": "docs\/\*\*\/\*\.md"[^]*entry 24\n[^]*phase +start/);
  expect(screenAfter(['p', 'return', 'end'], { rows: 10 })).toMatch(/xxh[^]*\d+–(\d+) of \1$/);
  expect(screenAfter(['return', 'escape'])).toBe(screenAfter([]));
});

test('a slow call that is the root is marked, though it is no incident', () => {
  const calls = [...Array(20).fill(10), 9000].map((ms) => ({ tool: 'save', ok: true, ms }));
  expect(screenAfter([], { trail: trailOf(calls, { reason: 'crash' }) })).toMatch(
    /save took[^]*no failed call[^]*◆ ROOT +9\.0 s/,
  );
});

test('a break shows in the verdict, on the timeline and between its neighbours', () => {
  const screen = screenAfter([], { trail: withBreak(agentTrail, 23) });
  expect(screen).toMatch(/chain broken at 23[^]*─!─[^]*\[Write\].*\n.*chain break: entry 23 altered.*\n.*\[Glob\]/);
});

test('an empty trail says so, whatever is pressed, and a tiny window does no harm', () => {
  const keys = ['p', 'n', 'up', 'return', 'down', 'end'];
  expect(screenAfter(keys, { trail: trailOf([]) })).toContain('Nothing recorded yet');
  for (const size of [1, 2, 7, 20]) {
    expect(screenAfter([], { columns: size, rows: size }).split('\n')).toHaveLength(size);
    expect(screenAfter(keys, { columns: size, rows: size }).split('\n')).toHaveLength(size);
  }
});

test('plain text holds the latest incident unwrapped, and nothing that a terminal obeys', () => {
  const text = plainText(viewOf(callsTrail(AGENT_CALLS.slice(0, -1))));
  expect(text).toContain(`┃ ${AGENT_CALLS.at(-2)[2].error}\n`);
  expect(text).toMatch(/\[WebSearch\] +↳ 쿠폰.* 1\.8 s +✓ ok\n[^]*ERROR · RATE_LIMITED +◆ ROOT[^]*\nthen /);
  expect(HOSTILE).toMatch(/\p{Cc}/u);
  expect(plainText(viewOf(hostileTrail())).replaceAll('\n', '')).not.toMatch(/[\p{Cc}\u202e]/u);
});

test.each(['en', 'ko'])('the viewer and plain text lead with the verdict, in %s', (lang) => {
  const squeezed = (text) => text.replace(/\s/g, '');
  for (const trail of Object.values(KINDS).map((make) => make())) {
    const { mark, text, fix } = viewOf(trail, { lang }).verdict;
    const screen = squeezed(screenAfter([], { trail, lang, columns: 80, rows: 24 }));
    expect(screen.startsWith(squeezed(mark + text))).toBe(true);
    expect(screen).toContain(squeezed(fix ?? ''));
    expect(plainText(viewOf(trail, { lang })).split('\n')[0]).toBe(`${mark} ${text}`);
  }
});

test('a message keeps its line breaks, and a model call shows its tokens', () => {
  expect(screenAfter(['home'])).toMatch(/│ Exit code 1 +│\n │ FAIL coupon\.test\.ts +│/);
  expect(screenAfter([], { trail: KINDS.loop(), columns: 140 })).toMatch(/67,200 tokens in, 828 out[^]*10,000→78 tok/);
});

test('a low window shows the waits if there is no card, and else names the parts that it leaves out', () => {
  const waits = [{ kind: 'timer', ms: 9000, count: 1, delayMs: 500, isInterval: true }];
  const size = { columns: 80, rows: 24 };
  const text = (events) => screenAfter([], { trail: trailOf(events, { waits }), ...size }).toString();
  expect(text([{ tool: 'poll', ok: true }])).toContain('a timer every 500 ms');
  expect(text([{ tool: 'poll', ok: false }])).toContain('blackbox report also gives: Waiting for');
});
