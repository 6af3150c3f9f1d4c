import { afterEach, describe, expect, test, vi } from 'vitest';
import { draw, leaks } from '../../bench/redaction/cases.js';
import { checkRedactOptions } from '../../src/redact/options.js';
import { masked, outline, recorded, redactorWith } from './support.js';

afterEach(() => vi.useRealTimers());

describe('exact values', () => {
  const secret = 'open sesame/ü+42';
  const ways = {
    'redact.secrets': { redact: { secrets: [secret, undefined, ''] } },
    'the environment': { env: { GAME_PASSWORD: secret } },
  };

  test.each(Object.entries(ways))('a value from %s is masked as it is, URL-encoded and in base64', (_, options) => {
    const forms = [secret, encodeURIComponent(secret), new URLSearchParams({ q: secret }).toString().slice(2)];
    for (const lead of ['', 'a', 'ab']) forms.push(Buffer.from(`${lead}${secret}!`).toString('base64'));
    for (const form of forms) expect(masked(`saw ${form} here`, options)).toBe('saw # here');
  });

  test('a value is masked with its quotes doubled or escaped, and line by line', () => {
    const redact = { secrets: [`it's "so"`, 'first line\nsecond line'] };
    for (const form of [`it''s "so"`, `it's ""so""`, `it'\\''s "so"`, 'it&apos;s &quot;so&quot;', 'second line']) {
      expect(masked(`saw ${form} here`, { redact })).toBe('saw # here');
    }
  });

  test('harmless variables are not secrets', () => {
    const env = {
      PWD: '/srv/x1',
      HOME: '/home/somebody',
      TOKEN_FILE: '/run/secrets/a',
      API_KEY: 'test',
      MAX_TOKENS: '100000000',
      SSH_AUTH_SOCK: '/tmp/agent.1',
    };
    const text = Object.values(env).join(' ');
    expect(masked(text, { env })).toBe(text);
  });

  test('the password in a URL of the environment is masked on its own', () => {
    expect(masked('auth failed for zx81-Q7pL0w', { env: { DATABASE_URL: 'postgres://bot:zx81-Q7pL0w@db/app' } })).toBe(
      'auth failed for #',
    );
  });

  test('a variable set later is masked soon, also in keys seen before', () => {
    vi.useFakeTimers();
    const env = {};
    const redactor = redactorWith({ env });
    const event = { tool: 'swordfish', args: { swordfish: 'swordfish' } };
    for (let line = 0; line < 50; line++) expect(redactor.event(event).tool).toBe('swordfish');
    env.LATE_SECRET = 'swordfish';
    vi.advanceTimersByTime(100);
    expect(JSON.stringify(redactor.event(event))).not.toContain('swordfish');
  });

  test('a secret given as a number is masked', () => {
    expect(outline(recorded({ a: 482193, b: 7 }, { redact: { secrets: ['482193'] } }))).toEqual({ a: '#', b: 7 });
  });

  test('a secret longer than the lookahead does not leak at a cut', () => {
    const { value, parts } = draw('‹hex3000›');
    const text = redactorWith({ redact: { secrets: [value] } }).text(`see ${value}`, 100);
    expect(leaks({ parts }, text)).toBe(false);
  });
});

describe('the user’s rules', () => {
  test('keys match in any spelling, in objects and in text, whatever the value', () => {
    const redact = { keys: ['homeAddress', /^ssn$/g] };
    const args = {
      HOME_ADDRESS: { city: 'Oslo' },
      old_home_address: 'x',
      ssn: 7,
      list: [{ ssn: 8 }],
      url: '/a?ssn=12&b=1',
      address: 'kept',
    };
    expect(outline(recorded(args, { redact }))).toEqual({
      HOME_ADDRESS: '#',
      old_home_address: '#',
      ssn: '#',
      list: [{ ssn: '#' }],
      url: '/a?ssn=#&b=1',
      address: 'kept',
    });
  });

  test('patterns mask every match, and one that matches nothing at all is harmless', () => {
    expect(masked('12-34 and 56-78', { redact: { patterns: [/\d\d-\d\d/y, /x*/] } })).toBe('# and #');
  });

  test('allow spares names and values, but not a listed secret or a provider’s token under an allowed name', () => {
    const [demo, real] = [draw('ghp_‹an36›').value, draw('ghp_‹an37›').value];
    const redact = { allow: ['goal', /^game_?token$/, demo], secrets: ['swordfish'] };
    const args = { goal: 'win with swordfish', game_token: 'pawn', text: demo, list: [{ goal: real }] };
    expect(outline(recorded(args, { redact }))).toEqual({ ...args, goal: 'win with #', list: [{ goal: '#' }] });
  });

  test('with digests only, equal arguments look equal and nothing else shows', () => {
    const digest = (args) => recorded(args, { redact: { args: 'digest' } });
    expect(outline(digest({ to: 'e4' }))).toEqual({ digest: '#' });
    expect(digest({ a: 1, b: 2 })).toEqual(digest({ b: 2, a: 1 }));
    expect(digest({ a: 1 })).not.toEqual(digest({ a: 2 }));
  });

  test('options added to a live redactor join the earlier ones, also for a call that is open', () => {
    const redactor = redactorWith({ redact: { secrets: ['first-one'] }, limits: { maxDepth: 1 } });
    const start = redactor.event({ tool: 'second-one', args: { pet: 'cat', password: 'Tr0ub4dor' }, phase: 'start' });
    redactor.extend({ secrets: ['second-one'], keys: ['pet'] }, { maxItems: 7 });
    expect(outline(redactor.outcome(start, { error: 'first-one second-one Tr0ub4dor' }, 1).error)).toBe('# # #');
    expect(outline(redactor.event({ tool: 'second-one', args: { pet: 'cat' } }))).toMatchObject({
      tool: '#',
      args: '{"pet":"#"}',
    });
    expect(redactor.options.limits).toMatchObject({ maxDepth: 1, maxItems: 7 });
  });

  test('options survive the structured clone that takes them to a worker', () => {
    const redact = structuredClone({ keys: [/^pet$/], patterns: [/cat/i] });
    checkRedactOptions(redact, { maxLineBytes: 1024 * 1024 });
    expect(outline(recorded({ pet: 'dog', text: 'a Cat' }, { redact }))).toEqual({ pet: '#', text: 'a #' });
  });
});

test.each([
  ['hunter2', undefined, 'redact must be an object, got a string of length 7.'],
  [
    { secret: [] },
    undefined,
    'Each key of redact must be one of keys, patterns, secrets, allow, args, personal, got "secret".',
  ],
  [{ secrets: 'hunter2' }, undefined, 'redact.secrets must be an array, got a string of length 7.'],
  [
    { secrets: ['abc'] },
    undefined,
    'redact.secrets[0] must be a string of at least 4 characters, got a string of length 3.',
  ],
  [{ secrets: [482193] }, undefined, 'redact.secrets[0] must be a string of at least 4 characters, got a number.'],
  [{ patterns: ['hunter2'] }, undefined, 'redact.patterns[0] must be a RegExp, got a string of length 7.'],
  [{ keys: [() => true] }, undefined, 'redact.keys[0] must be a name or a RegExp, got a function.'],
  [{ personal: 'yes' }, undefined, 'redact.personal must be true or false, got "yes".'],
  [{ args: 'none' }, undefined, 'redact.args must be "redacted" or "digest", got "none".'],
  [
    undefined,
    { maxLineBytes: 2 ** 20 + 1 },
    'limits.maxLineBytes must be a whole number from 1024 to 1048576, got 1048577.',
  ],
  [
    undefined,
    { depth: 3 },
    'Each key of limits must be one of maxStringChars, maxDepth, maxItems, maxLineBytes, got "depth".',
  ],
])('wrong options %j, %j are refused without echoing a secret', (redact, limits, message) => {
  expect(() => checkRedactOptions(redact, limits)).toThrow(
    expect.objectContaining({ code: 'BLACKBOX_BAD_OPTION', message }),
  );
});
