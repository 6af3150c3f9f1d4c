import fc from 'fast-check';
import { expect, test } from 'vitest';
import { draw, leaks } from '../../bench/redaction/cases.js';
import { canonicalJson } from '../../src/chain/json.js';
import { redactorWith } from './support.js';
import { encodeLine } from '../support/trails.js';

const MOST = Number.MAX_SAFE_INTEGER;
const WIDEST_SCOPE = { run: '가'.repeat(66), runSeq: [MOST, MOST], parent: MOST };
const WIDEST_PLACE = { n: MOST, of: MOST, unsynced: MOST, at: new Date(8e15).toISOString(), prev: '0'.repeat(64) };

const piece = fc.constantFrom(
  'token=',
  'password: ',
  '"',
  '\\',
  '\u0000',
  '\u2028',
  '😀',
  '\ud83d',
  '가',
  ' ',
  '\n',
  'aZ9',
  '•••',
  '…',
  '%41',
);
const text = fc.oneof(
  fc.string({ unit: piece }),
  fc.string({ unit: 'binary' }),
  fc.tuple(fc.string({ unit: piece }), fc.nat(400)).map(([unit, times]) => unit.repeat(times)),
);
const anything = fc.anything({
  key: fc.oneof(text, fc.constantFrom('key', 'goal', 'value', 'name', 'args', '__proto__', 'toJSON', '…', '10', '9')),
  values: [text, fc.double(), fc.boolean(), fc.constantFrom(null, undefined, -Number.MAX_VALUE)],
  maxDepth: 3,
  withBigInt: true,
  withBoxedValues: true,
  withDate: true,
  withMap: true,
  withSet: true,
  withNullPrototype: true,
  withSparseArray: true,
  withTypedArray: true,
});
const FIELDS = [
  'tool',
  'args',
  'code',
  'error',
  'stack',
  'note',
  'id',
  'agent',
  'meta',
  'result',
  'ms',
  'retry_after_ms',
];
const event = fc.record(
  {
    ...Object.fromEntries(FIELDS.map((field) => [field, anything])),
    phase: fc.constant('start'),
    status: fc.constant(503),
    fault: fc.constant('rate-limit'),
    digest: fc.constant('0123abcd'),
    model: fc.record({ name: text, requestId: text, inputTokens: fc.constant(MOST), calls: fc.array(text) }),
  },
  { requiredKeys: [] },
);
const limits = fc.record({
  maxLineBytes: fc.constantFrom(1024, 1500, 4096, 16_384),
  maxStringChars: fc.integer({ min: 32, max: 5000 }),
  maxItems: fc.integer({ min: 1, max: 30 }),
  maxDepth: fc.integer({ min: 1, max: 5 }),
});

test('any event and any outcome give a canonical, well-formed line within the limit', () => {
  const property = fc.property(
    event,
    event,
    limits,
    fc.constantFrom(undefined, WIDEST_SCOPE),
    (first, second, limits, scope) => {
      const redactor = redactorWith({ limits });
      const start = redactor.event(first, scope);
      for (const fields of [start, redactor.outcome(start, second, 1 / 3)]) {
        const line = encodeLine(fields, WIDEST_PLACE);
        expect(line.length).toBeLessThan(limits.maxLineBytes);
        const parsed = JSON.parse(line.toString(), (key, value) => {
          if (!key.isWellFormed() || (typeof value === 'string' && !value.isWellFormed()))
            throw new Error('ill-formed');
          return value;
        });
        expect(canonicalJson(parsed)).toBe(line.toString());
      }
    },
  );
  fc.assert(property, { seed: 1, numRuns: 150 });
});

test('any value as text is well-formed and no longer than asked', () => {
  const redactor = redactorWith();
  const property = fc.property(anything, fc.nat(300), (value, maxChars) => {
    const shown = redactor.text(value, maxChars);
    return shown.isWellFormed() && shown.length <= maxChars;
  });
  fc.assert(property, { seed: 2, numRuns: 600 });
});

const PLANTED = [
  'ghp_‹an36›',
  'zq_‹an40›',
  'eyJ‹url30›.eyJ‹url200›.‹url43›',
  'password="‹abc9› ‹abc9›"',
  'https://bot:‹an20›@example.com',
  'mysql -p‹an16›',
  '<secret>‹hex32›</secret>',
  `${'-'.repeat(5)}BEGIN PRIVATE KEY${'-'.repeat(5)}\n${'‹std64›\n'.repeat(40)}`,
  'eyJ‹url30›.eyJ‹url4000›.‹url43›',
  `secret: "${'‹UP9› '.repeat(400)}"`,
];

test.each(PLANTED.map((template) => [template.slice(0, 24), template]))(
  '%j survives at no cut point',
  (_, template) => {
    const secret = draw(template);
    const redactor = redactorWith();
    // The long token shrinks to a mask, which must not pull unchecked text into view.
    const whole = `😀 ${draw('ghp_‹an90›').value} and ${secret.value} ${'then 😀 '.repeat(200)}`;
    for (let maxChars = 0; maxChars < 900; maxChars += 3) {
      const shown = redactor.text(whole, maxChars);
      expect([leaks(secret, shown, 5), shown.isWellFormed(), /•(?!•*[0-9a-f]{8})/.test(shown)]).toEqual([
        false,
        true,
        false,
      ]);
    }
  },
);

test.each(PLANTED.map((template) => [template.slice(0, 24), template]))(
  '%j survives nowhere near the end of a long text',
  (_, template) => {
    const secret = draw(template);
    const redactor = redactorWith();
    for (let after = 0; after < 160; after += 3) {
      const whole = `${'step done\n'.repeat(3000)} ${secret.value} ${'. '.repeat(80).slice(0, after)}`;
      expect(leaks(secret, redactor.text(whole, 300), 6)).toBe(false);
    }
  },
);

test('a planted secret survives under no limits, wherever it stands', () => {
  const property = fc.property(
    fc.constantFrom(...PLANTED),
    fc.nat(6000),
    limits,
    fc.constantFrom(...FIELDS),
    (template, offset, limits, field) => {
      const secret = draw(template);
      const value = `${'step done '.repeat(601).slice(0, offset)} ${secret.value} and so on`;
      const fields = redactorWith({ limits }).event({ args: { [value]: [value] }, [field]: value });
      return !leaks(secret, JSON.stringify(fields));
    },
  );
  fc.assert(property, { seed: 3, numRuns: 300 });
});
