import fs from 'node:fs';
import { join } from 'node:path';
import { analyze, formatReport, load, openRecorder } from '../../dist/index.js';
import { eachEvent, interleave, median, printTable, timeRatio } from './rounds.js';

const CAPACITIES = [500, 50_000];
const ms = (value) => `${value.toFixed(value < 10 ? 2 : 0)} ms`;

/** The cost of a line, and of the line that switches files, in a small ring and a large one. */
export async function benchCapacity(folder, events) {
  const rows = [];
  for (const [durability, rounds] of [
    ['disk', 4],
    ['process', 12],
  ]) {
    const lines = 25_000;
    const recorders = await Promise.all(
      CAPACITIES.map((capacity) =>
        openRecorder({ dir: join(folder, `${durability}-${capacity}`), capacity, durability }),
      ),
    );
    const results = Object.values(
      await interleave({ ...recorders.map(({ record }) => eachEvent(events, lines, record)) }, rounds),
    );
    const perLine = results.map(({ roundMs }) => `${((1000 * median(roundMs)) / lines).toFixed(1)} µs`);
    const pauses = results.map(({ operationMs }, index) =>
      ms(median(operationMs.filter((_, line) => line % (CAPACITIES[index] / 2) === 0))),
    );
    rows.push(
      [`a line, '${durability}'`, ...perLine, `${timeRatio(results[1], results[0]).toFixed(2)}×`],
      [`the pause at a switch, '${durability}'`, ...pauses, ''],
    );
  }
  printTable(['Capacity', ...CAPACITIES, 'Ratio'], rows);
}

/** How long the event loop is kept from other work, for a line written by `record` and by `call`. */
export async function benchEventLoop(folder, events) {
  const recorder = await openRecorder({ dir: join(folder, 'loop') });
  const { fdatasyncSync } = fs;
  let syncsOnLoop;
  fs.fdatasyncSync = (fd) => (syncsOnLoop++, fdatasyncSync(fd));
  const writers = {
    record: async (event) => [recorder.record(event), recorder.record(event)],
    call: ({ tool, args }) => recorder.call(tool, args, () => {}),
  };
  const rows = [];
  for (const [name, write] of Object.entries(writers)) {
    await new Promise(setImmediate);
    syncsOnLoop = 0;
    const before = performance.eventLoopUtilization();
    for (let index = 0; index < 5000; index++) await write(events[index % events.length]);
    rows.push([name, syncsOnLoop, `${(performance.eventLoopUtilization(before).active / 10).toFixed(0)} µs`]);
  }
  fs.fdatasyncSync = fdatasyncSync;
  printTable(['10,000 lines by', 'Syncs on the event loop', 'Loop busy, a line'], rows);
}

export async function benchGrowth(folder, events) {
  const sizes = [10_000, 100_000];
  const rings = [];
  for (const capacity of sizes) {
    const dir = join(folder, `full-${capacity}`);
    const recorder = await openRecorder({ dir, capacity, durability: 'process' });
    for (let index = 0; index < capacity; index++) recorder.record(events[index % events.length]);
    const { path } = recorder.snapshot('full');
    await recorder.close();
    rings.push({ dir, path });
  }
  const jobs = {
    'open and close': async ({ dir }) => (await openRecorder({ dir })).close(),
    'verify a ring': ({ dir }) => load(dir),
    'verify a snapshot': ({ path }) => load(path),
    report: async ({ path }) => formatReport(analyze(await load(path))),
    snapshot: async (ring) =>
      fs.rmSync((ring.recorder ??= await openRecorder({ dir: ring.dir })).snapshot('again').path),
  };
  const rows = [];
  for (const [name, job] of Object.entries(jobs)) {
    const [small, large] = Object.values(await interleave({ ...rings.map((ring) => () => job(ring)) }, 5));
    rows.push([name, ms(median(small.roundMs)), ms(median(large.roundMs)), `${timeRatio(large, small).toFixed(1)}×`]);
  }
  printTable(['Lines', ...sizes, 'Ratio'], rows);
}

export async function benchEndurance(folder, events) {
  const recorder = await openRecorder({ dir: join(folder, 'endurance'), durability: 'process', strict: true });
  const megabytes = (bytes) => `${(bytes / 2 ** 20).toFixed(1)} MB`;
  const rows = [];
  let lines = 0;
  for (const upTo of [100_000, 1_000_000, 10_000_000]) {
    for (; lines < upTo; lines += 4) {
      const event = events[(lines / 4) % events.length];
      recorder.record({ tool: event.tool, args: event.args });
      recorder.record(event);
      await recorder.call(event.tool, event.args, () => {});
    }
    globalThis.gc();
    const { heapUsed, rss } = process.memoryUsage();
    rows.push([lines, megabytes(heapUsed), megabytes(rss), fs.readdirSync('/dev/fd').length]);
  }
  printTable(['After lines', 'Heap', 'Resident', 'Descriptors'], rows);
}
