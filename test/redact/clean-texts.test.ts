import { describe, expect, test } from 'vitest';
import { draw } from '../../bench/redaction/cases.js';
import { outline, redactorWith } from './support.js';

const KEY = draw('‹hex32›').value;
const written = (redactor, args) => outline(JSON.parse(redactor.event({ args }).args));

describe('a text that was stored as it is', () => {
  test.each([
    ['as it is', `ada@example.com sent ${KEY}`, 'ada@example.com sent #'],
    ['escaped', `sent %${KEY.charCodeAt(0).toString(16)}${KEY.slice(1)}`, 'sent #'],
  ])('is masked once a secret is known that it holds %s', (_, text, expected) => {
    const redactor = redactorWith();
    expect([written(redactor, text), written(redactor, text)]).toEqual([text, text]);
    redactor.learnHeaders({ 'x-api-key': KEY });
    expect(written(redactor, text)).toBe(expected);
  });

  test('is masked once a word in it is known as a password', () => {
    const redactor = redactorWith();
    const text = 'refused the password (falcon) twice';
    expect([written(redactor, text), written(redactor, text)]).toEqual([text, text]);
    redactor.learn({ password: 'falcon' });
    expect(written(redactor, text)).toBe('refused the password (#) twice');
  });

  test('is masked in a failure once a URL is known to hold a part of it', () => {
    const redactor = redactorWith();
    const error = `ada@example.com may not use ${KEY}`;
    expect(redactor.event({ error }).error).toBe(error);
    redactor.learnUrl(`/v1/${KEY}/quotes`);
    expect(redactor.event({ error }).error).not.toContain(KEY);
  });

  test('is masked under a name that says more', () => {
    const redactor = redactorWith();
    const text = 'Mango@4821river';
    expect(written(redactor, { city: text })).toEqual({ city: text });
    expect(written(redactor, { password: text })).toEqual({ password: '#' });
  });

  test('is masked once a new pattern fits it', () => {
    const redactor = redactorWith();
    expect(written(redactor, 'ada@example.com')).toBe('ada@example.com');
    redactor.extend({ patterns: [/ada/] });
    expect(written(redactor, 'ada@example.com')).toBe('#@example.com');
  });
});
