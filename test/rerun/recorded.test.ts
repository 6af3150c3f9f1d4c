// A bot is recorded by `blackbox record`, and rerun in a test that has no preload.
import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { ROOT } from '../support/processes.js';
import { makeProject, NODE, RECORD, tool } from '../support/project.js';
import { snapshotPaths } from '../support/recorders.js';

async function recordTurn(context, turn, files, options = {}) {
  const seen = [];
  const server = http.createServer((request, response) => {
    seen.push(request.url);
    if (request.url === '/cut') return request.destroy();
    response.writeHead(200, { 'content-encoding': 'gzip' }).end(gzipSync(`paid ${seen.length}`));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  context.onTestFinished(() => server.close().closeAllConnections());
  const project = makeProject(context, {
    'turn.cjs': `const url = (exports.url = 'http://127.0.0.1:${server.address().port}');
      const early = fetch;
      const text = async (response) => (await response).text();
      exports.turn = async () => { throw new Error(String(${turn})); };`,
    'bot.mjs': `import { openRecorder } from 'black-box-recorder';
      import { turn } from './turn.cjs';
      const recorder = await openRecorder(${JSON.stringify(options)});
      await recorder.run('a', turn, { results: true }).catch(({ message }) => console.log(message));`,
    'again.mjs': `import { turn } from './turn.cjs';
      import { rerun } from 'black-box-recorder/rerun';
      await rerun('incident.jsonl', turn).catch(({ message }) => console.log(message));`,
    ...files,
  });
  const { stdout } = await project.run([...RECORD, NODE, 'bot.mjs']);
  fs.copyFileSync(snapshotPaths(project.dir)[0], join(project.cwd, 'incident.jsonl'));
  return {
    ...project,
    seen,
    stdout,
    offer: async () => JSON.parse((await project.blackbox('report', '--json')).stdout).rerun,
  };
}

const requests = (name) => `[
  await text(${name}(url + '/plain')),
  await text(${name}(url + '/json', { method: 'POST', body: '{"sum":1}' })),
  await text(${name}(url + '/form', { method: 'POST', body: new URLSearchParams({ sum: '1' }) })),
  await text(${name}(new Request(url + '/request', { method: 'PUT', body: 'one' }))),
  await ${name}(url + '/cut').catch((error) => error.message + error.cause.code),
]`;

test.concurrent.for([
  ['the global fetch', 'fetch', {}],
  ['a fetch that the bot took when it was loaded', 'early', {}],
  ['a fetch whose arguments were kept as digests', 'fetch', { redact: { args: 'digest' } }],
])('%s is answered, with and without the preload', async ([, name, options], context) => {
  const { run, stdout, seen, offer } = await recordTurn(context, requests(name), {}, options);
  expect(stdout).toBe('paid 1,paid 2,paid 3,paid 4,fetch failedUND_ERR_SOCKET\n');
  expect(await offer()).toContain('await rerun(');
  for (const before of [[], RECORD])
    expect(await run([...before, NODE, 'again.mjs'])).toMatchObject({ stdout, stderr: '' });
  expect(seen).toHaveLength(5);
});

test.concurrent.for([
  ['node:http', "await new Promise((resolve) => require('http').get(url, (response) => resolve(response.resume())))"],
  ['a child process', "require('child_process').execSync('true')"],
])('the report offers no rerun of a run that used %s', async ([, call], context) => {
  const { run, offer } = await recordTurn(context, `[await text(fetch(url)), ${call}]`);
  expect(await offer()).toBeUndefined();
  expect((await run([NODE, 'again.mjs'])).stdout).toMatch(/^The bot tried to .*allow/);
});

test.concurrent.for([
  [
    'whose call gave a stream',
    "await require('black-box-recorder/register').recorder.call('open', {}, () => new Blob([]).stream())",
  ],
  ['that kept no call', '0'],
])('the report offers no rerun of a run %s', async ([, call], context) => {
  expect(await (await recordTurn(context, call)).offer()).toBeUndefined();
});

const TESTS = `const { turn, url } = require('./turn.cjs');
  const { rerun } = require('black-box-recorder/rerun');
  const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
  let finish;
  const finished = new Promise((resolve) => (finish = resolve));
  const tests = {
    async other() {
      try {
        await sleep(300);
        require('assert').match(await (await fetch(url + '/other')).text(), /paid/);
        require('child_process').execSync('true');
      } finally { finish(); }
    },
    again: () => require('assert').rejects(rerun('incident.jsonl', () => finished.then(turn)), /paid 1/),
  };`;
const CONCURRENT = 'for (const [name, fn] of Object.entries(tests)) test.concurrent(name, fn);';

test.for([
  [
    'node:test',
    [NODE, 'a.test.js'],
    `const { describe, it } = require('node:test');
    describe('both', { concurrency: true }, () => Object.entries(tests).forEach(([name, fn]) => it(name, fn)));`,
  ],
  ['Vitest', [tool('vitest'), 'run', '--globals'], CONCURRENT],
  [
    'Jest',
    [tool('jest')],
    "test('again', async () => { const again = tests.again(); await tests.other(); await again; });",
  ],
])('under %s, a test beside the rerun makes its real calls', async ([, command, declare], context) => {
  const files = {
    'a.test.js': TESTS + declare,
    'jest.config.js': `module.exports = { transform: {}, moduleNameMapper: { 'black-box-recorder/rerun': '${ROOT}dist/rerun.cjs' } };`,
  };
  const { run, seen } = await recordTurn(context, "await text(early(url + '/pay'))", files);
  const { status, stdout, stderr } = await run(command);
  expect(status, stdout + stderr).toBe(0);
  expect(seen).toEqual(['/pay', '/other']);
});
