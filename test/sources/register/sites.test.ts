import { expect, test } from 'vitest';
import { analyze, load } from '../../../src/index.js';
import { LIBRARY } from '../../support/processes.js';
import { runProject } from './bots.js';

const SERVER = `import http from 'node:http'; import { once } from 'node:events';
const server = http.createServer(({ url }, response) => url === '/never' || response.writeHead(503).end());
await once(server.listen(0, '127.0.0.1').unref(), 'listening'); const url = 'http://127.0.0.1:' + server.address().port;`;
const PACKAGE = {
  'lib/node_modules/@kit/jobs/index.mjs': `export function parse(order) { return order.total.amount; }
export function finish(code) { process.exit(code); }`,
};
const IMPORT = 'import { finish, parse } from "./lib/node_modules/@kit/jobs/index.mjs";';

/** The bot's last row is line 6. */
async function reportOn(context, setUp, lastRow) {
  const source = [SERVER, setUp, 'async function work() {', `${lastRow} } await work();`].join('\n');
  const { dir } = await runProject(context, { ...PACKAGE, 'bot.mjs': source });
  return analyze(await load(dir));
}

function expectSite({ root, verdict }) {
  expect(root.site).toMatch(/^\/.*bot\.mjs:6:\d+$/);
  expect(verdict.text).toContain(root.site.split('/').at(-1));
}

const OPEN = `import { openRecorder } from '${LIBRARY}'; const recorder = await openRecorder();`;
test.concurrent.for([
  ['fetch', '', 'await fetch(url);'],
  ['node:http', '', 'await once(http.get(url), "response");'],
  ['axios', 'import axios from "axios";', 'await axios.get(url);'],
  [
    'the OpenAI SDK',
    'import OpenAI from "openai";',
    'await new OpenAI({ baseURL: url, apiKey: "k", maxRetries: 0 }).models.list();',
  ],
  ['execSync', 'import { execSync } from "node:child_process";', 'execSync("exit 3");'],
  ['spawn', 'import { spawn } from "node:child_process";', 'await once(spawn("sh", ["-c", "exit 3"]), "close");'],
  ['wrap', `${OPEN} const move = recorder.wrap('move', () => Promise.reject(new Error('no')));`, 'await move();'],
  ['call', `${OPEN} const no = () => Promise.reject(new Error('no'));`, 'await recorder.call("move", {}, no);'],
  ['record', OPEN, 'recorder.record({ tool: "move", error: "no" });'],
  ['an error in a dependency', IMPORT, 'parse({});'],
  ['process.exit', '', 'process.exit(3);'],
])('the site of a failure in %s is the line of the bot', async ([, setUp, lastRow], context) => {
  const ending = 'process.on("beforeExit", () => (process.exitCode = 1));';
  expectSite(await reportOn(context, `${setUp} ${ending}`, lastRow));
});

test.concurrent('a call that is stuck keeps its site after a kill', async (context) => {
  const setUp = `${OPEN.replace('()', "({ watchdog: { stuckCallMs: 100 }, onSnapshot: () => process.kill(process.pid, 'SIGKILL') })")}`;
  const report = await reportOn(context, setUp, 'await fetch(url + "/never");');
  expectSite(report);
  expect(report.waiting[0]).toMatchObject({ kind: 'call', text: expect.stringMatching(/never.*bot\.mjs:6:/) });
});

test.concurrent('a dependency that calls process.exit is named', async (context) => {
  const report = await reportOn(context, IMPORT, 'finish(2);');
  expectSite(report);
  expect(report.verdict.text).toMatch(/process\.exit in the package @kit\/jobs, at finish .*index\.mjs:2:/);
  expect(report.waiting).toEqual([]);
});

test.concurrent('an exit with 0 while a server listens is a lead', async (context) => {
  const { verdict, leads } = await reportOn(context, `${IMPORT} server.ref();`, 'finish(0);');
  expect(verdict.ok).toBe(true);
  expect(leads[0].text).toMatch(
    /status 0 while its server .* was listening, by a process\.exit in the package @kit\/jobs/,
  );
});
