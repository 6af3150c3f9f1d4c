import { type Lang, LANGS } from '../postmortem/words/index.js';
import type { Tokens } from './tokens.js';

export { type Lang, LANGS };

/** Every word of the viewer, the page and the status line: English, then Korean. `{name}` is filled in. */
const TABLE = {
  session: ['session', '세션'],
  run: ['run {run}', '실행 {run}'],
  runFailed: ['the run ended with this error', '실행이 이 오류로 끝났습니다'],
  snapshot: ['snapshot “{reason}”', '스냅샷 “{reason}”'],
  lines: ['{count} entries', '항목 {count}개'],
  linesOne: ['1 entry', '항목 1개'],
  calls: ['{count} calls', '기록 {count}건'],
  callsOne: ['1 call', '기록 1건'],
  modelCalls: ['{count} model calls', '모델 호출 {count}건'],
  modelCallsOne: ['1 model call', '모델 호출 1건'],
  incidents: ['{count} incidents', '사고 {count}건'],
  incidentsOne: ['1 incident', '사고 1건'],
  noneKept: ['no incident kept', '남은 사고 없음'],
  runs: ['{count} runs', '실행 {count}개'],
  runsOne: ['1 run', '실행 1개'],
  tokensUsed: ['{input} tokens in, {output} out', '토큰 입력 {input}, 출력 {output}'],
  tokensBrief: ['{input}→{output} tok', '{input}→{output} 토큰'],
  atLeast: ['at least {total}', '최소 {total}'],
  earlierMayBeGone: ['earlier calls may be gone', '이전 기록은 사라졌을 수 있습니다'],
  earlierGone: ['earlier calls are gone', '이전 기록은 사라졌습니다'],

  verdict: ['Verdict', '판정'],
  verdictBad: ['Something went wrong', '문제가 발생했습니다'],
  verdictUnknown: ['The trail cannot tell', '기록만으로는 알 수 없습니다'],
  verdictDamaged: ['The trail is damaged', '기록이 손상되었습니다'],
  gaps: ['This trail is not whole', '기록이 온전하지 않습니다'],
  runDropped: [
    'The run passed its limit, so {lines} between entry {afterN} and entry {beforeN} were dropped.',
    '실행이 한도를 넘어 {afterN}번 항목과 {beforeN}번 항목 사이의 {lines}가 버려졌습니다.',
  ],
  runIncomplete: [
    'A failing disk may have lost some entries of this run.',
    '디스크 오류로 이 실행의 일부 항목이 유실되었을 수 있습니다.',
  ],
  'break-altered': ['{place}: altered after being written.', '{place}: 기록된 뒤에 변경되었습니다.'],
  'break-missing': ['{place}: missing from the file.', '{place}: 파일에서 누락되었습니다.'],
  'break-torn': ['{place}: torn by a crash in mid-write.', '{place}: 기록 도중 비정상 종료로 잘렸습니다.'],
  callsThatMatter: ['The calls that matter (UTC)', '관련 기록 (UTC)'],
  head: ['head', '헤드'],

  incidentOf: ['Incident {index} of {count}', '사고 {index}/{count}'],
  noIncidents: ['No incidents', '사고 없음'],
  noFailedCall: ['The trail holds no failed call', '기록에 실패한 호출은 없습니다'],
  nothingRecorded: ['Nothing recorded yet', '아직 기록이 없습니다'],
  callsBefore: ['Calls before it', '사고 직전 기록'],
  nothingBefore: ['No earlier call is in this trail', '이전 기록이 없습니다'],
  nothingBeforeInRun: ['No earlier call of its run is in this trail', '이 실행의 이전 기록이 없습니다'],
  moreInReport: ['blackbox report also gives: {parts}', 'blackbox report로 더 보기: {parts}'],
  hiddenRows: ['{count} more', '{count}개 더'],
  latestCalls: ['Latest calls', '최근 기록'],
  line: ['entry {n}', '{n}번 항목'],
  lineRange: ['entries {n}–{last}', '{n}–{last}번 항목'],
  linesFrom: ['{count} entries from entry {n} on', '{n}번 항목부터 {count}개'],
  header: ["the snapshot's header", '스냅샷 헤더'],
  keptResults: ['the results kept for a rerun', '재실행용으로 보관한 결과'],
  subagent: ['subagent {agent}', '하위 에이전트 {agent}'],
  asked: ['asked for {tools}', '{tools} 요청'],

  ok: ['ok', '성공'],
  error: ['error', '오류'],
  denial: ['denial', '거부'],
  digest: ['failed digest', '다이제스트 불일치'],
  freeze: ['freeze', '동결'],
  inFlight: ['in flight', '미완료'],
  running: ['running', '실행 중'],
  unfinished: ['still open', '열려 있음'],
  unknown: ['outcome unknown', '결과 알 수 없음'],
  guard: ['guard', '가드'],
  loop: ['loop', '반복'],
  note: ['note', '메모'],
  break: ['chain break', '체인 끊김'],
  neverEnded: ['It had not ended when the trail stopped.', '기록이 멈출 때까지 끝나지 않았습니다.'],
  underWay: ['It was under way when the trail stopped.', '기록이 멈출 때 진행 중이었습니다.'],
  retryAfter: ['retry after {ms} ms', '{ms} ms 후 재시도'],
  duplicate: ['duplicate', '중복'],

  'fault-rate-limit': ['rate limit', '요청 한도 초과'],
  'fault-quota': ['quota used up', '할당량 소진'],
  'fault-overloaded': ['server error', '서버 오류'],
  'fault-auth': ['rejected credentials', '인증 거부'],
  'fault-permission': ['not permitted', '권한 없음'],
  'fault-not-found': ['not found', '찾을 수 없음'],
  'fault-conflict': ['conflict', '충돌'],
  'fault-invalid': ['invalid request', '잘못된 요청'],
  'fault-timeout': ['timeout', '시간 초과'],
  'fault-network': ['network error', '네트워크 오류'],
  'fault-cancelled': ['cancelled', '취소됨'],
  'fault-context': ['context full', '컨텍스트 초과'],
  'fault-truncated': ['answer cut off', '응답 잘림'],
  'fault-refused': ['model refused', '모델이 거절함'],
  'fault-protocol': ['protocol error', '프로토콜 오류'],

  root: ['root', '원인'],
  rootCause: ['root cause', '원인'],
  then: ['then', '경과'],
  fix: ['fix', '조치'],
  none: ['none', '없음'],
  recovered: ['recovered', '복구됨'],
  slow: ['slow', '지연'],
  caughtBy: ['caught by {guard}', '{guard} 가드가 감지'],

  chainOk: ['chain ok', '체인 정상'],
  chainBroken: ['chain broken at {n}', '체인 끊김: {n}번 항목'],
  chainImported: ['imported, not verified', '가져온 기록, 미검증'],
  torn: ['torn by a crash', '비정상 종료로 잘림'],
  altered: ['altered', '변경됨'],
  missing: ['missing', '누락됨'],

  previous: ['previous', '이전'],
  next: ['next', '다음'],
  select: ['select', '선택'],
  open: ['whole entry', '전체 보기'],
  scroll: ['scroll', '스크롤'],
  back: ['back', '뒤로'],
  quit: ['quit', '종료'],

  evidence: ['The evidence', '근거'],
  intact: ['chain ok: no entry shown here was changed', '체인 정상: 여기 보이는 항목은 변경되지 않았습니다'],
  watched: ['Watched: {sources}', '감시 대상: {sources}'],
  folder: ['In this folder', '이 폴더의 사고'],
  times: ['{count} times', '{count}회'],
  firstAt: ['The first that was kept, at {at}', '보관된 첫 사고: {at}'],
  ring: ["The folder's latest entries", '이 폴더의 최신 항목'],
  unread: ['Older snapshots that were not read: {count}', '읽지 않은 이전 스냅샷: {count}개'],
  report: ['The report, as programs read it', '프로그램용 보고서'],
  link: ['Link to this incident', '이 사고의 링크'],
  zoomIn: ['Zoom in', '확대'],
  showAll: ['Show all', '전체 구간'],
  burst: ['several incidents: click to zoom', '여러 사고: 누르면 확대'],
  onlyTool: ['List only this tool', '이 도구만 보기'],
  allTools: ['All tools', '모든 도구'],
  allRuns: ['All runs', '모든 실행'],
  runsTitle: ['Runs', '실행'],
  listRun: ['List its calls', '이 실행의 기록 보기'],
  vitals: ['Memory and event loop', '메모리와 이벤트 루프'],
  heap: ['JavaScript heap', 'JavaScript 힙'],
  resident: ['Process memory', '프로세스 메모리'],
  delay: ['Event-loop delay', '이벤트 루프 지연'],
  peak: ['up to {value}', '최대 {value}'],
  peakOf: ['up to {value} of {limit}', '{limit} 중 최대 {value}'],
  limit: ['limit', '한도'],
  tokens: ['Tokens', '토큰'],
  inputTokens: ['Input of each call', '호출별 입력'],
  outputTokens: ['Output of each call', '호출별 출력'],
  unnamedModel: ['unnamed model', '이름 없는 모델'],
  timeline: ['Timeline', '타임라인'],
  byOrder: ['By order', '순서대로'],
  byTime: ['By time', '시간대로'],
  otherTools: ['{count} other tools', '그 외 도구 {count}개'],
  longest: ['longest', '최대'],
  incident: ['incident', '사고'],
  loopTitle: ['The model went round in circles', '모델이 같은 호출을 반복했습니다'],
  loopCost: ['The loop alone: {cost}', '반복에 든 비용: {cost}'],
  listLoop: ['List its calls', '이 반복의 기록 보기'],
  allCalls: ['All calls', '전체 기록'],
  filter: ['Filter by tool, code or any text', '도구, 코드, 내용으로 찾기'],
  incidentsOnly: ['Incidents only', '사고만'],
  shown: ['{first}–{last} of {count}', '{count}개 중 {first}–{last}'],
  noMatch: ['No call matches', '일치하는 기록이 없습니다'],
  time: ['time', '시각'],
  tool: ['tool', '도구'],
  description: ['description', '내용'],
  latency: ['latency', '소요 시간'],
  outcome: ['outcome', '결과'],
  close: ['Close', '닫기'],
  needsScript: ['The timeline and the calls need JavaScript.', '타임라인과 기록을 보려면 JavaScript가 필요합니다.'],

  live: ['REC', 'REC'],
  closed: ['STOPPED', '정지'],
  dead: ['DEAD', '비정상 종료'],
  frozen: ['FROZEN', '응답 없음'],
  slot: ['slot {slot}', '슬롯 {slot}'],
  days: ['{count}d', '{count}일'],
  hours: ['{count}h', '{count}시간'],
  minutes: ['{count}m', '{count}분'],
  seconds: ['{count}s', '{count}초'],
} as const satisfies Record<string, readonly [string, string]>;

export type Labels = Record<keyof typeof TABLE, string>;

export function labelsOf(lang: Lang): Labels {
  const column = LANGS.indexOf(lang);
  return Object.fromEntries(Object.entries(TABLE).map(([key, texts]) => [key, texts[column]])) as Labels;
}

/** The language of the first locale variable that is set, in the order that POSIX gives them. */
export function localeLang(env: Record<string, string | undefined>): Lang {
  return /^ko(?![a-z])/i.test(env.LC_ALL || env.LC_MESSAGES || env.LANG || '') ? 'ko' : 'en';
}

export function fill(label: string, values: Record<string, string | number>): string {
  return label.replace(/\{(\w+)\}/g, (_, name: string) => String(values[name]));
}

/** `1,204`. `toLocaleString` would load locale data into every status line. */
export function withCommas(count: number): string {
  return String(Math.round(count)).replace(/\B(?=(\d{3})+$)/g, ',');
}

type Countable = 'lines' | 'calls' | 'modelCalls' | 'incidents' | 'runs';

/** `1 call`, `1,204 calls`. */
export function counted(labels: Labels, what: Countable, count: number): string {
  return count === 1 ? labels[`${what}One`] : fill(labels[what], { count: withCommas(count) });
}

/** `1,204 tokens in, 85 out`. */
export function tokensText(labels: Labels, { input, output }: Tokens): string {
  return fill(labels.tokensUsed, { input: withCommas(input), output: withCommas(output) });
}

/** A total, which says so if some of what it should count is gone. */
export function total(labels: Labels, text: string, isPartial: boolean): string {
  return isPartial ? fill(labels.atLeast, { total: text }) : text;
}
