import { lintSource } from '@secretlint/core';
import { secretLintProfiler } from '@secretlint/profiler';
import { creator as recommended } from '@secretlint/secretlint-rule-preset-recommend';
import pino from 'pino';
import { createRedactor } from '../../src/fields/redactor.js';

const NAMES = [
  'key',
  'token',
  'password',
  'secret',
  'apiKey',
  'api_key',
  'access_token',
  'authorization',
  'Authorization',
  'cookie',
];
const SECRETLINT = { rules: [{ id: '@secretlint/secretlint-rule-preset-recommend', rule: recommended }] };

// Its profiler keeps a mark for every rule it runs, which slows it and holds the process for minutes at the end.
secretLintProfiler.mark = () => {};

export const freshRedactor = () => createRedactor({ key: new Uint8Array(32), env: {}, argv: [] });
export const redactor = freshRedactor();

let logged = '';
const paths = NAMES.flatMap((name) => [`args.${name}`, `args.*.${name}`, `args.*.*.${name}`]);
const logger = pino({ base: null, timestamp: false, redact: paths }, { write: (line) => (logged = line) });

/** secretlint reports ranges of a text, so it gets each key and string by itself, unescaped. */
async function lint(value) {
  if (typeof value === 'string') {
    const source = { content: value, filePath: 'args.txt', contentType: 'text' };
    const { messages } = await lintSource({ source, options: { config: SECRETLINT, noPhysicFilePath: true } });
    return messages.reduce(
      (text, { range: [start, end] }) => text.slice(0, start) + '*'.repeat(end - start) + text.slice(end),
      value,
    );
  }
  if (typeof value !== 'object' || value === null) return value;
  const entries = [];
  for (const [key, item] of Object.entries(value)) entries.push([await lint(key), await lint(item)]);
  return Array.isArray(value) ? entries.map(([, item]) => item) : Object.fromEntries(entries);
}

/** Each takes a call's arguments to the text that would reach the disk. */
export const WRITERS = {
  'black-box-recorder': (args) => redactor.event({ tool: 'call', args }).args,
  pino: (args) => (logger.info({ args }), logged),
  secretlint: async (args) => JSON.stringify(await lint(args)),
};
