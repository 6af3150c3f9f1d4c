import assert from 'node:assert';
import fs from 'node:fs';
import http from 'node:http';
import { once } from 'node:events';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { load } from '../../src/index.js';
import { BIN, eventually, ROOT, runScript } from '../support/processes.js';
import { makeProject, NODE } from '../support/project.js';
import { newDir, openFresh, recordSteps, snapshotPaths } from '../support/recorders.js';
import { ageTellings, SHIP_TO_FILE, shippedIn } from '../support/told.js';

async function openShipping(options = {}) {
  const shipped = [];
  const opened = await openFresh({ durability: 'process', ship: (each) => shipped.push(each), ...options });
  async function verdicts() {
    await eventually(() => shipped.length === snapshotPaths(opened.dir).length);
    return shipped.map(({ verdict }) => verdict).filter(Boolean);
  }
  return { ...opened, shipped, verdicts };
}

const failRun = (recorder, id, fn) => recorder.run(id, fn).catch(() => {});
const refuse = (recorder, tool) =>
  recorder.call(tool, {}, () => Promise.reject(Object.assign(new Error('bad key'), { status: 401 })));

test('every failed run of an outage is shipped, and only the first has a verdict', async () => {
  const { recorder, shipped, verdicts } = await openShipping();
  for (let job = 0; job < 8; job++)
    await failRun(recorder, `job-${job}`, () => refuse(recorder, `GET api.test/${job}x`));
  expect(await verdicts()).toEqual([expect.stringMatching(/job-0.*bad key/)]);
  expect(shipped).toHaveLength(8);
});

test('another service, another place and a freeze are each news', async () => {
  const { recorder, verdicts } = await openShipping();
  await failRun(recorder, 'a', () => refuse(recorder, 'GET one.test/x'));
  await failRun(recorder, 'b', () => refuse(recorder, 'GET two.test/x'));
  await failRun(recorder, 'c', (order) => order.id);
  await failRun(recorder, 'd', (user) => user.id);
  for (let call = 0; call < 3; call++) await refuse(recorder, 'GET two.test/x').catch(() => {});
  recorder.guard('pacing', 'RED');
  const expected = [/one\.test/, /two\.test/, /Run c/, /Run d/, /pacing/];
  expect(await verdicts()).toEqual(expected.map((text) => expect.stringMatching(text)));
});

test('one helper that throws different errors tells each, and one error that names its customer is told once', async () => {
  const { recorder, verdicts } = await openShipping();
  const messages = [
    'cart is empty',
    'no plan for customer Ada',
    'could not start the job: the disk is full',
    'could not start the job: the user is banned',
    'no plan for customer Bo Li',
  ];
  for (const [job, message] of messages.entries()) await failRun(recorder, `job-${job}`, () => assert.fail(message));
  for (const tool of ['send email', 'send sms']) await failRun(recorder, tool, () => refuse(recorder, tool));
  const expected = [...messages.slice(0, 4), 'send email', 'send sms'];
  expect(await verdicts()).toEqual(expected.map((text) => expect.stringContaining(text)));
});

test('three different crashes at one place are no loop, and each is told', async (context) => {
  const project = makeProject(context, { 'bot.js': 'throw new Error(process.argv[2]);' });
  const messages = ['no config', 'port taken', 'schema too new'];
  for (const message of messages)
    await project.run([NODE, BIN, 'record', '--ship', SHIP_TO_FILE, '--', NODE, 'bot.js', message]);
  expect(shippedIn(project.cwd)).toEqual(messages.map((text) => expect.stringContaining(text)));
  expect(shippedIn(project.cwd).join()).not.toContain('loop');
});

test('it is told again after an hour with its count, and not sooner after a restart', async () => {
  const dir = newDir();
  const fail = async ({ recorder }, id) => failRun(recorder, id, () => refuse(recorder, 'pay'));
  const first = await openShipping({ dir });
  await fail(first, 'job-1');
  expect(await first.verdicts()).toHaveLength(1);
  await first.recorder.close();

  const second = await openShipping({ dir });
  await fail(second, 'job-2');
  await eventually(() => second.shipped.length === 1);
  ageTellings(dir);
  await fail(second, 'job-3');
  await eventually(() => second.shipped.length === 2);
  expect(second.shipped.map(({ verdict }) => verdict)).toEqual(['', expect.stringContaining('twice')]);
});

test('a ship that failed gets the same verdict again, and a snapshot by hand always has one', async () => {
  const tries = [];
  const ship = ({ verdict }) => {
    if (tries.push(verdict) === 1) throw new Error('the chat is down');
  };
  const { recorder } = await openFresh({ ship });
  await failRun(recorder, 'job', () => refuse(recorder, 'pay'));
  await eventually(() => tries.length === 2);
  recorder.snapshot();
  await eventually(() => tries.length === 3);
  expect(tries).toEqual(Array(3).fill(expect.stringContaining('bad key')));
});

test.for(['', '{', '{}', '[null, 3, {"key": 1}]'])(
  'a damaged list of what was told is an empty one: %j',
  async (text) => {
    const { recorder, dir, verdicts } = await openShipping();
    fs.writeFileSync(join(dir, 'told'), text);
    for (const id of ['a', 'b']) await failRun(recorder, id, () => refuse(recorder, 'pay'));
    expect(await verdicts()).toHaveLength(1);
  },
);

test('the verdict of a long ring keeps the count of failures that came before its last megabyte', async () => {
  const { recorder, shipped, verdicts } = await openShipping({ capacity: 20_000 });
  for (let call = 0; call < 5; call++) await refuse(recorder, 'pay').catch(() => {});
  recordSteps(recorder, 6000);
  recorder.snapshot();
  expect(await verdicts()).toEqual([expect.stringContaining('pay failed 5 times')]);
  expect((await load(shipped[0].path)).entries).toHaveLength(6010);
});

test('printReport prints an outage once', () => {
  const { stderr } = runScript(`
    const recorder = await openRecorder({ dir: ${JSON.stringify(newDir())}, printReport: true });
    for (let job = 0; job < 5; job++) await recorder.run('job-' + job, (job) => job.id).catch(() => {});`);
  expect(stderr.match(/BLACKBOX v1 root/g)).toHaveLength(1);
});

test('a crash loop is told once, then hourly with its count, and summary calls it one', async (context) => {
  const project = makeProject(context, { 'bot.js': 'function start(config) {\n  return config.port;\n}\nstart();' });
  const crash = () => project.run([NODE, BIN, 'record', '--ship', SHIP_TO_FILE, '--', NODE, 'bot.js']);
  const ends = [await crash(), await crash(), await crash(), await crash()];
  expect(ends.map(({ status }) => status)).toEqual([1, 1, 1, 1]);
  expect(ends.map(({ stderr }) => stderr.includes('BLACKBOX v1'))).toEqual([true, true, false, false]);
  expect(ends[3].stderr).toContain('crash loop: 4 crashes since');
  expect(shippedIn(project.cwd)).toEqual([expect.stringContaining("reading 'port'"), '']);

  ageTellings(project.dir);
  expect((await crash()).stderr).toContain('BLACKBOX v1');
  expect(shippedIn(project.cwd).slice(2)).toEqual([expect.stringMatching(/reading 'port'.*crash loop: 5 crashes/)]);

  const [first, ...later] = snapshotPaths(project.dir);
  expect(later).toHaveLength(4);
  for (const path of later.slice(0, -1)) fs.rmSync(path);
  const { groups, skipped } = JSON.parse((await project.blackbox('summary', project.dir, '--json')).stdout);
  expect(skipped).toBe(0);
  expect(groups).toMatchObject([{ count: 2, crashLoop: { count: 5, first } }]);
  expect((await project.blackbox('summary', project.dir)).stdout).toMatch(/Crash loop: 5 crashes .*bot\.js:2.*first/);
});

test('the recipe posts a verdict to the webhook as text, and posts nothing for a repeat', async (context) => {
  const posts = [];
  const chat = http.createServer(async (request, response) => {
    posts.push(JSON.parse(Buffer.concat(await request.toArray()).toString()));
    response.writeHead(posts.length === 1 ? 500 : 200).end();
  });
  await once(chat.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void chat.close());
  const page = fs.readFileSync(`${ROOT}docs/production.md`, 'utf8');
  const [, recipe, ship] = /### A chat webhook[^]*?```js\n([^]*?)```[^]*?--ship '(.*?)'/.exec(page);
  const message = '<!channel> & <http://a.test|b> $(touch ran) `touch ran` *bold*';
  const files = { 'tell-slack.mjs': recipe, 'bot.js': `throw new Error(${JSON.stringify(message)});` };
  const project = makeProject(context, files);
  const env = { SLACK_WEBHOOK_URL: `http://127.0.0.1:${chat.address().port}/hook` };
  for (let run = 0; run < 2; run++) await project.run([NODE, BIN, 'record', '--ship', ship, '--', NODE, 'bot.js'], env);
  expect(posts).toEqual([posts[0], posts[0]]);
  expect(posts[0]).toMatchObject({ mrkdwn: false, unfurl_links: false });
  expect(posts[0].text).toContain('&lt;!channel&gt; &amp; &lt;http://a.test|b&gt; $(touch ran) `touch ran` *bold*');
  expect(fs.existsSync(join(project.cwd, 'ran'))).toBe(false);
});
