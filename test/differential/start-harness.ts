// Starts a project's command with and without the recorder, and requires that nobody could tell the runs apart.
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { load } from '../../src/index.js';
import { makeProject, RECORD } from '../support/project.js';
import { withoutStacks } from './harness.js';

const REGISTER = 'black-box-recorder/register';

/** Each gives the command and its further variables. The two flags need a command that begins with Node. */
const ROUTES = {
  bare: (command) => [command],
  record: (command) => [[...RECORD, ...command]],
  NODE_OPTIONS: (command) => [command, { NODE_OPTIONS: `--require ${REGISTER}` }],
  '--require': ([node, ...args]) => [[node, '--require', REGISTER, ...args]],
  '--import': ([node, ...args]) => [[node, '--import', REGISTER, ...args]],
};

/**
 * Declares one test for each route.
 *
 * - `prints`: part of the output without the recorder, so that a broken bot cannot pass.
 * - `recordedIn`: the slots in which `CALL` must be found, with '' for the folder itself.
 * - `around`: puts the whole command inside another, such as a supervisor.
 */
export function sameStart(title, files, command, options) {
  const { routes = ['record', 'NODE_OPTIONS'], prints, recordedIn = [''], around = (inner) => inner, env } = options;
  async function start(context, route) {
    const project = makeProject(context, files);
    const [inner, more] = ROUTES[route](command);
    const { stdout, stderr, ...end } = await project.run(around(inner), { ...env?.(project), ...more });
    const plain = (text) => text.replaceAll(project.cwd, '');
    return { project, seen: { ...end, stdout: plain(stdout), stderr: withoutStacks(plain(stderr)) } };
  }
  let bareRun;
  test.concurrent.for(routes)(`${title}, through %s`, async (route, context) => {
    const [without, { project, seen }] = await Promise.all([
      (bareRun ??= start(context, 'bare')),
      start(context, route),
    ]);
    expect(without.seen.stdout).toContain(prints);
    // After a bad end, `blackbox record` adds its report.
    if (route === 'record' && seen.status !== 0) seen.stderr = seen.stderr.slice(0, without.seen.stderr.length);
    expect(seen).toEqual(without.seen);
    for (const slot of recordedIn) {
      const { entries } = await load(join(project.dir, slot));
      expect(entries.map(({ tool }) => tool)).toContain('spawn true');
    }
  });
}
