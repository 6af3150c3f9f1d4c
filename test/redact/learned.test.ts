import { afterEach, describe, expect, test, vi } from 'vitest';
import { createRandom, draw } from '../../bench/redaction/cases.js';
import { masked, outline, redactorWith } from './support.js';

afterEach(() => vi.useRealTimers());

// No rule knows any of these where nothing names it.
const KEY = draw('‹hex32›').value;
const VALUES = [KEY, draw('‹uuid›').value, 'Mango4821!river', 'mango-river-falcon', 'falcon7'];

const inArguments = (redactor, value) => outline(JSON.parse(redactor.event({ args: `check ${value}` }).args));
const isKnown = (redactor, value) => inArguments(redactor, value) === 'check #';
const fill = (template, value) => JSON.parse(JSON.stringify(template).replaceAll('§', value));

test.each(VALUES)('%s is stored if nothing is known of it', (value) =>
  expect(isKnown(redactorWith(), value)).toBe(false),
);

describe('what the process sends', () => {
  test.each([
    [{ authorization: 'Bearer §' }],
    [{ Authorization: '§' }],
    [{ 'proxy-authorization': 'Bot §' }],
    [{ 'X-Api-Key': ' § ' }],
    [{ 'x-auth-token': ['§'] }],
    [{ authorization: 'Token token="§"' }],
    [{ cookie: 'theme=dark; sid=§' }],
    [[['x-api-key', '§']]],
    [['accept', '*/*', 'x-api-key', '§']],
    ['GET / HTTP/1.1\r\nHost: a\r\nX-Api-Key: §\r\n\r\n'],
  ])('is masked after the headers %j', (headers) => {
    for (const value of VALUES) {
      const redactor = redactorWith();
      redactor.learnHeaders(fill(headers, value));
      expect(inArguments(redactor, value)).toBe('check #');
    }
  });

  test.each([
    ['a Headers', new Headers({ 'x-api-key': KEY })],
    ['a Map', new Map([['x-api-key', KEY]])],
    ['a vague name', { 'x-acme-key': KEY }],
    ['a scheme with fields', { authorization: `Acme user="bot", signature="${KEY}"` }],
    ['a WebSocket’s protocols', { 'sec-websocket-protocol': `bearer, ${KEY}` }],
    ['a line break', { 'x-api-key': `${KEY}\n# prod` }],
    ['the password of a login', { authorization: `Basic ${btoa(`bot:${KEY}`)}` }],
    ['the user of a login', { authorization: `Basic ${btoa(`${KEY}:x`)}` }],
  ])('is masked after %s', (_, headers) => {
    const redactor = redactorWith();
    redactor.learnHeaders(headers);
    expect(isKnown(redactor, KEY)).toBe(true);
  });

  test('is not its other headers, a cookie that is a setting, or the user of a login', () => {
    const redactor = redactorWith();
    const authorization = `Basic ${btoa('billing-bot:falcon7')}`;
    redactor.learnHeaders({
      'idempotency-key': KEY,
      'x-request-id': KEY,
      cookie: 'sidebar=two-columns',
      authorization,
    });
    for (const value of [KEY, 'two-columns', 'billing-bot']) expect(isKnown(redactor, value)).toBe(false);
  });

  test('is read without running a getter or a trap, or consuming an iterator', () => {
    const run = vi.fn();
    const pairs = [['x-api-key', KEY]].values();
    const getter = Object.defineProperty({}, 'authorization', { get: run, enumerable: true });
    for (const headers of [getter, new Proxy({}, { ownKeys: run, get: run }), pairs])
      redactorWith().learnHeaders(headers);
    expect(run).not.toHaveBeenCalled();
    expect([...pairs]).toHaveLength(1);
  });
});

describe('what the process was given', () => {
  test.each([
    [{ env: { ACME_TOKEN: '§' } }],
    [{ env: { DATABASE_URL: 'postgres://bot:§@db/app' } }],
    [{ env: { NODES: 'https://a.example,https://b.example/?apikey=§' } }],
    [{ env: { CONNECTION: 'Server=db;Password=§;Encrypt=true' } }],
    [{ env: { SETTINGS: '{"db":{"password":"§"}}' } }],
    [{ argv: ['node', 'bot.js', '--token', '§'] }],
    [{ argv: ['node', 'bot.js', '--api-key=§'] }],
    [{ argv: ['node', 'bot.js', 'redis://:§@cache'] }],
    [{ argv: ['node', 'blackbox', 'mcp', '--', 'server', '--header', 'Authorization: Bearer §'] }],
    [{ argv: ['node', 'blackbox', 'mcp', '--', 'docker', 'run', '-e', 'ACME_TOKEN=§', 'server'] }],
  ])('is masked: %j', (options) => {
    for (const value of VALUES) expect(inArguments(redactorWith(fill(options, value)), value)).toBe('check #');
  });

  test('includes the opaque parts of its URLs, which are then masked whole, and not their words', () => {
    const env = { RPC_URL: `https://rpc.example/ethereum-mainnet/${KEY}` };
    expect(masked(`${env.RPC_URL} ${KEY} ethereum-mainnet`, { env })).toBe(
      'https://rpc.example/ethereum-mainnet/# # ethereum-mainnet',
    );
  });

  test.each(['a,§', '["§","b"]', 'bot:§', '0x§', '§ # prod'])('includes each key of the value %s', (value) => {
    expect(masked(`no ${KEY}`, { env: { API_KEYS: `${value.replace('§', KEY)}` } })).toBe('no #');
  });

  test('includes a variable that is deleted after the recorder has opened', () => {
    const env = { API_KEY: KEY };
    const redactor = redactorWith({ env });
    delete env.API_KEY;
    expect(isKnown(redactor, KEY)).toBe(true);
  });

  test('includes a password that its URL has encoded', () => {
    expect(masked('saw p@ss/w0rd', { env: { DB: 'postgres://bot:p%40ss%2Fw0rd@db' } })).toBe('saw #');
  });

  test('is not an id, a path or a switch', () => {
    const argv = ['node', 'bot.js', '--order', KEY, '--token-file', '/run/a.txt', '--no-auth', 'production-eu'];
    const text = `${KEY} /run/a.txt production-eu`;
    expect(masked(text, { argv, env: { GIT_COMMIT: KEY } })).toBe(text);
  });

  test.each([
    ['a failure', (redactor) => redactor.event({ error: `no ${KEY}` })],
    ['a failure’s arguments', (redactor) => redactor.event({ args: [KEY], ok: false })],
    ['a failure’s note', (redactor) => redactor.event({ error: 'down', note: KEY })],
    ['the outcome of a call', (redactor) => redactor.outcome(redactor.event({}), { error: new Error(KEY) }, 1)],
    ['a guard’s line', (redactor) => redactor.event({ kind: 'guard', note: KEY })],
    ['a snapshot’s reason', (redactor) => redactor.text(KEY, 100)],
  ])('is read afresh for %s', (_, write) => {
    vi.useFakeTimers();
    for (const env of [{}, { API_KEY: 'the-old-key' }]) {
      const redactor = redactorWith({ env });
      for (let line = 0; line < 50; line++) redactor.event({ error: 'down' });
      env.API_KEY = KEY;
      expect(JSON.stringify(write(redactor))).not.toContain(KEY);
    }
  });

  test('is read for each of the first lines, and then not for every line', () => {
    vi.useFakeTimers();
    const ownKeys = vi.fn(Reflect.ownKeys);
    const env = new Proxy({}, { ownKeys });
    const redactor = redactorWith({ env });
    redactor.event({});
    env.API_KEY = KEY;
    expect(isKnown(redactor, KEY)).toBe(true);
    for (let line = 0; line < 1000; line++) redactor.event({ error: 'down' });
    expect(ownKeys.mock.calls.length).toBeLessThan(50);
  });

  test('is left alone once `allow` names it', () => {
    const redactor = redactorWith({ env: { MAP_TOKEN: KEY } });
    expect(isKnown(redactor, KEY)).toBe(true);
    redactor.extend({ allow: ['MAP_TOKEN'] });
    expect(isKnown(redactor, KEY)).toBe(false);
  });
});

describe('a secret that was masked once', () => {
  test.each([
    [{ args: { password: '§' } }],
    [{ args: 'mysql -u root -p§ shop' }],
    [{ args: 'https://bot:§@a.example' }],
    [{ result: 'PORT=3000\nACME_API_KEY=§\n' }],
    [{ result: '     1\tdb:\n     2\t  password: §\n' }],
    [{ result: { access_token: '§' } }],
  ])('in %j stays masked', (event) => {
    for (const value of VALUES) {
      const redactor = redactorWith();
      redactor.event(fill(event, value));
      expect(inArguments(redactor, value)).toBe('check #');
    }
  });

  test('stays masked in names, keys and ids that were written before, and after new options', () => {
    const redactor = redactorWith();
    const event = { tool: KEY, id: KEY, args: { [KEY]: 1 } };
    redactor.event(event);
    redactor.event({ args: { token: KEY } });
    expect(JSON.stringify(redactor.event(event))).not.toContain(KEY);
    redactor.extend({ keys: ['pet'] });
    expect(isKnown(redactor, KEY)).toBe(true);
  });

  test.each([`A=1\nRPC_URL=https://rpc.example/eth/${KEY}\n`, `password: ${KEY} (expired)`])(
    'in %j stays masked',
    (result) => {
      const redactor = redactorWith();
      redactor.event({ result });
      expect(isKnown(redactor, KEY)).toBe(true);
    },
  );

  test.each([
    [{ key: '§' }, 'falcon7', '#'],
    ['run();\nconst password = "§";', 'mango-river-falcon', '#'],
    ['Login failed with password: §', 'mango-river-falcon', '#'],
    ['run();\nconst password = "§";', 'encrypted', 'encrypted'],
    ['run();\nconst secret = "§";', 'client_secret', 'client_secret'],
  ])(
    'on weak grounds, in %j, is sought in later failures unless it is a word of messages: %s',
    (args, value, shown) => {
      const redactor = redactorWith();
      expect(redactor.event({ args: fill(args, value) }).args).not.toContain(value);
      expect(outline(redactor.event({ tool: 'other', error: `no ${value}` }).error)).toBe(`no ${shown}`);
    },
  );

  test('on a guess stays masked if it looks like a password, and a short one does not', () => {
    const redactor = redactorWith();
    redactor.event({ args: [{ key: KEY }, { key: 'player1' }] });
    expect([isKnown(redactor, KEY), isKnown(redactor, 'player1')]).toEqual([true, false]);
  });
});

describe('within the bounds', () => {
  const random = createRandom('flood');
  const fresh = () => draw('‹hex24›', random).value;

  test('the least recently used secret goes first', () => {
    const redactor = redactorWith();
    const [unused, quoted, repeated] = [fresh(), fresh(), fresh()];
    redactor.event({ args: { passwords: [unused, quoted, repeated] } });
    for (let i = 0; i < 5000; i++) {
      redactor.event({ args: { password: fresh() } });
      if (i % 1000 === 0) redactor.event({ args: { password: repeated, text: quoted } });
    }
    expect([unused, quoted, repeated].map((value) => isKnown(redactor, value))).toEqual([false, true, true]);
    expect([...redactor.known.from('masked')]).toHaveLength(4000);
  });

  test('a flood of one kind pushes out no secret of another', () => {
    const [given, sent, listed] = [fresh(), fresh(), fresh()];
    const redactor = redactorWith({ env: { API_KEY: given }, redact: { secrets: [listed] } });
    redactor.learnHeaders({ authorization: sent });
    for (let i = 0; i < 5000; i++) redactor.event({ args: { password: fresh(), key: fresh() } });
    expect([given, sent, listed].map((value) => isKnown(redactor, value))).toEqual([true, true, true]);
  });

  test('long secrets are bounded by their size', () => {
    const redactor = redactorWith();
    for (let i = 0; i < 200; i++) redactor.learnHeaders({ authorization: fresh().repeat(300) });
    expect([...redactor.known.from('sent')].join('').length).toBeLessThanOrEqual(500_000);
  });
});
