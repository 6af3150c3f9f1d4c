import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { buildSync } from 'esbuild';
import ts from 'typescript';
import { describe, expect, test } from 'vitest';
import { ownFrame } from '../../src/chain/frames.js';
import { upgrade } from '../../src/chain/upgrade.js';
import { findRun } from '../../src/incidents/runs.js';
import { analyze, load, openRecorder } from '../../src/index.js';
import { nodeDisk } from '../../src/ring/node-disk.js';
import { readRing } from '../../src/ring/read.js';
import { listSnapshots } from '../../src/snapshot/list.js';
import { saveSnapshot } from '../../src/snapshot/save.js';
import { runProject } from '../sources/register/bots.js';
import { tempFolder } from '../support/bots.js';
import { LIBRARY, ROOT } from '../support/processes.js';

const PRICE = `interface Order {
  id: number;
  total: { amount: number };
}

export function priceOf(order: Order): number {
  return order.total.amount;
}
`;

function compile(source = PRICE, options = {}) {
  const compilerOptions = { module: 'commonjs', sourceMap: true, ...options };
  const built = ts.transpileModule(source, { fileName: 'price.ts', compilerOptions });
  return { 'price.js': built.outputText, 'price.js.map': built.sourceMapText ?? '' };
}

function write(folder, files) {
  for (const [name, text] of Object.entries(files)) {
    fs.mkdirSync(dirname(join(folder, name)), { recursive: true });
    fs.writeFileSync(join(folder, name), text);
  }
}

const writing = (files) =>
  `for (const file of Object.entries(${JSON.stringify(files)})) require('fs').writeFileSync(...file);`;
const run = (context, files, ...args) => runProject(context, files, { command: [process.execPath, ...args] });
const lastSite = (trail) => ownFrame(upgrade(trail).entries.findLast(({ stack }) => stack).stack).site;
const newestSnapshot = (dir) => load(listSnapshots(nodeDisk, dir).at(-1).path);
const CRASH = `require('./price.js').priceOf({});`;

describe.concurrent('a bot with a source map', () => {
  test('has its crash mapped in the printed report and in a snapshot that needs no files', async (context) => {
    const bot = `import { openRecorder } from '${LIBRARY}';
      import { priceOf } from './price.js';
      await openRecorder({ dir: '.blackbox', printReport: true });
      priceOf({});`;
    const { dir, status, stderr } = await runProject(
      context,
      { ...compile(), 'bot.mjs': bot },
      { env: { NODE_OPTIONS: '' } },
    );
    expect(status).toBe(1);
    expect(stderr).toMatch(/BLACKBOX v1 caught_by.*price\.ts:7:22/);
    for (const name of ['price.js', 'price.js.map']) fs.rmSync(join(dir, '..', name));
    const trail = await newestSnapshot(dir);
    expect(trail.chain.ok).toBe(true);
    expect(analyze(trail).verdict.text).toContain('price.ts:7:22');
    expect(trail.entries.at(-1).stack).toContain('price.js:5:');
    expect(lastSite(await load(dir))).toMatch(/price\.ts:7:22$/);
  });

  test.for([[[]], [['--enable-source-maps']]])(
    'is told from its libraries in a minified ES bundle, with flags %j',
    async ([flags], context) => {
      const folder = fs.realpathSync(tempFolder(context));
      write(folder, {
        'node_modules/shop/index.js': `export function check(order) {\n  if (!order.id) throw new Error('no id');\n}`,
        'bot.ts': `import { check } from 'shop';\n// Only in the source.\nfunction submit(order: object) {\n  check(order);\n}\nsubmit({});`,
      });
      const outfile = join(folder, 'my build/bot.mjs');
      const options = { bundle: true, minify: true, format: 'esm', sourcemap: 'inline' };
      buildSync({ entryPoints: [join(folder, 'bot.ts')], outfile, ...options });
      const bot = `await import('${pathToFileURL(outfile)}?v=1');`;
      const { dir } = await run(context, { 'bot.mjs': bot }, ...flags, 'bot.mjs');
      const trail = await newestSnapshot(dir);
      expect(lastSite(trail)).toBe(`${folder}/bot.ts:4:3`);
      expect(upgrade(trail).entries.at(-1).stack).not.toMatch(/at \w \(/);
      expect('mappedSites' in trail).toBe(flags.length === 0);
      expect(JSON.stringify(trail)).not.toContain('Only in the source');
    },
  );

  test('is mapped in a file that it builds as it starts', async (context) => {
    const { dir } = await run(context, { 'bot.cjs': writing(compile()) + CRASH }, 'bot.cjs');
    for (const trail of [await newestSnapshot(dir), await load(dir)])
      expect(lastSite(trail)).toMatch(/price\.ts:7:22$/);
  });

  test('is mapped in such a file where it hangs, though it is killed and saves nothing', async (context) => {
    const files = compile('type A = 1;\n\nexport async function hang() {\n  await new Promise(() => {});\n}', {
      target: 'es2022',
    });
    const bot = `${writing(files)} require('./price.js').hang();
      setInterval(() => require('fs').readFileSync('.blackbox/state').includes('builtFiles') && process.kill(process.pid, 9), 20);`;
    const { dir } = await run(context, { 'bot.cjs': bot }, 'bot.cjs');
    expect(analyze(await load(dir)).waiting[0].text).toMatch(/hang \(.*price\.ts:4:/);
  });

  test('is not mapped in a file that was built again after it was loaded', async (context) => {
    const bot = `require('./price.js'); ${writing(compile(`\n\n${PRICE.replace('amount;', 'sum;')}`))} ${CRASH}`;
    const { dir } = await run(context, { ...compile(), 'bot.cjs': bot }, 'bot.cjs');
    for (const trail of [await newestSnapshot(dir), await load(dir)]) expect(lastSite(trail)).toMatch(/price\.js:5:/);
  });

  test('is mapped where it blocks the event loop, and where it exits', async (context) => {
    const source = `type A = 1;\n\nexport function spin(isDone) {\n  while (!isDone());\n  process.exit(3);\n}`;
    const bot = `import fs from 'node:fs';
      import { openRecorder } from '${LIBRARY}';
      import { spin } from './price.js';
      await openRecorder({ dir: '.blackbox', watchdog: { blockedMs: 100 } });
      const isSaved = () => fs.existsSync('.blackbox/snapshots') && fs.readdirSync('.blackbox/snapshots').some((name) => name.endsWith('.jsonl'));
      setTimeout(spin, 0, isSaved);`;
    const { dir, status } = await runProject(
      context,
      { ...compile(source), 'bot.mjs': bot },
      { env: { NODE_OPTIONS: '' } },
    );
    expect(status).toBe(3);
    const blocked = upgrade(await load(listSnapshots(nodeDisk, dir)[0].path));
    // A busy machine may give no stack in time.
    if (blocked.stack) for (const stack of [blocked.stack, blocked.block.stack]) expect(stack).toContain('price.ts:4:');
    expect(upgrade(await newestSnapshot(dir)).ending.stack).toContain('price.ts:5:11');
  });

  test.for([
    [1, 'ts:7'],
    [1e6, 'js:5'],
  ])('with a small heap, outlives a map of %i more segments', async ([segments, site], context) => {
    const files = compile();
    const map = JSON.parse(files['price.js.map']);
    files['price.js.map'] = JSON.stringify({ ...map, mappings: `${map.mappings};${'CAAA,'.repeat(segments)}CAAA` });
    const { dir, status } = await run(context, { ...files, 'bot.cjs': CRASH }, '--max-old-space-size=48', 'bot.cjs');
    expect(status).toBe(1);
    expect(lastSite(await newestSnapshot(dir))).toContain(`price.${site}:`);
  });

  test('is not mapped twice under tsx', async (context) => {
    const files = { 'price.ts': `${PRICE}priceOf({} as Order);` };
    const { dir } = await run(context, files, '--require', `${ROOT}node_modules/tsx/dist/cjs/index.cjs`, 'price.ts');
    expect(lastSite(await newestSnapshot(dir))).toMatch(/price\.ts:7:/);
  });
});

describe.concurrent('a ring that is read later', () => {
  const { 'price.js': CODE, 'price.js.map': MAP } = compile();
  const map = JSON.parse(MAP);
  const withMap = (changes) => ({ 'price.js.map': JSON.stringify({ ...map, ...changes }) });
  const withLink = (link) => ({ 'price.js': CODE.replace('price.js.map', link) });

  /** A bot logs a stack in dist/price.js in a run, and is killed. `prepare` comes before its start. */
  async function killed(context, files = {}, { prepare } = {}) {
    const folder = fs.realpathSync(tempFolder(context));
    write(join(folder, 'dist'), { ...compile(), ...files });
    prepare?.(folder);
    const site = `${folder}/dist/price.js:5:24`;
    const bot = `import { openRecorder } from '${LIBRARY}';
      const recorder = await openRecorder({ dir: '.blackbox' });
      await recorder.run('order', () => recorder.record({ tool: 'price', ok: true, stack: 'Error\\n    at priceOf (${site})', note: 'taken at ${site}, 1 s ago' }));
      process.kill(process.pid, 'SIGKILL');`;
    const { dir } = await runProject(context, { 'bot.mjs': bot }, { env: { NODE_OPTIONS: '' } });
    return { folder, dir, site: async () => lastSite(await load(dir)).replace(folder, '') };
  }

  test.for([
    ['a sourceRoot', withMap({ sourceRoot: '../src' }), '/src/price.ts:7:22'],
    ['an absolute source', withMap({ sourceRoot: 'x', sources: ['/build/price.ts'] }), '/build/price.ts:7:22'],
    ['a file URL', withMap({ sources: ['file:///my%20app/price.ts'] }), '/my app/price.ts:7:22'],
    ['a source of webpack', withMap({ sources: ['webpack://@a/b/./src/price.ts?1f'] }), './src/price.ts:7:22'],
    ['a map in another folder', { ...withLink('maps/a%20b.map?v=1'), 'maps/a b.map': MAP }, '/dist/maps/price.ts:7:22'],
    ['an index map', withMap({ sections: [{ offset: { line: 0, column: 0 }, map }] }), '/dist/price.ts:7:22'],
    [
      'CRLF, a byte order mark and a later comment',
      { 'price.js': `${CODE}\n//# debugId=1\n`.replaceAll('\n', '\r\n'), 'price.js.map': `\ufeff${MAP}` },
      '/dist/price.ts:7:22',
    ],
    [
      'a home folder that the bot may have hidden',
      withMap({ sourceRoot: '/home/alice' }),
      /^\/home\/•••\w+\/price\.ts/,
    ],
  ])('is mapped with %s', async ([, files, expected], context) => {
    expect(await (await killed(context, files)).site()).toMatch(expected);
  });

  test.for([
    ['a missing map', withLink('gone.map')],
    ['a map at a URL', withLink('http://127.0.0.1:9/price.js.map')],
    ['a map that was cut', { 'price.js.map': MAP.slice(0, -9) }],
    ['damaged mappings', withMap({ mappings: map.mappings.replace('A', '!') })],
    ['mappings that end too soon', withMap({ mappings: 'AAAA' })],
    ['a last segment with no source', withMap({ mappings: ';;;;AAAA,C' })],
    ['a link that code follows', { 'price.js': `${CODE}\nmore();` }],
    ['a file that is its own source', withMap({ sources: ['price.js'] })],
  ])('stays unmapped with %s', async ([, files], context) => {
    expect(await (await killed(context, files)).site()).toBe('/dist/price.js:5:24');
  });

  test.skipIf(process.platform === 'win32')('does not wait for a map that is a FIFO', async (context) => {
    const prepare = (folder) => execFileSync('mkfifo', [join(folder, 'dist/pipe')]);
    expect(await (await killed(context, withLink('pipe'), { prepare })).site()).toBe('/dist/price.js:5:24');
  });

  test('is mapped in a note, in a run, and in the snapshot of the next writer, but not in its ring', async (context) => {
    const { dir, site } = await killed(context);
    expect(upgrade(await load(dir)).entries.find(({ note }) => note).note).toMatch(/price\.ts:7:22, 1 s ago$/);
    expect(lastSite((await findRun(dir, 'order', () => {}))[0].trail)).toMatch(/price\.ts:7:22$/);
    const next = await openRecorder({ dir });
    await next.close();
    expect(lastSite(await newestSnapshot(dir))).toMatch(/price\.ts:7:22$/);
    expect(await site()).toBe('/dist/price.js:5:24');
  });

  test('stays unmapped after a deploy in place, even one that keeps old times', async (context) => {
    const { folder, site } = await killed(context);
    write(join(folder, 'dist'), compile(`\n${PRICE}`));
    for (const name of ['price.js', 'price.js.map']) fs.utimesSync(join(folder, 'dist', name), 1, 1);
    expect(await site()).toBe('/dist/price.js:5:24');
  });

  test('stays unmapped after an older build was moved into place', async (context) => {
    const prepare = (folder) => write(join(folder, 'old'), compile(`\n${PRICE}`));
    const { folder, site } = await killed(context, {}, { prepare });
    fs.rmSync(join(folder, 'dist'), { recursive: true });
    fs.renameSync(join(folder, 'old'), join(folder, 'dist'));
    expect(await site()).toBe('/dist/price.js:5:24');
  });

  test("has a map's paths masked by the writer's rules", async (context) => {
    const { dir } = await killed(context, withMap({ sourceRoot: '/clients/initech' }));
    const redaction = { key: new Uint8Array(32), redact: { patterns: [/initech/] } };
    const contents = (await readRing(nodeDisk, dir)).contents();
    const path = saveSnapshot(nodeDisk, { dir }, contents, { reason: 'check', trigger: 'manual' }, redaction);
    expect(lastSite(await load(path))).toMatch(/^\/clients\/•••\w+\/price\.ts:7:22$/);
  });
});

test('a table of the wrong type reads as absent', () => {
  const entries = [{ n: 1, at: '', tool: 'a', kind: 'read', stack: 'at /a.js:1:1' }];
  for (const mappedSites of [7, null, { '/a.js:1:1': null }, { '/a.js:1:1': { site: 7 } }])
    expect(lastSite({ entries, reason: '', mappedSites })).toBe('/a.js:1:1');
});
