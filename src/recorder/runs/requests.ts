// The run of an incoming request. It is saved if the request fails, and otherwise costs nothing but its lines.
import { GAVE_UP } from '../../chain/served.js';
import { FAILURES_IN_A_ROW, JUST_STARTED_MS } from '../../chain/thresholds.js';
import { setImmediate } from '../../clock.js';
import { quietly } from '../../errors.js';
import { type LineTarget, WrittenCall } from '../tap/lines.js';
import { insideCall } from '../tap/scope.js';
import type { OpenRequest, Start } from '../tap/types.js';
import type { Outcome } from '../types.js';
import type { Runs } from './runs.js';

const MAX_MESSAGE_CHARS = 200;
const UNAVAILABLE = 503;

export function openRequest(target: LineTarget, runs: Runs, start: Start): OpenRequest {
  const { core } = target;
  const { context, routes } = core;
  const { run, scope: ofRun, end, save } = runs.openRequest();
  const call = context.run(ofRun, () => new WrittenCall(target, start)).admit({ n: null });
  const { tool } = call.fields;
  const scope = insideCall(ofRun, { open: call.open }, false);
  let trouble: { state: 'threw' | 'stuck'; inARow?: number } | undefined;
  let [isEnded, isClosed] = [false, false];

  function finish(outcome: Outcome): void {
    isEnded = true;
    // No `wake`: an error that the bot logs next is the reason for this answer, and must not be linked to it as an effect.
    call.end(outcome);
    if (!trouble) end();
  }

  function giveUp(isByCaller: boolean): void {
    const isLong = call.openMs! >= JUST_STARTED_MS;
    if (!isByCaller && !isLong) return finish({ ok: null, note: 'the bot closed the connection' });
    // A caller may leave a long poll at any time.
    const inARow = start.role === 'wait' ? 0 : routes.gaveUp(tool, call.openMs!);
    if (inARow === 0) return finish({ ok: null, note: 'the caller left' });
    if (inARow >= FAILURES_IN_A_ROW || isLong)
      trouble = { state: inARow >= FAILURES_IN_A_ROW ? 'threw' : 'stuck', inARow };
    const error = isByCaller ? `${inARow > 1 ? `${inARow} callers in a row` : 'the caller'} gave up` : 'it timed out';
    finish({ ok: false, code: GAVE_UP, error });
  }

  function keepFailure({ state, inARow }: NonNullable<typeof trouble>): void {
    const { n, at, fields } = call.result!;
    const { note } = run.request;
    const error = note && core.redactor.text(note.message, MAX_MESSAGE_CHARS);
    if (n) routes.remember({ n, at, tool, code: fields.code, run: fields.run, error }, inARow);
    save(state, fields, error);
  }

  return {
    enter: () => context.enter(scope),
    inside: (fn) => context.run(scope, fn),
    heard: () => call.heard(),
    answer(outcome) {
      if (isEnded) return;
      if (core.isStopping && outcome.status === UNAVAILABLE) return finish({ ok: null, note: 'the bot is stopping' });
      routes.answered(tool, call.openMs!, outcome.ok === true);
      if (outcome.ok === false) [trouble, call.isLinkedToTurn] = [{ state: 'threw' }, true];
      finish(outcome);
    },
    close(isByCaller) {
      if (isClosed) return;
      isClosed = true;
      if (!isEnded) giveUp(isByCaller);
      if (!trouble) return void (run.request.isOver = true);
      // A framework may log its error just after the answer, as Express does.
      setImmediate(() => {
        run.request.isOver = true;
        quietly(() => keepFailure(trouble!));
        end();
      });
    },
  };
}
