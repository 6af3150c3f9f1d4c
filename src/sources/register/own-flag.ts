// Finds the flags that load this package's preload. One that names it from the working folder fails in any other.
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { quietly } from '../../errors.js';
import { leadingFlags, LOADING_FLAGS, splitOptions } from './node-options.js';

// A bot that bundles `register` as an ES module has no `__dirname`, and then no flag names its copy.
export const DIST = typeof __dirname === 'string' ? __dirname : '';
export const PRELOAD = join(DIST, 'register.cjs');

const startFolder = resolve();

function isOwn(specifier = ''): boolean {
  if (specifier === 'black-box-recorder/register') return true;
  if (!/register\.c?js$/.test(specifier)) return false;
  let path = '';
  quietly(() => {
    const given = specifier.startsWith('file:') ? fileURLToPath(specifier) : resolve(startFolder, specifier);
    path = process.getBuiltinModule('node:fs').realpathSync(given);
  });
  return path === PRELOAD || path === join(DIST, 'register.js');
}

/** Node's arguments without the preload, or `undefined` if they do not have it. */
export function withoutOwnFlag(args: string[]): string[] | undefined {
  const flags = leadingFlags(args);
  const others = flags.filter(({ flag, value }) => !(LOADING_FLAGS.includes(flag) && isOwn(value)));
  if (others.length === flags.length) return undefined;
  return [...others.flatMap(({ words }) => words), ...args.slice(flags.flatMap(({ words }) => words).length)];
}

export const isInOptions = (options: string | undefined): boolean => !!withoutOwnFlag(splitOptions(options));
