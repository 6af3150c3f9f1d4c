// Runs random work on a simulated disk, crashes it at any operation, and checks every promise made so far.
import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { openRecorderOn } from '../../src/recorder/open.js';
import { hasRing } from '../../src/ring/folder.js';
import { listSnapshots } from '../../src/snapshot/list.js';
import { loadFrom } from '../../src/snapshot/load.js';
import { createRandom } from '../support/random.js';
import { SimulatedMachine } from './simulated-disk.js';

const DIR = '/home/bot/.blackbox';
const RUNS_PER_SEED = 6;
const CAPACITIES = [2, 4, 6, 10];

/** Each line carries its place in the order of writing: a result in its note, a start in its arguments. The recorder's own have none. */
const orderOf = (entry) => Number(entry.code ? NaN : (entry.note ?? entry.args.order));

class Scenario {
  order = 0;
  promised = [];
  /** The promises of a 'background' writer whose lines may still be unsynced. */
  atRisk = [];
  snapshots = new Set();
  leastCapacity = Infinity;
  /** A run without syncs has written since the last durable open. */
  hasUnsyncedRun = false;
  crashes = 0;

  constructor(seed) {
    this.random = createRandom(seed);
    this.machine = new SimulatedMachine(this.random);
    this.machine.startProcess().disk.makeFolder('/home/bot');
    this.machine.root.sync();
    this.machine.find('/home').sync();
    this.observer = this.machine.startProcess().disk;
    this.capacity = this.random.pick(CAPACITIES);
  }

  async open(process, durability) {
    if (this.random.chance(0.1)) this.capacity = this.random.pick(CAPACITIES);
    this.leastCapacity = Math.min(this.leastCapacity, this.capacity);
    const onSnapshot = ({ path }) => this.snapshots.add(path);
    const options = { dir: DIR, capacity: this.capacity, durability, strict: true, onError() {}, onSnapshot };
    return openRecorderOn(process.disk, options);
  }

  /** Under `strict`, whatever does not throw is promised. */
  async work(recorder, process) {
    const { random } = this;
    const args = () => ({ order: ++this.order, pad: 'ab '.repeat(random.pick([0, 0, 0, 30, 200, 1200])) });
    const calls = [];
    const call = (given) => {
      const act = async () => {
        this.promised.push(given.order);
        for (let turns = random.below(3); turns > 0; turns--) await new Promise(setImmediate);
        // The result line of a value that can emit events is written beside a sync that is under way.
        return random.chance(0.2) ? new EventTarget() : undefined;
      };
      calls.push(
        recorder.call('call', given, act, { classify: () => ({ note: String(++this.order) }) }).catch(() => {}),
      );
    };
    for (let steps = random.below(25); steps > 0 && !process.isDead; steps--) {
      const action = random.pick(['record', 'record', 'record', 'calls', 'calls', 'turn', 'turn', 'snapshot']);
      if (action === 'calls') for (let count = 1 + random.below(4); count > 0; count--) call(args());
      if (action === 'turn') await new Promise(setImmediate);
      // Long enough for a background sync to begin.
      if (action === 'turn' && random.chance(0.002)) await sleep(21);
      if (action === 'snapshot' && random.chance(0.3)) recorder.snapshot('asked');
      if (action === 'record') {
        const event = { tool: 'record', args: args(), ok: true };
        if (succeeds(() => recorder.record(event))) this.promised.push(event.args.order);
      }
    }
    // A call with no sync to wait for goes on in a later microtask.
    await undefined;
    if (random.chance(0.5)) await Promise.all(calls);
  }

  /** One life of a writer. Returns false once nothing but a reopening is promised. */
  async run() {
    const { random, machine } = this;
    const durability = random.chance(0.15) ? 'process' : random.chance(0.3) ? 'background' : 'disk';
    const lifespan = 1 + random.below(random.pick([15, 40, 120]));
    const process = machine.startProcess({ lifespan, syncFailureChance: random.chance(0.15) ? 0.1 : 0 });
    if (durability === 'process') this.hasUnsyncedRun = true;

    const recorder = await this.open(process, durability).catch((error) => {
      if (!process.isDead && process.failedSyncs === 0) throw error;
    });
    let isClosed = false;
    if (recorder) {
      if (durability !== 'process') [this.hasUnsyncedRun, this.atRisk] = [false, []];
      this.checkOpened(recorder, durability);
      const promisedBefore = this.promised.length;
      await this.work(recorder, process);
      // A switch of files syncs every line, so one file's lines at most are unsynced.
      if (durability === 'background')
        this.atRisk = this.promised
          .slice(promisedBefore)
          .toSorted((a, b) => a - b)
          .slice(-this.capacity / 2);
      if (random.chance(0.3)) {
        await recorder.close();
        isClosed = !process.isDead && process.failedSyncs === 0;
      }
    }
    process.isDead = true;
    await recorder?.close();

    // What a failed sync dropped stays in the cache, where only the process that saw the failure knows better.
    const cutsPower = process.failedSyncs > 0 || random.chance(0.6);
    if (cutsPower) machine.cutPower();
    if (cutsPower && !isClosed) this.promised = this.promised.filter((order) => !this.atRisk.includes(order));
    if (cutsPower || !isClosed) this.crashes++;
    if (cutsPower && this.hasUnsyncedRun) return false;
    await this.checkFolder(isClosed);
    return true;
  }

  checkOpened(recorder, durability) {
    const { chain, entries } = recorder.trail();
    assert.deepEqual(chain.breaks, [], 'the ring is broken after recovery');
    this.checkPromised(entries);
    const { found } = this;
    if (found?.writer === 'dead' && found.entries.length > 0) {
      const isSaved = ({ header }) => header?.head === found.head && ['crash', 'stopped'].includes(header.reason);
      assert.ok(listSnapshots(this.observer, DIR).some(isSaved), "the dead writer's ring was not saved");
    }
    const key = this.observer.read(`${DIR}/digest.key`);
    assert.ok(this.key?.equals(key) ?? true, 'the key of the masks changed');
    if (durability !== 'process') this.key = key;
  }

  checkPromised(entries) {
    const held = new Set(entries.map(orderOf));
    const oldest = entries.map(orderOf).find(Number.isFinite) ?? (entries.length > 0 ? Infinity : 0);
    const lost = this.promised.filter((order) => order >= oldest && !held.has(order));
    assert.deepEqual(lost, [], 'promised lines are lost');
    assert.ok(
      entries.length >= Math.min(this.leastCapacity / 2, this.promised.length),
      'fewer than N/2 lines are held',
    );
  }

  async checkFolder(isClosed) {
    const { observer } = this;
    const canLoad = hasRing(observer, DIR);
    const found = (this.found = canLoad ? await loadFrom(observer, DIR) : undefined);
    const breaks = found?.chain.breaks ?? [];
    assert.deepEqual(
      breaks.filter(({ cause }) => cause !== 'torn'),
      [],
      'a crash reads as tampering',
    );
    this.checkPromised(found?.entries.filter(({ n }) => n < (breaks[0]?.n ?? Infinity)) ?? []);
    if (isClosed) assert.equal(found.writer, 'closed', 'a clean end reads as a death');

    const listed = listSnapshots(observer, DIR).map(({ path }) => path);
    for (const path of this.snapshots) assert.ok(listed.includes(path), 'a returned snapshot is gone');
    for (const path of listed) {
      const { chain } = await loadFrom(observer, path).catch(({ message }) => assert.fail(message));
      assert.ok(
        chain.breaks.every(({ cause }) => cause === 'torn'),
        'a snapshot is not whole',
      );
    }
  }

  async checkAppends() {
    const recorder = await this.open(this.machine.startProcess(), 'disk');
    const { n } = recorder.record({ tool: 'last', ok: true });
    await recorder.close();
    const { entries } = await loadFrom(this.observer, DIR);
    assert.equal(entries.find((entry) => entry.n === n)?.tool, 'last', 'the next open cannot append');
  }
}

function succeeds(action) {
  try {
    action();
    return true;
  } catch (error) {
    assert.equal(error.code, 'BLACKBOX_DISK');
    return false;
  }
}

/** Runs seeds from `firstSeed` on until there have been `crashes`. Throws at the first broken promise. */
export async function runCrashes(crashes, firstSeed = 1) {
  let [done, seed] = [0, firstSeed];
  for (; done < crashes; seed++) {
    const scenario = new Scenario(seed);
    try {
      for (let runs = 0; runs < RUNS_PER_SEED && (await scenario.run()); runs++);
      await scenario.checkAppends();
    } catch (cause) {
      throw new Error(`seed ${seed}: ${cause.message}`, { cause });
    }
    done += scenario.crashes;
  }
  return { crashes: done, seeds: seed - firstSeed };
}
