// The members that record the decisions of a bot's guards.
import { quietly } from '../errors.js';
import type { RecorderCore } from './core.js';
import { Freezes, isKnownFreeze } from './freezes.js';
import type { RecorderOptions } from './options.js';
import type { Runs } from './runs/runs.js';
import type { GuardOptions, Recorder } from './types.js';
import type { Stalls } from './watchdog/stalls.js';

export function guardMembers(
  core: RecorderCore,
  stalls: Stalls,
  runs: Runs,
  { durability = 'disk' }: RecorderOptions,
): Pick<Recorder, 'guard' | 'checkDigest'> {
  const freezes = new Freezes();
  return {
    guard(name, decision, options) {
      let given: GuardOptions = {};
      quietly(() => (given = { args: options?.args, freeze: options?.freeze }));
      const fields = core.redactor.event(
        { tool: name, kind: 'guard', note: decision, args: given.args },
        core.context.guardLabels(),
      );
      const { tool, note } = fields;
      const frozen = Boolean(given.freeze ?? isKnownFreeze(tool, note ?? ''));
      if (frozen) stalls.endUnreadStreams();
      fields.ok = frozen ? false : null;
      if (frozen) fields.after = core.links.after(fields);
      const { n, line } = core.write(fields, undefined, false, durability);
      const runPath = runs.guarded(fields);
      if (runPath !== undefined || !line) return { n, frozen, path: runPath ?? null };
      if (!frozen || core.writer.isClosed) {
        freezes.forget(tool);
        return { n, frozen, path: null };
      }
      const isSaved = freezes.continues(tool, note ?? '');
      // Remembered first, as the user's `onSnapshot` may ask the guard again.
      freezes.remember(tool, note ?? '');
      const path = isSaved
        ? null
        : core.snapshot({ reason: `${tool} ${note ?? 'frozen'}`, trigger: 'freeze', guard: tool });
      if (path === undefined) freezes.forget(tool);
      return { n, frozen, path: path ?? null };
    },

    checkDigest(name, expected: unknown, actual: unknown) {
      let ok = expected === actual;
      quietly(() => (ok ||= Buffer.isBuffer(expected) && Buffer.isBuffer(actual) && expected.equals(actual)));
      const event = { tool: name, kind: 'guard', args: { expected, actual }, ok, code: ok ? null : 'DIGEST_MISMATCH' };
      core.write(core.redactor.event(event, core.context.guardLabels()), undefined, false, durability);
      return ok;
    },
  };
}
