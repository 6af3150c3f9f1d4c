import { createRedactor } from '../../src/fields/redactor.js';

export const MASK = /•••[0-9a-f]{8}/g;

export function redactorWith(options = {}) {
  return createRedactor({ key: new Uint8Array(32).fill(7), env: {}, argv: [], ...options });
}

/** The arguments as a reader of the line would parse them. */
export function recorded(args, options = {}) {
  return JSON.parse(redactorWith(options).event({ tool: 't', args }).args);
}

/** With each mask as `#`, so that an expectation can be written out. */
export function outline(value) {
  return JSON.parse(JSON.stringify(value).replace(MASK, '#'));
}

export function masked(text, options = {}) {
  return outline(redactorWith(options).text(text, 4096));
}
