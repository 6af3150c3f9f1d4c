import { expect, test } from 'vitest';
import { Clients } from '../../../src/sources/redis/clients.js';
import { RedisReader } from '../../../src/sources/redis/reader.js';
import { createRandom } from '../../support/random.js';
import { ROOT, runScript } from '../../support/processes.js';

const bulk = (text) => `$${text.length}\r\n${text}\r\n`;
const list = (items, type = '*') => `${type}${items.length}\r\n${items.join('')}`;
const command = (...words) => list(words.map(bulk));

function valueOf(random, depth = 0) {
  const some = () => Array.from({ length: random.below(4) }, () => valueOf(random, depth + 1));
  const simple = [
    '+OK\r\n',
    ':7\r\n',
    '_\r\n',
    '#t\r\n',
    ',1.5\r\n',
    '$-1\r\n',
    '*-1\r\n',
    bulk(''),
    bulk('-ERR\r\n*2\r\n'),
  ];
  if (depth > 2 || random.chance(0.5)) return random.pick([...simple, bulk('\r\n'.repeat(random.below(900)))]);
  const [items, pair] = [some(), `+key\r\n${valueOf(random, depth + 1)}`];
  return random.pick([list(items), list(items, '~'), `%1\r\n${pair}`, `|1\r\n${pair}${list(items)}`]);
}

/** What is sent, what is received, and the calls that they make. */
function conversationOf(random) {
  const push = random.pick(['*', '>']);
  const steps = Array.from({ length: 1 + random.below(12) }, () => {
    const value = valueOf(random);
    const confirm = (kind, count) => list([bulk(kind), bulk('c'), `:${count}\r\n`], push);
    return random.pick([
      [command('GET', 'k'), value, 'GET true'],
      [
        command('set', 'k', '*1\r\n'.repeat(random.below(300))),
        (push === '>' ? list([bulk('invalidate'), value], push) : '') + value,
        'SET true',
      ],
      [command('LPUSH', 'k', 'v'), random.pick(['-WRONGTYPE no\r\n', '!12\r\nWRONGTYPE no\r\n']), 'LPUSH WRONGTYPE'],
      [
        command('MULTI') + command('DEL', 'k') + command('EXEC'),
        '+OK\r\n+QUEUED\r\n*1\r\n-OOM no\r\n',
        'MULTI true',
        'DEL true',
        'EXEC OOM',
      ],
      [
        command('SUBSCRIBE', 'a', 'b') + command('UNSUBSCRIBE'),
        confirm('subscribe', 1) +
          confirm('subscribe', 2) +
          list([bulk('message'), bulk('a'), bulk('x')], push) +
          confirm('unsubscribe', 1) +
          confirm('unsubscribe', 0),
        ...['SUBSCRIBE true', 'UNSUBSCRIBE true', 'subscription null'],
      ],
    ]);
  });
  const [sent, received] = [0, 1].map((side) => Buffer.from(steps.map((step) => step[side]).join('')));
  return { sent, received, calls: steps.flatMap((step) => step.slice(2)) };
}

function newReader() {
  const seen = { open: 0, calls: [] };
  function call({ tool }) {
    seen.open++;
    return { heard() {}, end: ({ ok, code }) => (seen.open--, seen.calls.push(`${tool.slice(6)} ${code ?? ok}`)) };
  }
  const tap = { callFor: (_, start) => call(start), learn() {}, learnHeaders() {} };
  const connection = { address: 'here', ready() {}, refused() {}, leaving() {} };
  return { seen, reader: new RedisReader(tap, connection, new Clients(tap)) };
}

function feed(random, bytes, take) {
  const most = random.pick([1, 7, 300, 100_000]);
  for (let at = 0; at < bytes.length;) take(bytes.subarray(at, (at += 1 + random.below(most))));
}

test('any chunking gives the same calls', () => {
  for (let seed = 1; seed <= 400; seed++) {
    const random = createRandom(seed);
    const [{ sent, received, calls }, { seen, reader }] = [conversationOf(random), newReader()];
    feed(random, sent, (chunk) => reader.sent(chunk));
    feed(random, received, (chunk) => reader.received(chunk));
    expect(seen, `seed ${seed}`).toEqual({ open: 0, calls });
  }
});

test('after damaged bytes, closing leaves no call open', () => {
  for (let seed = 1; seed <= 1000; seed++) {
    const random = createRandom(seed);
    const [{ sent, received }, { seen, reader }] = [conversationOf(random), newReader()];
    for (const bytes of [sent, received, received]) bytes[random.below(bytes.length)] = random.below(256);
    try {
      feed(random, sent, (chunk) => reader.sent(chunk));
      feed(random, received, (chunk) => reader.received(chunk));
    } catch {
      // This is how a reader gives up.
    }
    reader.closed({ ok: null });
    expect(seen.open, `seed ${seed}`).toBe(0);
  }
});

test('an endless line, string, list or nesting is not kept', () => {
  const { stdout, stderr } = runScript(
    `const { RespParser } = await import('${ROOT}src/sources/redis/resp.ts');
    for (const [head, body] of [['+', 'x'], ['*1\\r\\n$4000000000\\r\\n', 'x'], ['*4000000000\\r\\n', '-' + 'x'.repeat(400) + '\\r\\n'], ['', '*2\\r\\n']]) {
      const [parser, chunk] = [new RespParser({ items: 16, bytesAfter: () => 64 }, () => {}), Buffer.from(body.repeat(2 ** 20 / body.length))];
      try {
        parser.add(Buffer.from(head));
        for (let i = 0; i < 150; i++) parser.add(chunk);
        console.log('read');
      } catch {
        console.log('given up');
      }
    }`,
    { cwd: ROOT, env: { NODE_OPTIONS: '--import tsx --max-old-space-size=48' } },
  );
  expect(stdout + stderr).toBe('read\nread\nread\ngiven up\n');
});
