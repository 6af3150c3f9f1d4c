const SECTOR_BYTES = 512;

function resized(bytes, size) {
  if (size === bytes.length) return bytes;
  const copy = Buffer.allocUnsafe(size);
  return copy.fill(0, bytes.copy(copy));
}

function applied(bytes, { position, data, size }) {
  if (!data) return resized(bytes, size);
  const target = resized(bytes, Math.max(bytes.length, position + data.length));
  data.copy(target, position);
  return target;
}

/** A file as its readers see it, as the device holds it, and the changes between the two. */
export class SimulatedFile {
  type = 'file';
  cached = Buffer.alloc(0);
  durable = Buffer.alloc(0);
  unsynced = [];

  change(change) {
    this.cached = applied(this.cached, change);
    this.unsynced.push(change);
  }

  /** Makes `changes` durable. Later ones, made while a background sync ran, are not. */
  sync(changes = this.unsynced) {
    for (const change of this.unsynced) if (changes.includes(change)) this.durable = applied(this.durable, change);
    this.forget(changes);
  }

  /** What Linux does when write-back fails: readers still see the bytes, and no later sync writes them. */
  forget(changes = this.unsynced) {
    this.unsynced = this.unsynced.filter((change) => !changes.includes(change));
  }

  /** Keeps, drops or garbles each part of each unsynced write, in any order. No other byte changes. */
  cutPower(random) {
    const sizes = [this.durable.length];
    for (const { position, data, size } of this.unsynced)
      sizes.push(size ?? Math.max(sizes.at(-1), position + data.length));
    const writes = this.unsynced.filter(({ data }) => data);
    if (random.chance(0.2)) writes.reverse();
    const bytes = resized(this.durable, random.chance(0.5) ? sizes.at(-1) : random.pick(sizes));
    for (const write of writes) settle(bytes, write, random);
    this.durable = bytes;
    this.cached = Buffer.from(bytes);
    this.unsynced = [];
  }
}

function settle(bytes, { position, data }, random) {
  const fates = random.pick([
    ['keep'],
    ['keep'],
    ['drop'],
    ['garble'],
    ['keep', 'drop'],
    ['keep', 'drop', 'garble', 'zero'],
  ]);
  const end = Math.min(bytes.length, position + data.length);
  for (let start = position, partEnd; start < end; start = partEnd) {
    partEnd = Math.min(
      end,
      random.chance(0.3) ? start + 1 + random.below(200) : start - (start % SECTOR_BYTES) + SECTOR_BYTES,
    );
    const fate = random.pick(fates);
    if (fate === 'keep') data.copy(bytes, start, start - position, partEnd - position);
    if (fate === 'zero') bytes.fill(0, start, partEnd);
    if (fate === 'garble') bytes.fill(Buffer.from(Array.from({ length: 23 }, () => random.below(256))), start, partEnd);
  }
}
