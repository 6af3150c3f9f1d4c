// The run of an incoming request. It is saved if the request fails, and otherwise costs nothing but its lines.
import { GAVE_UP } from '../../chain/served.js';
import { FAILURES_IN_A_ROW, JUST_STARTED_MS, MAX_LEADS } from '../../chain/thresholds.js';
import { setBounded } from '../../chain/call-index.js';
import { setImmediate } from '../../clock.js';
import { quietly } from '../../errors.js';
import type { Line } from '../../ring/writer/backlog.js';
import type { RecorderCore } from '../core.js';
import { type LineTarget, WrittenCall } from '../tap/lines.js';
import { insideCall } from '../tap/scope.js';
import type { OpenRequest, Start } from '../tap/types.js';
import type { Outcome } from '../types.js';
import type { Runs } from './runs.js';

const MAX_ROUTES = 1024;

function rememberFailure(core: RecorderCore, line: Line | undefined): void {
  if (!line?.n) return;
  const { tool, code, run } = line.fields;
  const known = core.failedRequests.find((each) => each.tool === tool && each.code === code);
  const others = core.failedRequests.filter((each) => each !== known).slice(0, MAX_LEADS - 1);
  core.failedRequests = [{ tool, code, run, n: line.n, at: line.at, count: (known?.count ?? 0) + 1 }, ...others];
}

export function requestOpener(target: LineTarget, runs: Runs): (start: Start) => OpenRequest {
  const { context } = target.core;
  /** For each route, how many callers have given up since it last answered. */
  const unanswered = new Map<string, number>();

  return (start) => {
    const { run, scope: ofRun, end, save } = runs.openRequest();
    const call = context.run(ofRun, () => new WrittenCall(target, start)).admit({ n: null });
    const scope = insideCall(ofRun, { open: call.open }, false);
    let trouble: 'threw' | 'stuck' | undefined;
    let isEnded = false;

    function finish(outcome: Outcome): void {
      isEnded = true;
      // The bot does not wake for this, so it must begin no turn: its own error may be logged only afterwards.
      call.end(outcome);
      if (trouble) rememberFailure(target.core, call.result);
      else end();
    }

    function giveUp(): void {
      const count = (unanswered.get(start.tool) ?? 0) + 1;
      // A caller may leave a long poll at any time.
      if (start.role === 'wait') return finish({ ok: null, note: 'the caller left' });
      setBounded(unanswered, MAX_ROUTES, start.tool, count);
      if (count >= FAILURES_IN_A_ROW) trouble = 'threw';
      else if (call.openMs! >= JUST_STARTED_MS) trouble = 'stuck';
      finish({ ok: false, code: GAVE_UP, error: `${count > 1 ? `${count} callers in a row` : 'the caller'} gave up` });
    }

    return {
      enter: () => context.enter(scope),
      inside: (fn) => context.run(scope, fn),
      answer(outcome) {
        if (isEnded) return;
        unanswered.delete(start.tool);
        if (outcome.ok === false) [trouble, call.isLinkedToTurn] = ['threw', true];
        if (outcome.ok)
          for (const failed of target.core.failedRequests) if (failed.tool === start.tool) failed.hasWorked = true;
        finish(outcome);
      },
      close() {
        if (!isEnded) giveUp();
        if (!trouble) return void (run.request.isOver = true);
        const state = trouble;
        trouble = undefined;
        // A framework may log its error just after the answer, as Express does.
        setImmediate(() => {
          run.request.isOver = true;
          quietly(() => save(state, call.result!.fields));
          end();
        });
      },
    };
  };
}
