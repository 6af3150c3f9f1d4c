// Real clients, each against a server on loopback.
import Anthropic from '@anthropic-ai/sdk';
import { GetObjectCommand, S3Client } from '@aws-sdk/client-s3';
import { REST } from '@discordjs/rest';
import { GoogleGenAI } from '@google/genai';
import * as grpc from '@grpc/grpc-js';
import { Boom } from '@hapi/boom';
import { StreamableHTTPClientTransport as Transport2 } from '@modelcontextprotocol/client';
import { StreamableHTTPClientTransport as Transport1 } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { request as github } from '@octokit/request';
import axios from 'axios';
import got from 'got';
import { Api } from 'grammy';
import OpenAI from 'openai';
import * as undici from 'undici';
import { describe, expect, onTestFinished, test } from 'vitest';
import { readFailure } from '../../src/outcome/failure.js';
import { outcomeOfValue } from '../../src/outcome/value.js';
import { adviceOn } from '../../src/postmortem/advice.js';
import { ko } from '../../src/postmortem/words/ko.js';
import { serve } from '../sources/http.js';

const reply =
  (status, body = {}, headers = {}) =>
  (_, response) =>
    response
      .writeHead(status, { 'content-type': 'application/json', ...headers })
      .end(typeof body === 'string' ? body : JSON.stringify(body));
const silence = () => {};
const hangUp = (request) => request.socket.destroy();
const awsError = (status, code) => reply(status, `<Error><Code>${code}</Code><Message>No.</Message></Error>`);
const near = (ms) => expect.toSatisfy((wait) => wait > ms - 20_000 && wait <= ms);
const PING = { jsonrpc: '2.0', id: 1, method: 'ping' };

const CLIENTS = {
  axios: (url, timeout) => axios.get(url, { proxy: false, timeout }),
  got: (url, request) => got(url, { retry: { limit: 0 }, timeout: { request } }),
  fetch: (url, ms = 60_000) => fetch(url, { signal: AbortSignal.timeout(ms) }),
  undici: (url) => undici.request(url, { throwOnError: true, dispatcher: new undici.Agent() }),
  mcp1: (url) => new Transport1(new URL(url)).send(PING),
  mcp2: (url) => new Transport2(new URL(url)).send(PING),
  discord: (api) => new REST({ api, retries: 0, rejectOnRateLimit: () => true }).setToken('none').get('/channels/1'),
  grammy: (apiRoot) => new Api('1:none', { apiRoot }).getMe(),
  github: (baseUrl) => github('GET /user', { baseUrl }),
  aws: (endpoint) =>
    new S3Client({
      ...{ endpoint, region: 'us-east-1', forcePathStyle: true, maxAttempts: 1, defaultsMode: 'standard' },
      credentials: { accessKeyId: 'none', secretAccessKey: 'none' },
    }).send(new GetObjectCommand({ Bucket: 'bucket', Key: 'key' })),
  openai: (baseURL, timeout) =>
    new OpenAI({ baseURL, apiKey: 'none', maxRetries: 0, timeout }).chat.completions.create({
      model: 'm',
      messages: [],
    }),
  anthropic: (baseURL, timeout) =>
    new Anthropic({ baseURL, apiKey: 'none', authToken: null, maxRetries: 0, timeout }).messages.create({
      model: 'm',
      max_tokens: 9,
      messages: [],
    }),
  gemini: (baseUrl) =>
    new GoogleGenAI({ apiKey: 'none', vertexai: false, httpOptions: { baseUrl } }).models.generateContent({
      model: 'm',
      contents: 'Hi',
    }),
};

const spentLimit = (status) => (request, response) => {
  const headers = { 'x-ratelimit-remaining': '0', 'x-ratelimit-reset': Math.floor(Date.now() / 1000) + 600 };
  reply(status, { message: 'No.' }, headers)(request, response);
};
const openaiError = (code, type = 'invalid_request_error') => ({ error: { message: 'No.', type, code } });
const anthropicError = (type, message) => ({ type: 'error', error: { type, message } });
const GEMINI_LIMIT = {
  error: {
    ...{ code: 429, status: 'RESOURCE_EXHAUSTED', message: 'You exceeded your current quota, please check your plan.' },
    details: [{ '@type': 'type.googleapis.com/google.rpc.RetryInfo', retryDelay: '7s' }],
  },
};
const PER_DAY = { violations: [{ quotaId: 'GenerateRequestsPerDayPerProjectPerModel-FreeTier' }] };
const GEMINI_QUOTA = { error: { ...GEMINI_LIMIT.error, details: [PER_DAY, ...GEMINI_LIMIT.error.details] } };
const TELEGRAM_LIMIT = { ok: false, error_code: 429, description: 'Wait', parameters: { retry_after: 7 } };

test.each([
  ['axios', 'auth', reply(401), { code: 'HTTP_401', status: 401 }],
  ['axios', 'overloaded', reply(503), { code: 'HTTP_503', status: 503 }],
  ['axios', 'rate-limit', reply(429, {}, { 'retry-after': '7' }), { retry_after_ms: 7000 }],
  ['axios', 'quota', reply(429, openaiError('insufficient_quota')), { code: 'HTTP_429' }],
  ['axios', 'timeout', silence, { code: 'ECONNABORTED', status: null }],
  ['axios', 'network', hangUp, { code: 'ECONNRESET' }],
  ['got', 'rate-limit', reply(429, {}, { 'retry-after': '7' }), { code: 'HTTP_429', retry_after_ms: 7000 }],
  ['got', 'timeout', silence, { code: 'ETIMEDOUT' }],
  ['fetch', 'timeout', silence, { code: 'TimeoutError' }],
  ['fetch', 'network', hangUp, { code: 'UND_ERR_SOCKET' }],
  ['fetch', 'protocol', (request) => request.socket.end('hello\r\n\r\n'), {}],
  ['undici', 'conflict', reply(409), { code: 'HTTP_409' }],
  ['mcp1', 'rate-limit', reply(429), { code: 429, status: 429 }],
  ['mcp2', 'rate-limit', reply(429), { code: 'HTTP_429', status: 429 }],
  ['discord', 'rate-limit', reply(429, {}, { 'retry-after': '7' }), { code: 'RateLimitError', retry_after_ms: 7050 }],
  ['discord', 'permission', reply(403, { code: 50013, message: 'Missing Permissions' }), { code: 50013, status: 403 }],
  ['grammy', 'rate-limit', reply(429, TELEGRAM_LIMIT), { code: 'HTTP_429', retry_after_ms: 7000 }],
  ['grammy', 'network', hangUp, { code: 'ECONNRESET' }],
  ['github', 'rate-limit', spentLimit(403), { status: 403, retry_after_ms: near(600_000) }],
  ['github', 'not-found', spentLimit(404), { retry_after_ms: null }],
  ['github', 'permission', reply(403, { message: 'No.' }, { 'x-ratelimit-remaining': '9' }), { code: 'HTTP_403' }],
  ['aws', 'rate-limit', awsError(400, 'ThrottlingException'), { code: 'ThrottlingException', status: 400 }],
  ['aws', 'rate-limit', awsError(503, 'SlowDown'), { code: 'SlowDown' }],
  ['aws', 'permission', awsError(403, 'AccessDenied'), { code: 'AccessDenied', status: 403 }],
  ['aws', 'auth', awsError(403, 'InvalidAccessKeyId'), {}],
  ['aws', 'auth', awsError(400, 'ExpiredToken'), {}],
  ['aws', 'not-found', awsError(404, 'NoSuchKey'), { code: 'NoSuchKey' }],
  ['openai', 'timeout', silence, { code: 'APIConnectionTimeoutError' }],
  [
    'openai',
    'quota',
    reply(429, openaiError('insufficient_quota'), { 'retry-after': '1' }),
    { code: 'insufficient_quota', retry_after_ms: null },
  ],
  ['openai', 'context', reply(400, openaiError('context_length_exceeded')), { code: 'context_length_exceeded' }],
  ['openai', 'auth', reply(401, openaiError(null)), { code: 'HTTP_401' }],
  ['openai', 'invalid', reply(400, openaiError(null)), { code: 'HTTP_400' }],
  ['anthropic', 'timeout', silence, {}],
  [
    'anthropic',
    'context',
    reply(400, anthropicError('invalid_request_error', 'prompt is too long: 9 tokens > 8 maximum')),
    { code: 'HTTP_400' },
  ],
  ['anthropic', 'quota', reply(400, anthropicError('invalid_request_error', 'Your credit balance is too low')), {}],
  ['anthropic', 'overloaded', reply(529, anthropicError('overloaded_error', 'Overloaded')), { status: 529 }],
  ['gemini', 'quota', reply(429, GEMINI_QUOTA), { retry_after_ms: null }],
  ['gemini', 'rate-limit', reply(429, GEMINI_LIMIT), { code: 'HTTP_429', retry_after_ms: 7000 }],
])('%s: %s (%#)', async (client, fault, listener, expected) => {
  const { origin } = await serve(listener);
  const error = await CLIENTS[client](origin, listener === silence ? 50 : undefined).catch((thrown) => thrown);
  const failure = readFailure(error);
  expect(failure).toMatchObject({ fault, ...expected });
  expect(ko.advice[adviceOn(failure)]).toMatch(/[가-힣]/);
});

test.each([
  [8, 'rate-limit'],
  [4, 'timeout'],
  [7, 'permission'],
  [16, 'auth'],
  [2, null],
])("gRPC's status %i is the fault %s", async (code, fault) => {
  const bytes = (value) => value;
  const server = new grpc.Server();
  server.register('/game/move', (_, answer) => answer({ code, details: 'No.' }), bytes, bytes, 'unary');
  const port = await new Promise((bound) =>
    server.bindAsync('127.0.0.1:0', grpc.ServerCredentials.createInsecure(), (_, port) => bound(port)),
  );
  const client = new grpc.Client(`ipv4:127.0.0.1:${port}`, grpc.credentials.createInsecure(), {
    'grpc.enable_http_proxy': 0,
  });
  onTestFinished(() => (client.close(), server.forceShutdown()));
  const error = await new Promise((failed) =>
    client.makeUnaryRequest('/game/move', bytes, bytes, Buffer.alloc(0), failed),
  );
  expect(readFailure(error)).toMatchObject({ code, fault, status: null });
});

test('a Boom error is read by its status', () => {
  expect(readFailure(new Boom('No.', { statusCode: 401 }))).toMatchObject({ code: 'HTTP_401', fault: 'auth' });
  expect(readFailure(new Boom('Stream Errored (conflict)', { statusCode: 440 }))).toMatchObject({ code: 'HTTP_440' });
});

describe.each([
  ["Node's fetch", fetch],
  ["undici's fetch", undici.fetch],
])('a response of %s', (_, fetch) => {
  test('is a failure by its status, and its body is left unread', async () => {
    const response = await fetch((await serve(reply(429, { left: 0 }, { 'retry-after': '7' }))).origin);
    expect(outcomeOfValue(response)).toMatchObject({
      ok: false,
      code: 'HTTP_429',
      fault: 'rate-limit',
      retry_after_ms: 7000,
    });
    expect(outcomeOfValue(response, () => ({ ok: true }))).toEqual({ ok: true });
    expect(await response.json()).toEqual({ left: 0 });
  });
});
