// Keeps several runs going on a simulated disk, crashes it at any operation, and looks for each line of each open run.
import assert from 'node:assert/strict';
import { openRecorderOn } from '../../src/recorder/open.js';
import { hasRing } from '../../src/ring/folder.js';
import { listSnapshots } from '../../src/snapshot/list.js';
import { loadFrom } from '../../src/snapshot/load.js';
import { openRunTrails } from '../../src/snapshot/runs.js';
import { createRandom } from '../support/random.js';
import { SimulatedMachine } from './simulated-disk.js';

const DIR = '/box';
const LIVES_PER_SEED = 3;

const turn = () => new Promise(setImmediate);
const ordersOf = (trail) => new Set(trail?.entries.map(({ args }) => args.order));

class Scenario {
  order = 0;
  crashes = 0;
  linesOutsideRing = 0;
  /** The runs that a reader has found open, which the next writer must save. */
  owed = [];

  constructor(seed) {
    this.random = createRandom(seed);
    this.machine = new SimulatedMachine(this.random);
    this.observer = this.machine.startProcess().disk;
    this.capacity = this.random.pick([2, 4, 10]);
  }

  /** Now and then runs.jsonl says that it was replaced, so that it is also written anew. */
  open({ disk }, durability) {
    const unsteady = (open) => (path) => {
      const file = open(path);
      return path.endsWith('runs.jsonl') ? { ...file, isInPlace: () => this.random.chance(0.8) } : file;
    };
    const options = { dir: DIR, capacity: this.capacity, durability, strict: true, onError() {} };
    return openRecorderOn({ ...disk, open: unsteady(disk.open), create: unsteady(disk.create) }, options);
  }

  /** A line is promised to each run that it was written in. */
  async work(recorder, process, outer) {
    const { random } = this;
    const run = { id: `run-${++this.order}`, promised: [], isOpen: true };
    const runs = [...outer, run];
    const promise = ({ order }) => runs.forEach(({ promised }) => promised.push(order));
    const steps = async () => {
      for (let left = random.below(10); left > 0 && !process.isDead; left--) {
        const args = { order: ++this.order, pad: 'ab '.repeat(random.pick([0, 0, 200])) };
        const action = random.pick(['record', 'record', 'call', 'call', 'turn', 'inner']);
        if (action === 'record' && recorder.record({ tool: 'record', args, ok: true }).n) promise(args);
        if (action === 'call') await recorder.call('call', args, () => (process.isDead || promise(args), turn()));
        if (action === 'turn') await turn();
        if (action === 'inner' && outer.length === 0) await this.work(recorder, process, runs);
      }
      if (random.chance(0.2)) await new Promise(() => {});
    };
    this.runs.push(run);
    await recorder.run(run.id, steps, { results: random.chance(0.3) }).catch(() => {});
    // If the process died as the run ended, either answer is right.
    run.isOpen = process.isDead && undefined;
  }

  async life() {
    const { random, machine } = this;
    const durability = random.pick(['disk', 'disk', 'background', 'process']);
    const syncFailureChance = random.chance(0.1) ? 0.05 : 0;
    const process = machine.startProcess({ lifespan: 1 + random.below(random.pick([60, 300])), syncFailureChance });
    this.runs = [];
    const recorder = await this.open(process, durability).catch((error) => {
      if (!process.isDead && process.failedSyncs === 0) throw error;
    });
    for (let turns = recorder ? random.below(40) : 0; turns > 0 && !process.isDead; turns--) {
      if (random.chance(0.3)) void this.work(recorder, process, []);
      await turn();
    }
    process.isDead = true;
    const openRuns = this.runs.filter(({ isOpen }) => isOpen !== false);
    const endedIds = this.runs.filter(({ isOpen }) => isOpen === false).map(({ id }) => id);
    await recorder?.close();

    const cutsPower = process.failedSyncs > 0 || random.chance(0.6);
    if (cutsPower) machine.cutPower();
    this.crashes++;
    this.hasUnsyncedLife = durability === 'process' || (this.hasUnsyncedLife && !recorder);
    if (cutsPower && this.hasUnsyncedLife) return false;
    const lastOrders = this.runs.flatMap(({ promised }) => promised).toSorted((a, b) => a - b);
    const atRisk = durability === 'background' && cutsPower ? [...new Set(lastOrders)].slice(-this.capacity / 2) : [];
    if (recorder) await this.check(openRuns, endedIds, { cutsPower, atRisk, hadFailure: process.failedSyncs > 0 });
    return durability !== 'background' || cutsPower;
  }

  async check(openRuns, endedIds, { cutsPower, atRisk, hadFailure }) {
    if (!hasRing(this.observer, DIR)) return;
    const ring = await loadFrom(this.observer, DIR);
    const trails = await openRunTrails(this.observer, DIR);
    const inRing = ordersOf(ring);
    if (!cutsPower) assert.ok(!trails.some(({ run }) => endedIds.includes(run)), 'a run that had ended reads as open');
    for (const { id, promised, isOpen } of openRuns) {
      const trail = trails.find(({ run }) => run === id);
      if (hadFailure && (!trail || trail.runFacts.incomplete)) continue;
      if (!trail && isOpen === undefined) continue;
      assert.ok(!trail?.runFacts.incomplete && (trail?.chain.ok ?? true), 'a crash reads as damage to a run');
      // A power cut can take the mark of a run whose lines are all still in the ring.
      const found = trail || !cutsPower ? ordersOf(trail) : inRing;
      const lost = promised.filter((order) => !found.has(order) && !atRisk.includes(order));
      assert.deepEqual(lost, [], 'promised lines of an open run are lost');
      this.linesOutsideRing += promised.filter((order) => !inRing.has(order)).length;
      // What only the page cache has may yet go in the next power cut.
      if (trail && cutsPower) this.owed.push(trail);
    }
  }

  async checkSaved() {
    const recorder = await this.open(this.machine.startProcess(), 'disk');
    await recorder.close();
    const listed = listSnapshots(this.observer, DIR);
    for (const { run, head } of this.owed) {
      const saved = listed.find(({ header }) => header.run === run && header.head === head);
      assert.ok(saved && (await loadFrom(this.observer, saved.path)).chain.ok, 'an open run was not saved');
    }
    assert.ok(!this.observer.list(DIR).includes('runs.jsonl'), 'the runs were left behind');
  }
}

/** Runs seeds from `firstSeed` on until there have been `crashes`. Throws at the first broken promise. */
export async function crashRuns(crashes, firstSeed = 1) {
  const done = { crashes: 0, seeds: 0, linesOutsideRing: 0 };
  for (; done.crashes < crashes; done.seeds++) {
    const scenario = new Scenario(firstSeed + done.seeds);
    try {
      for (let lives = 0; lives < LIVES_PER_SEED && (await scenario.life()); lives++);
      await scenario.checkSaved();
    } catch (cause) {
      throw new Error(`seed ${firstSeed + done.seeds}: ${cause.message}`, { cause });
    }
    done.crashes += scenario.crashes;
    done.linesOutsideRing += scenario.linesOutsideRing;
  }
  return done;
}
