// A bot's own tests under Jest, with fake timers on before the recorder is loaded.
/* global jest, test, expect */
jest.useFakeTimers();
const { analyze, openRecorder } = require('../../../dist/index.cjs');

test.each(['disk', 'background', 'memory'])('wrapped and called tools run, with durability %s', async (durability) => {
  const recorder = await openRecorder({ slots: true, durability, watchdog: true });
  const wait = (ms) => new Promise((resolve) => setTimeout(resolve, ms, ms));
  const waited = recorder.wrap('wait', wait, { stuckCallMs: 60_000 })(1000);
  expect(jest.getTimerCount()).toBe(1);
  await jest.runAllTimersAsync();
  expect(await waited).toBe(1000);
  expect(await recorder.call('add', {}, () => 2)).toBe(2);
  expect(jest.getTimerCount()).toBe(0);
  expect(
    recorder
      .trail()
      .entries.slice(-4)
      .map(({ tool }) => tool),
  ).toEqual(['wait', 'wait', 'add', 'add']);
  await recorder.close();
});

test('a second recorder waits for the first', async () => {
  const first = await openRecorder({ dir: 'waited' });
  await expect(openRecorder({ dir: 'waited', waitMs: 30 })).rejects.toMatchObject({ code: 'BLACKBOX_LOCKED' });
  await first.close();
});

test("an analysis is made of the test's own objects", async () => {
  const recorder = await openRecorder({ durability: 'memory' });
  expect(analyze(recorder.trail()).evidence).toStrictEqual({ root: [], then: [], caughtBy: [], fix: [] });
  await recorder.close();
});
