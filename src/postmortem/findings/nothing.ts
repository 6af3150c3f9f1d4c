// What is said when nothing else was found.
import { endedWell, wasAskedToStop } from '../ending.js';
import { type Finding, NO_ROOT } from '../finding.js';
import type { History } from '../history.js';
import { awaited, JUST_STARTED_MS, openCallsIn } from '../open-calls.js';
import { duration, nameOf, toolInRun } from '../words.js';

export function findNothing(history: History): Finding {
  const { entries, trail } = history;
  const calm: Omit<Finding, 'what'> = { rank: 'none', rule: NO_ROOT, lines: [], ok: true };
  if (entries.length === 0 && !endedWell(trail)) {
    const text = {
      en: 'nothing was recorded; check that the bot records its calls in this folder',
      ko: '봇이 이 폴더에 호출을 기록하는지 확인하세요',
    };
    const fix = { text, lines: [], basis: 'there is nothing to go on, so it says where to look' };
    return { ...calm, ok: null, fix, what: { en: 'Nothing was recorded.', ko: '기록된 것이 없습니다.' } };
  }
  if (trail.runFacts?.state === 'open' && wasAskedToStop(trail)) {
    const run = nameOf(trail.run!);
    return {
      ...calm,
      what: { en: `Run ${run} was interrupted by the stop.`, ko: `${run} 실행이 정지 요청으로 중단되었습니다.` },
    };
  }
  const long = awaited(history).find(
    ({ call, waitedMs, usualMs }) => usualMs === undefined && waitedMs >= JUST_STARTED_MS && !history.workAfter(call.n),
  );
  if (long && trail.writer === 'live') {
    const [tool, waited] = [toolInRun(long.call), duration(long.waitedMs)];
    const what = {
      en: `No call has failed. ${tool.en} has been running for ${waited}, and the trail cannot tell whether that is too long.`,
      ko: `실패한 호출은 없습니다. ${tool.ko} 호출이 ${waited}째 실행 중이며, 너무 긴 것인지는 기록만으로 알 수 없습니다.`,
    };
    return { ...calm, ok: null, what, ended: null };
  }
  const passed = openCallsIn(history).find(({ call, isWaiting }) => !isWaiting && history.workAfter(call.n) > 0);
  const tool =
    passed && (passed.isAbandoned || passed.usualMs === undefined || endedWell(trail)) && toolInRun(passed.call);
  const what = tool
    ? {
        en: `Nothing went wrong, though a call of ${tool.en} has not returned.`,
        ko: `${tool.ko} 호출 하나가 끝나지 않았지만, 문제는 없었습니다.`,
      }
    : { en: 'Nothing went wrong.', ko: '아무 문제도 없었습니다.' };
  return { ...calm, what };
}
