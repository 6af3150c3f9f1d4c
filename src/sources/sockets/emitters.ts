// Finds a client library's objects without importing it, so also in a bundle.
import { EventEmitter } from 'node:events';
import { intercept } from '../../intercept.js';

/**
 * `visit` gets every emitter of the process, so it should first test for one method's name. The emitter has its
 * prototype, and none of its own fields yet. `init` is not documented: without it, nothing is visited.
 */
export function onNewEmitter(visit: (emitter: object) => void): void {
  intercept(EventEmitter, 'init', (proceed, _args, emitter) => {
    try {
      visit(emitter as object);
    } catch {
      // The library has changed its private names.
    }
    return proceed();
  });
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
