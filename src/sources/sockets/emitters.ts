// Finds a client library's objects without importing it, so also in a bundle.
import { EventEmitter } from 'node:events';
import { quietly } from '../../errors.js';
import { before } from '../../intercept.js';

const visitors: ((emitter: object) => void)[] = [];
const seenPrototypes = new WeakSet<object>();

function visitIfFirst(emitter: object): void {
  const prototype = Object.getPrototypeOf(emitter) as object;
  if (seenPrototypes.has(prototype)) return;
  seenPrototypes.add(prototype);
  // One throws if its library has changed its private names.
  for (const visit of visitors) quietly(() => visit(emitter));
}

/**
 * `visit` gets the first emitter of each class, which has its prototype and none of its own fields yet.
 * `init` is not documented: without it, nothing is visited.
 */
export function onNewEmitter(visit: (emitter: object) => void): void {
  if (visitors.push(visit) === 1) before(EventEmitter, 'init', visitIfFirst);
}

const followed = new WeakSet<object>();

/** The object or prototype that has this method, the first time that it is found. */
export function newOwnerOf(object: object, method: string): object | undefined {
  if (!(method in object)) return undefined;
  let owner = object;
  while (!Object.hasOwn(owner, method)) owner = Object.getPrototypeOf(owner) as object;
  if (followed.has(owner)) return undefined;
  followed.add(owner);
  return owner;
}
