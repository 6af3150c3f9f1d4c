export const LANGS = ['en', 'ko'] as const;
export type Lang = (typeof LANGS)[number];

/** Every word of the viewer, the page and the status line: English, then Korean. `{name}` is filled in. */
const TABLE = {
  replay: ['Replay', '다시 보기'],
  session: ['session', '세션'],
  reason: ['reason', '사유'],
  lines: ['{count} lines', '{count}줄'],
  linesOne: ['1 line', '1줄'],
  calls: ['{count} calls', '기록 {count}건'],
  callsOne: ['1 call', '기록 1건'],
  incidents: ['{count} incidents', '사고 {count}건'],
  incidentsOne: ['1 incident', '사고 1건'],

  incidentOf: ['Incident {index} of {count}', '사고 {index}/{count}'],
  noIncidents: ['No incidents', '사고 없음'],
  nothingRecorded: ['Nothing recorded yet', '아직 기록이 없습니다'],
  callsBefore: ['Calls before it', '사고 직전 기록'],
  nothingBefore: ['No earlier call is in this trail', '이전 기록이 없습니다'],
  hiddenRows: ['{count} more', '{count}개 더'],
  latestCalls: ['Latest calls', '최근 기록'],
  line: ['line {n}', '{n}번 줄'],
  lineRange: ['lines {n}–{last}', '{n}–{last}번 줄'],
  subagent: ['subagent {agent}', '하위 에이전트 {agent}'],

  ok: ['ok', '성공'],
  error: ['error', '오류'],
  denial: ['denial', '거부'],
  digest: ['failed digest', '다이제스트 불일치'],
  freeze: ['freeze', '동결'],
  inFlight: ['in flight', '미완료'],
  running: ['running', '실행 중'],
  unknown: ['unknown', '결과 없음'],
  guard: ['guard', '가드'],
  break: ['chain break', '체인 끊김'],
  neverEnded: ['It had not ended when the trail stopped.', '기록이 멈출 때까지 끝나지 않았습니다.'],
  retryAfter: ['retry after {ms} ms', '{ms} ms 후 재시도'],
  duplicate: ['duplicate', '중복'],

  root: ['root', '원인'],
  then: ['then', '경과'],
  fix: ['fix', '조치'],
  none: ['none', '없음'],
  recovered: ['recovered', '복구됨'],
  slow: ['slow', '지연'],
  caughtBy: ['caught by {guard}', '{guard} 가드가 감지'],

  chainOk: ['chain ok', '체인 정상'],
  chainBroken: ['chain broken at {n}', '체인 끊김: {n}번 줄'],
  chainImported: ['imported, not verified', '가져온 기록, 미검증'],
  torn: ['torn by a crash', '비정상 종료로 잘림'],
  altered: ['altered', '변경됨'],
  missing: ['missing', '누락됨'],

  previous: ['previous', '이전'],
  next: ['next', '다음'],
  select: ['select', '선택'],
  open: ['whole line', '전체 보기'],
  scroll: ['scroll', '스크롤'],
  back: ['back', '뒤로'],
  quit: ['quit', '종료'],

  report: ['Report', '보고서'],
  timeline: ['Timeline', '타임라인'],
  byOrder: ['By order', '순서대로'],
  byTime: ['By time', '시간대로'],
  otherTools: ['{count} other tools', '그 외 도구 {count}개'],
  longest: ['longest', '최대'],
  incident: ['incident', '사고'],
  blockedAt: ['Where the event loop was blocked', '이벤트 루프가 멈춘 위치'],
  allLines: ['All lines', '전체 기록'],
  filter: ['Filter by tool, code or any text', '도구, 코드, 내용으로 찾기'],
  incidentsOnly: ['Incidents only', '사고만'],
  shown: ['{first}–{last} of {count}', '{count}줄 중 {first}–{last}'],
  noMatch: ['No line matches', '일치하는 줄이 없습니다'],
  time: ['time', '시각'],
  tool: ['tool', '도구'],
  description: ['description', '내용'],
  latency: ['latency', '소요 시간'],
  outcome: ['outcome', '결과'],
  started: ['started', '시작'],
  close: ['Close', '닫기'],
  needsScript: ['The timeline and the lines need JavaScript.', '타임라인과 기록을 보려면 JavaScript가 필요합니다.'],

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

/** `1 call`, `1,204 calls`. */
export function counted(labels: Labels, what: 'lines' | 'calls' | 'incidents', count: number): string {
  const grouped = String(count).replace(/\B(?=(\d{3})+$)/g, ',');
  return count === 1 ? labels[`${what}One`] : fill(labels[what], { count: grouped });
}
