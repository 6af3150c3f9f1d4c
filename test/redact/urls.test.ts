import { describe, expect, test } from 'vitest';
import { createRandom, draw, leaks } from '../../bench/redaction/cases.js';
import { masked, outline, recorded, redactorWith } from './support.js';

const KEY = draw('‹hex32›').value;
const SHORTENED = `${KEY.slice(0, 4)}#${KEY.slice(-3)}`;

describe('an opaque part of a URL', () => {
  test.each([
    'https://rpc.example/eth/§',
    'wss://rpc.example:8546/§/ws?a=1',
    'https://rpc.example/?dkey2=1&x=§&b=2',
    'https://rpc.example/a?§',
    'https://board.example/#room=7,§',
    'https://a.example/login?next=/eth/§/x',
    'https://a.example/feed/§.json',
    'https://a.example/Meeting-notes-§?v=4',
    'https://a.example/a;jid=§',
    'cannot reach https://rpc.example/eth/§.',
    'see [the node](https://rpc.example/eth/§), or not',
    'curl "rpc.example/eth/§" | jq',
    'POST 127.0.0.1:8545/eth/§',
    'Cannot POST /eth/§',
    'sent /eth?x=§ twice',
    '{"url":"/eth/§"}',
    '{"to":"https:\\/\\/rpc.example\\/eth\\/§"}',
    'https://a.example/b https://rpc.example/§ https://rpc.example/§',
  ])('keeps its ends and a digest in %s', (template) => {
    expect(masked(template.replaceAll('§', KEY))).toBe(template.replaceAll('§', SHORTENED));
  });

  test.each(['‹hex24›', '‹HEX32›', '‹uuid›', '‹an20›', '‹url32›', '‹low32›', '‹UP32›', '‹abc32›', '‹std43›='])(
    'is not stored if it is drawn as %s',
    (template) => {
      const random = createRandom(template);
      for (let i = 0; i < 100; i++) {
        const { value, parts } = draw(template, random);
        const url = `https://rpc.example/v1/${encodeURIComponent(value)}/call?x=${encodeURIComponent(value)}`;
        expect(leaks({ parts }, masked(url), 12), url).toBe(false);
      }
    },
  );

  test('is shortened in a relative URL, and kept in the path of a file', () => {
    const path = `/eth/${KEY}`;
    expect(outline(recorded({ url: path, path }))).toEqual({ url: `/eth/${SHORTENED}`, path });
  });

  test('looks equal where it is equal, in a path and in a query, and different otherwise', () => {
    const other = `${KEY.slice(0, 9)}x${KEY.slice(10)}`;
    const [first, second, third] = recorded(
      [`/a/${KEY}`, `/?b=${KEY}`, `/a/${other}`].map((to) => `https://a.example${to}`),
    );
    expect(second.slice(-18)).toBe(first.slice(-18));
    expect(third).not.toBe(first);
  });

  test('is shortened alike where a later failure quotes it, and stays whole as an id', () => {
    const redactor = redactorWith();
    const shown = JSON.parse(redactor.event({ args: `https://a.example/orders/${KEY}` }).args).slice(-18);
    expect(redactor.event({ args: { id: KEY }, result: { id: KEY }, ok: true })).toMatchObject({
      args: `{"id":"${KEY}"}`,
      result: `{"id":"${KEY}"}`,
    });
    expect(redactor.event({ error: new Error(`${KEY} is unknown`) }).error).toBe(`${shown} is unknown`);
    expect(redactor.text(`refused ${KEY}`, 100)).toBe(`refused ${shown}`);
  });

  test('is kept if `allow` lists it or its name', () => {
    const url = `https://a.example/?cursor=${KEY}`;
    for (const allow of [[KEY], ['cursor'], [/^[\da-f]{32}$/]]) expect(masked(url, { redact: { allow } })).toBe(url);
  });
});

test.each([
  'https://a.example/blog/2026-12-31-how-to-rotate-your-https-proxy-agent-v1.2.3',
  'https://a.example/v1beta/models/gemini-2.5-flash-preview-05-20:streamGenerateContent?alt=sse',
  'https://a.example/model/us.anthropic.claude-3-5-sonnet-20241022-v2%3A0/invoke',
  'https://a.example/meta-llama/Llama-3.1-70B-Instruct/resolve/main/model-00001-of-00030.safetensors',
  'https://a.example/dist/node-v20.20.2-linux-x64.tar.gz?Action=DescribeDBInstances#HTMLObjectElement',
  'https://a.example/channels/112233445566778899/messages/998877665544332211',
  'https://a.example/customers/cus_NffrFeUfNV2Hib/commit/8f1689d?v=dQw4w9WgXcQ',
  'https://a.example/wiki/%EB%B8%94%EB%9E%99%EB%B0%95%EC%8A%A4?from=2026-12-31T10%3A00%3A00.000Z&fields=id,created_at',
  'https://a.example/search?q=internationalization+of+error+messages&at=37.5665350,126.9779692',
  `at main (file:///srv/releases/${KEY}/bot.js:1:2)`,
  `cat /srv/my.app/${KEY}/log.txt`,
])('words, slugs, numbers, short ids and files stay readable in %s', (text) => expect(masked(text)).toBe(text));
