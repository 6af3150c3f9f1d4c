// What a mask would destroy. Each value that is shown stands beside the nearest ones that must stay hidden.
import { describe, expect, test } from 'vitest';
import { draw } from '../../bench/redaction/cases.js';
import { masked, outline, recorded, redactorWith } from './support.js';

const HEX = draw('‹hex32›').value;

describe('after a colon in a message', () => {
  test.each([
    'Failed to fetch token: 401 Unauthorized',
    'Failed to fetch token: 401',
    'Failed to fetch token: status=503',
    'Failed to fetch token: Unauthorized',
    'Failed to fetch token: timeout',
    'Failed to fetch token: AADSTS700016: Application not found',
    'Failed to fetch token: {"error":"invalid_grant","error_description":"Bad Request"}',
    'Failed to refresh access token: invalid_grant',
    'Failed to refresh access token: unsupported_grant_type',
    'Could not get token: ECONNRESET',
    'Error fetching API key: EAI_AGAIN',
    'Failed to read secret: AccessDeniedException',
    'Failed to verify token: TokenExpiredError',
    'Failed to change password: 500 Internal Server Error',
    'could not reset password: ECONNRESET',
    'auth: ETIMEDOUT',
    'auth: Unauthorized',
    'token: invalid_grant',
    'Invalid token: signature_mismatch',
    'Invalid Bearer format',
    'Failed to fetch token: HTTP_401',
    'Failed to refresh token: rate-limited',
    'Error: auth: invalid_client',
    'refresh token: consent_required',
    'Insufficient balance for token: RENDER',
  ])('the reason is kept in %j', (text) => expect(masked(text)).toBe(text));

  test.each([
    ['Failed to refresh token: §', HEX],
    ['Failed to refresh token: §', 'falcon7'],
    ['Failed to refresh token: §', 'swordfish'],
    ['Could not load API key: §', draw('‹abc32›').value],
    ['Failed to exchange client_secret: §', `E${draw('‹abc23›').value.toUpperCase()}`],
    ['Failed to refresh token: §', 'mango_river_falcon'],
    ['Failed to refresh token: §', 'mango-river-falcon'],
    ['Failed to refresh token: §', '48219375'],
    ['Failed to refresh token: {"token":"§"}', 'swordfish'],
    ['Failed to fetch data with token: §', 'swordfish'],
    ['Failed to log in with token: §', 'network_admin'],
    ['Failed to validate token: §', 'mango_river_falcon'],
    ['Failed to read password: §', 'swordfish'],
    ['sent password: §', 'network_admin'],
    ['Failed to read cvv: §', '401'],
    ['token: §', 'network_admin'],
    ['password: §', 'invalid_grant'],
    ['Failed to refresh token: §', 'mango-river'],
  ])('a value is masked in %j: %s', (template, value) => {
    expect(masked(template.replace('§', value))).toBe(template.replace('§', '#'));
  });
});

describe('under `token`', () => {
  test.each([
    'PENDLE',
    'RENDER',
    'JUPITER',
    '1INCH',
    '1000PEPE',
    'API3',
    'wstETH',
    'USDC.e',
    'BTC-USD',
    'ETHUSDT',
    'JitoSOL',
    'sUSDe',
  ])('the ticker %s is kept', (token) =>
    expect(recorded({ token, text: `swap token=${token}` })).toEqual({ token, text: `swap token=${token}` }),
  );

  test.each([
    'XKQZJV',
    'QWHZTKPB',
    'SECRET',
    'PASSWORD',
    'MYTOKEN',
    'A7K2M9',
    'FALCON7',
    'k7Qz',
    'falcon',
    'CORRECTHORSE',
  ])('%s is masked', (token) => expect(outline(recorded({ token }))).toEqual({ token: '#' }));

  test.each(['access_token', 'BOT_TOKEN', 'pass', 'pin'])('a word in capitals is still masked under %s', (name) =>
    expect(outline(recorded({ [name]: 'PENDLE' }))).toEqual({ [name]: '#' }),
  );
});

test('in JSON after a secret’s name, what describes the secret is kept', () => {
  expect(masked('credentials: {"type":"basic-login","user":"somebody","other":"swordfish"}')).toBe(
    'credentials: {"type":"basic-login","user":"somebody","other":"#"}',
  );
});

describe('a password that is a common word', () => {
  test.each([
    ['DB_PASSWORD', 'postgres'],
    ['DB_PASSWORD', 'password'],
    ['DB_PASSWORD', 'changeme'],
    ['DB_PASSWORD', 'rabbitmq'],
    ['DB_PASSWORD', 'localhost'],
    ['WORDPRESS_DB_PASSWORD', 'wordpress'],
  ])('as in %s=%s, is masked only where it stands as a password', (name, word) => {
    const env = { [name]: word };
    expect(masked(`getaddrinfo ENOTFOUND ${word}`, { env })).toBe(`getaddrinfo ENOTFOUND ${word}`);
    for (const template of ['login with secret § failed', 'the passphrase is §', 'mysql://bot:§@db', 'PWD=§'])
      expect(masked(template.replace('§', word), { env })).toBe(template.replace('§', '#'));
  });

  test.each(['swordfish', 'xkqzjvbw', 'Sunshine', 'falcon7', 'postgres1'])('is not %s', (value) => {
    expect(masked(`saw ${value}`, { env: { DB_PASSWORD: value } })).toBe('saw #');
  });

  test.each(
    'postgres postgresql mariadb mongodb rabbitmq elastic elasticsearch clickhouse keycloak anonymous localhost database development production'.split(
      ' ',
    ),
  )('and names a server or a setting, as %s does, is kept in its own call', (word) => {
    const redactor = redactorWith();
    const start = redactor.event({ args: { host: word, password: word }, phase: 'start' });
    expect(outline(start.args)).toBe(`{"host":"${word}","password":"#"}`);
    expect(redactor.outcome(start, { error: `no route to ${word}` }, 1).error).toBe(`no route to ${word}`);
  });

  test('is masked everywhere if `redact.secrets` lists it', () => {
    expect(masked('saw postgres', { redact: { secrets: ['postgres'] } })).toBe('saw #');
  });
});

test('under `key`, a type keeps its size, and another word with that number is hidden', () => {
  const stored = (key) => outline(redactorWith().event({ args: { key } }).args);
  for (const type of ['base64', 'float32', 'uint256', 'Uint8Array', 'ed25519', 'X509Certificate'])
    expect(stored(type)).toBe(`{"key":"${type}"}`);
  for (const word of ['falcon8', 'darwin64', 'MangoRiver16', 'falcon8River']) expect(stored(word)).toBe('{"key":"#"}');
});

test('a PIN is not found inside a longer number', () => {
  const redactor = redactorWith({ env: { CARD_PIN: '73916482' } });
  redactor.event({ args: { pin: 482193 } });
  expect(outline(redactor.text('482193 at 1748219300, 73916482 at 1739164820', 100))).toBe(
    '# at 1748219300, # at 1739164820',
  );
});
