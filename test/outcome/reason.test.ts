import fc from 'fast-check';
import { expect, test } from 'vitest';
import { outcomeOfResponse } from '../../src/outcome/response.js';
import { parsedOpening } from '../../src/outcome/text.js';

const HEAD = { status: 400, statusText: 'Bad Request' };
const reasonOf = (text, sent, mayBeCut = false) => outcomeOfResponse(HEAD, parsedOpening(text, mayBeCut), sent).error;

test.for([
  ['{"ok":false,"error_code":400,"description":"Bad Request: no rights"}', 'Bad Request: no rights'],
  ['{"error":"invalid_grant","error_description":"It was revoked"}', 'It was revoked: invalid_grant'],
  ['{"error":{"message":"No such plan","type":"x"},"customer":"Ada"}', 'No such plan'],
  ['{"message":"Validation Failed","errors":[{"message":"too long"}]}', 'Validation Failed: too long'],
  ['{"title":"Out of credit","detail":"It costs 50"}', 'Out of credit: It costs 50'],
  ['{"detail":[{"msg":"Field required","input":{"name":"Ada"}}]}', 'Field required'],
  ['{"message":["age must be a number"]}', 'age must be a number'],
  ['[{"message":"Session expired"}]', 'Session expired'],
  ['{"error":"Bad value { name: \'Ada\' } for age"}', 'Bad value {…} for age'],
  ['Bad headers {"a":{"b":1},"x-user":"Ada', 'Bad headers {…}'],
  [JSON.stringify({ error: 'Upstream: {"error":{"message":"No plan"},"user":"Ada"}' }), 'Upstream: No plan'],
  ['no such queue\n    at main.go:12', 'no such queue'],
  ['[router] no such queue', '[router] no such queue'],
  ['<!doctype html><title>\n 502 Bad Gateway</title><p>Ada', '502 Bad Gateway'],
  ['<?xml version="1.0"?><Error><Message>Access Denied</Message></Error>', 'Access Denied'],
])('the reason in %s', ([body, reason]) => expect(reasonOf(body)).toBe(reason));

test.for([
  ['{"json":{"message":"for Ada"},"headers":{"host":"a"}}'],
  ['{"message":"for \\"Ada\\"","to":7}', '{"message":"for \\"Ada\\"","to":7}'],
  ['Dear Ada,\nthe rent is due', 'Dear Ada,\nthe rent is due'],
  ['to=Ada&text=hi'],
  ['{"message":"Dear Ada, hi"}', 'text=Dear+Ada%2C+hi'],
  ['<title>Error</title><pre>Cannot GET /ada</pre>'],
  ['POST /send HTTP/1.1\r\nHost: a'],
  ['{"name":"Ada" oops'],
  ['<p>Ada</p>'],
  ['\u001f\u0008\u0000Ada'],
])('%j gives none', ([body, sent]) => expect(reasonOf(body, sent)).toBe('Bad Request'));

test('a reason ends where it begins to quote the request', () => {
  const sent = '{"to":"Ada","text":"hi"}';
  expect(reasonOf(JSON.stringify({ error: `Cannot parse: ${sent}` }), sent)).toBe('Cannot parse');
});

test('a body that is cut gives its reason, and never half a word', () => {
  expect(reasonOf('{"error":{"message":"No plan","trace":["a","b', '', true)).toBe('No plan');
  expect(reasonOf('{"message":"the key abc', '', true)).toBe('the key');
  expect(reasonOf('the key abc', '', true)).toBe('the key');
});

test('JSON that is cut anywhere after its reason keeps that, and gives nothing else', () => {
  const property = fc.property(fc.jsonValue(), fc.nat(), (rest, cut) => {
    const [opening, ending] = ['{"message":"No plan",', `"data":${JSON.stringify(rest)}}`];
    expect(reasonOf(opening + ending.slice(0, cut % ending.length), '', true)).toBe('No plan');
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});

test.for([
  [
    { ok: false, error: 'invalid_auth' },
    { code: 'invalid_auth', fault: 'auth', error: 'invalid_auth' },
  ],
  [
    { ok: false, error_code: 429, description: 'Too Many Requests', parameters: { retry_after: 5 } },
    { code: 'HTTP_429', fault: 'rate-limit', retry_after_ms: 5000 },
  ],
  [
    { ok: false, rows: ['Ada'] },
    { ok: false, code: null, error: 'the reply says ok: false' },
  ],
  [{ ok: true, result: { ok: false } }, { ok: true }],
  [{ error: 'none' }, { ok: true }],
])('a 200 with %j', ([body, outcome]) => expect(outcomeOfResponse({ status: 200 }, body)).toMatchObject(outcome));
