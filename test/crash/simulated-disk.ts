// A disk that holds unsynced writes, names and sizes, and at a power cut does its worst with them.
import { basename, dirname } from 'node:path';
import { SimulatedFile } from './simulated-file.js';

const failure = (code, path) => Object.assign(new Error(`${code}: ${path}`), { code });

class SimulatedFolder {
  type = 'folder';
  names = new Map();
  durable = new Map();
  /** Each change is a list of [name, node] that happens whole or not at all. */
  unsynced = [];

  change(...bindings) {
    bind(this.names, bindings);
    this.unsynced.push(bindings);
  }

  sync() {
    this.durable = new Map(this.names);
    this.unsynced = [];
  }

  cutPower(random) {
    const keepChance = random.pick([0, 0.5, 1]);
    for (const bindings of this.unsynced) if (random.chance(keepChance)) bind(this.durable, bindings);
    this.names = new Map(this.durable);
    this.unsynced = [];
    for (const node of new Set(this.names.values())) node.cutPower?.(random);
  }
}

function bind(names, bindings) {
  for (const [name, node] of bindings) {
    if (node) names.set(name, node);
    else names.delete(name);
  }
}

export class SimulatedMachine {
  root = new SimulatedFolder();
  #ids = new WeakMap();
  #nextId = 1;
  #processes = [];

  constructor(random) {
    this.random = random;
  }

  cutPower() {
    this.root.cutPower(this.random);
  }

  find(path) {
    return path.split('/').reduce((node, name) => (name ? node?.names?.get(name) : node), this.root);
  }

  idOf(node) {
    if (!this.#ids.has(node)) this.#ids.set(node, String(this.#nextId++));
    return this.#ids.get(node);
  }

  /** A process's view of the disk. It dies at its `lifespan`th change, and each sync fails with `syncFailureChance`. */
  startProcess({ lifespan = Infinity, syncFailureChance = 0 } = {}) {
    const { random } = this;
    const process = { isDead: false, failedSyncs: 0 };
    const pid = this.#processes.push(process);
    const checkAlive = () => {
      if (process.isDead) throw failure('EDEAD', 'the process is dead');
    };
    const tick = (lastAct) => {
      checkAlive();
      if (--lifespan > 0) return;
      lastAct?.();
      process.isDead = true;
      checkAlive();
    };
    const get = (path) => {
      checkAlive();
      const node = this.find(path);
      if (!node) throw failure('ENOENT', path);
      return node;
    };
    const add = (path, node) => {
      tick();
      if (this.find(path)) throw failure('EEXIST', path);
      get(dirname(path)).change([basename(path), node]);
      return node;
    };
    const sync = (file, changes) => {
      tick();
      if (!random.chance(syncFailureChance)) return file.sync(changes);
      process.failedSyncs++;
      file.forget(changes);
      throw failure('EIO', 'sync');
    };
    const handle = (file) => ({
      write(bytes, start, end, position) {
        const writeUpTo = (upTo) => file.change({ position, data: Buffer.from(bytes.subarray(start, upTo)) });
        tick(() => writeUpTo(start + random.below(end - start + 1)));
        writeUpTo(end);
      },
      sync: () => sync(file),
      async syncInBackground() {
        const changes = [...file.unsynced];
        for (let turns = random.below(3); turns >= 0; turns--) await new Promise(setImmediate);
        sync(file, changes);
      },
      truncate: (size) => (tick(), file.change({ size })),
      size: () => file.cached.length,
      isNameInUse: () => true,
      isInPlace: () => true,
      close() {},
    });

    process.disk = {
      open: (path) => handle(this.find(path) ?? add(path, new SimulatedFile())),
      create: (path) => handle(add(path, new SimulatedFile())),
      read: (path, maxBytes = Infinity, at = 0) => Buffer.from(get(path).cached.subarray(at, at + maxBytes)),
      list: (path) => [...get(path).names.keys()],
      stat: (path) => {
        const node = this.find(path);
        return node && { type: node.type, id: this.idOf(node) };
      },
      makeFolder: (path) => {
        if (this.find(path)) return undefined;
        const top = process.disk.makeFolder(dirname(path)) ?? path;
        add(path, new SimulatedFolder());
        return top;
      },
      syncFolder: (path) => (tick(), get(path).sync()),
      link: (from, to) => void add(to, get(from)),
      rename: (from, to) => {
        tick();
        // Renaming one link of a file onto another does nothing.
        if (get(from) !== this.find(to)) get(dirname(to)).change([basename(to), get(from)], [basename(from)]);
      },
      remove: (path) => (tick(), get(path), get(dirname(path)).change([basename(path)])),
      freeBytes: () => Infinity,
      giveToFolderOwner() {},
      identifySelf: () => ({ host: 'simulated', pid, startedMs: 0 }),
      stateOfOwner: (owner) => (this.#processes[owner.pid - 1]?.isDead === false ? 'alive' : 'dead'),
      hasPipes: false,
      refusesWhenBusy: false,
      listen(folder, name) {
        const socket = add(`${folder}/${name}`, { type: 'other', owner: process });
        return { close: () => (socket.owner = undefined) };
      },
      probe: async (folder, name) => {
        const node = this.find(`${folder}/${name}`);
        return !node ? 'gone' : node.owner && !node.owner.isDead ? 'alive' : 'dead';
      },
    };
    return process;
  }
}
