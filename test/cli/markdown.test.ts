import { describe, expect, test } from 'vitest';
import { makeProject, NODE } from '../support/project.js';

const secret = ['sword', 'fish', 42].join('');
const bot = (job, after = '') => `import { openRecorder } from 'black-box-recorder';
const recorder = await openRecorder({ capacity: 10, redact: { secrets: ['${secret}'] } });
async function job() {
  for (let page = 0; page < 20; page++) await recorder.call('load', { page }, () => page);
  ${job}
}
const input = { order: 7, note: '${secret}', text: 'word '.repeat(5000), list: Array(5000).fill(1) };
await recorder.run('job-1', job, { input, results: true }).catch(() => {});
${after}`;

async function markdownOf(context, code, ...flags) {
  const { run, blackbox } = makeProject(context, { 'bot.mjs': code });
  await run([NODE, 'bot.mjs']);
  return blackbox('report', '--markdown', ...flags);
}

describe.concurrent('the Markdown', () => {
  test('has the source of a bot that was saved just before its start, on a machine that stalls', async (context) => {
    const { run, blackbox } = makeProject(context, {
      'stall.cjs': `const { now } = Date;
        Date.now = () => {
          const read = now();
          Date.now = now;
          Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1000);
          return read;
        };`,
      'bot.mjs': bot('null.total;'),
    });
    await run([NODE, '--require', './stall.cjs', 'bot.mjs']);
    expect((await blackbox('report', '--markdown')).stdout).toMatch(/\n> 5 \| .*null\.total/);
  });

  test.for([
    ['a failed run', bot('null.total;'), []],
    ['the ring beside it', bot('null.total;', 'await recorder.close();'), ['--ring']],
    ['a crash inside a run', bot('await new Promise(() => setTimeout(() => null.total));'), []],
  ])('of %s has its source, stack, input, calls and versions', async ([, code, flags], context) => {
    const { stdout, stderr } = await markdownOf(context, code, ...flags);
    expect(stdout).toMatch(
      /^\*\*Verdict[^]*\n> 5 \| .*null\.total[^]*\nBLACKBOX v1 caught_by[^]*\nTypeError: .*\nat .*bot\.mjs:5:[^]*\{ order: 7, note: '•••[^]*page=0[^]*page=19[^]*\*\*Versions/,
    );
    expect(stdout).toContain(`\`node ${process.versions.node}\``);
    expect(stdout).not.toMatch(new RegExp(`${secret}|alike`));
    expect(stdout.length).toBeLessThan(6000);
    expect(stderr).toContain('Read this before you paste it');
  });

  test("of a run that the ring alone holds has that run's source and versions", async (context) => {
    const code = bot("await recorder.call('pay', {}, () => null.total).catch(() => {});", 'await recorder.close();');
    expect((await markdownOf(context, code, '--run', 'job-1')).stdout).toMatch(/calls of the run[^]*\*\*Versions/);
  });
});
