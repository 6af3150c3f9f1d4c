// The post-mortem's Korean. A clause ends in the stem of its verb, such as 실패했, so that any ending can follow.
import type { Fault } from '../../chain/entry.js';
import type { Ending } from '../../chain/process.js';
import type { Phrases } from './en.js';
import { duration } from './text.js';

const repeated = (count: number): string => (count > 1 ? `${count}번 ` : '');
const part = (value: string | undefined, after: string): string => (value ? value + after : '');
const WAITS = {
  await: 'await',
  call: '호출',
  pool: '풀 대기',
  timer: '타이머',
  socket: '소켓',
  server: '서버',
  child: '자식 프로세스',
  stdin: '표준 입력',
};
const UNITS = { tokens: '토큰', bytes: '바이트' };

const FAULTS: Record<Fault, string> = {
  'rate-limit': '요청 한도 초과로',
  quota: '할당량 소진으로',
  overloaded: '서버 오류로',
  auth: '인증 거부로',
  permission: '권한 부족으로',
  'not-found': '대상을 찾지 못해',
  conflict: '충돌로',
  invalid: '잘못된 요청으로',
  timeout: '시간 초과로',
  network: '네트워크 오류로',
  cancelled: '취소되어',
  context: '모델의 컨텍스트 한도 초과로',
  truncated: '답변이 토큰 한도에서 잘려',
  refused: '모델의 거절로',
  protocol: '형식이 잘못된 응답으로',
};

const advice: Phrases['advice'] = {
  'rate-limit': '{tool} 호출 빈도를 줄이고, 속도 제한에 걸리면 간격을 늘리세요',
  quota:
    '{tool}에서 쓰는 계정의 결제 상태나 할당량을 확인하세요. 한도가 늘거나 초기화되기 전에는 재시도해도 소용없습니다',
  overloaded: '{tool}의 서버가 중단되었거나 과부하 상태입니다. 간격을 늘려 가며 재시도하세요',
  auth: '{tool}에 보내는 자격 증명을 갱신하거나 고치세요',
  permission: '{tool}의 자격 증명에 빠진 권한을 주세요. 재시도해도 소용없습니다',
  'not-found': '{tool}에 준 이름이나 ID를 확인하세요. 그런 대상이 없습니다',
  conflict: '{tool} 재시도 전에 상태를 다시 읽으세요. 그사이 상태가 바뀌었거나 대상이 이미 있습니다',
  invalid: '{tool} 요청이 잘못되어 거부되었습니다. 봇이 보내는 내용을 확인하세요',
  timeout:
    '{tool} 호출이 시간 초과되었습니다. 늦어진 이유를 찾거나 제한 시간을 늘리고, 재시도 전에 이미 처리되었는지 확인하세요',
  network: '{tool}의 연결이 실패했습니다. 서버와 네트워크를 확인한 뒤 간격을 늘려 가며 다시 연결하세요',
  cancelled: '호출한 쪽에서 {tool} 호출을 취소했습니다. 그쪽의 제한 시간이나 중단 신호를 확인하세요',
  context: '{tool}의 입력이 모델의 컨텍스트보다 깁니다. 오래된 메시지를 지우거나 요약하고, 도구 결과를 줄이세요',
  truncated: '{tool}의 답이 토큰 한도에서 잘렸습니다. 출력 토큰 한도를 올리거나 더 짧은 답을 요청하세요',
  refused: '모델이나 콘텐츠 필터가 {tool} 요청을 거절했습니다. 같은 요청은 다시 거절되니 내용을 바꾸세요',
  protocol: '{tool}의 상대가 프로토콜을 따르지 않습니다. 주소와 버전, 같은 스트림에 쓰는 다른 코드를 확인하세요',
  KEY_EXPIRED: '{tool} 호출 전에 키를 갱신하세요. 만료된 키로는 재시도해도 소용없습니다',
  KEY_REVOKED: '새 키를 받고 이 키가 폐기된 이유를 확인하세요. 이 키로 {tool} 호출을 재시도하지 마세요',
  MISSING_KEY: '{tool} 호출에 키를 함께 보내세요. 봇이 시작할 때 키를 읽는지 확인하세요',
  NOT_YOUR_MATCH: '{tool}에 보낸 경기 ID가 맞는지, 이 키로 그 경기에 참가했는지 확인하세요',
  MATCH_OVER: '경기가 끝나면 {tool} 호출을 멈추고, 최종 상태를 읽은 뒤 나가세요',
  ILLEGAL_MOVE: '{tool} 재시도 전에 상태를 다시 읽고 규칙에 맞는 수를 고르세요',
  HTTP_404: '{tool}에 보낸 주소나 ID를 확인하세요. 서버에 그런 대상이 없습니다',
  HTTP_405: '{tool}의 메서드와 콘텐츠 형식을 확인하세요',
  HTTP_413: '{tool} 호출 한 번에 보내는 양을 줄이세요',
  HTTP_3xx: '리디렉션을 따라가거나 {tool}에 새 주소를 주세요',
  HTTP_4xx: '서버가 요청을 거부했습니다. {tool} 재시도 전에 요청을 고치세요',
  HTTP_5xx: '{tool}의 서버에서 오류가 났습니다. 간격을 늘려 가며 재시도하고 서버 로그를 확인하세요',
  ECONNREFUSED: '{tool} 접속 대상에서 대기 중인 서버가 없습니다. 서버를 시작하거나 호스트와 포트를 고치세요',
  ECONNRESET: '상대가 {tool}의 연결을 끊었습니다. 다시 연결하고 간격을 늘려 가며 재시도하세요',
  CONNECTION_CLOSED: '{tool}의 서버가 사라졌습니다. 서버의 stderr를 읽고, 재시작한 뒤 다시 연결하세요',
  ENOTFOUND: '{tool}의 호스트 이름을 찾지 못했습니다. 철자와 DNS를 확인하세요',
  EHOSTUNREACH: '{tool}의 호스트로 가는 경로가 없습니다. 네트워크, 프록시, 방화벽을 확인하세요',
  EADDRINUSE: '{tool}에 필요한 포트가 사용 중입니다. 그 프로세스를 멈추거나 다른 포트를 고르세요',
  CERT_HAS_EXPIRED:
    '{tool}에서 서버 인증서를 신뢰하지 못합니다. 인증서를 갱신하거나 NODE_EXTRA_CA_CERTS에 발급자를 지정하세요',
  '-32601': '서버에 {tool} 도구가 없습니다. 도구 목록을 조회해 이름을 확인하세요',
  '-32700': '서버가 {tool}의 메시지를 해석하지 못했습니다. 같은 스트림에 쓰는 다른 코드가 있는지 확인하세요',
  ENOENT: '{tool}에 준 경로가 없습니다. 경로와 작업 폴더를 확인하세요',
  EISDIR: '{tool}에 파일 대신 폴더가 전달되었습니다',
  EEXIST: '{tool}에 준 경로에 이미 무언가 있습니다. 지우거나 다른 경로를 고르세요',
  EACCES: '{tool}에 권한이 없습니다. 경로의 소유자와 모드를 확인하세요',
  EROFS: '{tool}에서 읽기 전용 파일 시스템에 쓰려고 했습니다. 쓸 수 있는 경로를 주세요',
  ENOSPC: '{tool} 재시도 전에 디스크 공간을 확보하세요',
  EMFILE: '{tool}의 파일 디스크립터가 바닥났습니다. 파일과 소켓을 닫거나 ulimit -n을 올리세요',
  EBUSY: '{tool}에 필요한 자원을 다른 프로세스가 쓰고 있습니다. 기다리거나 그 프로세스를 멈추세요',
  EIO: '{tool}에서 쓰는 디스크에 오류가 났습니다. 시스템 로그를 확인하세요',
  ENOMEM: '{tool}의 메모리가 바닥났습니다. 메모리를 늘리거나 한 번에 하는 일을 줄이세요',
  EXIT_124: '{tool}의 명령이 시간 초과되었습니다. 명령을 줄이거나 제한 시간을 늘리세요',
  EXIT_126: '{tool}의 명령을 실행할 수 없습니다. 파일 모드를 확인하세요',
  EXIT_127: '{tool}의 명령을 찾지 못했습니다. 설치하거나 PATH를 고치세요',
  EXIT_137: '{tool}의 명령이 강제 종료되었습니다. 흔히 메모리 때문이니 한도를 확인하세요',
  DENIED: '{tool} 호출이 거부되었습니다. 권한 규칙에서 허용하거나 봇이 다른 방법을 쓰게 하세요',
  INTERRUPTED: '{tool} 호출이 중단되었습니다. 다시 실행하기 전에 하다 만 작업을 확인하세요',
  UNKNOWN_TOOL: '모델이 존재하지 않는 도구({tool})를 호출했습니다. 도구 목록과 프롬프트를 확인하세요',
  STRAY_OUTPUT: 'MCP 서버가 메시지가 아닌 줄을 stdout에 썼습니다. 로그는 stderr로 보내세요',
  STREAM_INCOMPLETE:
    '{tool}의 스트림이 마지막 이벤트 전에 끝났습니다. 재시도하고, 중간 프록시의 제한 시간을 확인하세요',
  STEP_LIMIT: '에이전트가 답을 내기 전에 단계 한도를 다 썼습니다. 한도를 올리거나 작업 범위를 줄이세요',
};

function howItEnded({ how, code, signal, likely }: Ending): string {
  const status = code ? `종료 코드 ${code}번으로 ` : '';
  return {
    closed: '기록기를 닫았',
    exit: `${status}종료했`,
    drained: `더 기다릴 일이 없어 ${status}끝났`,
    uncaught: '잡히지 않은 오류로 죽었',
    signal: `${signal ?? '외부'} 신호로 종료되었`,
    'out-of-memory': `${likely ? '아마도 ' : ''}메모리 부족으로 죽었`,
    reboot: '머신이 꺼지면서 함께 종료되었',
    killed: signal ? '스스로 끝나기 전에 강제로 종료되었' : '기록으로는 알 수 없는 이유로 강제 종료되었',
  }[how];
}

export const ko: Phrases = {
  advice,
  titles: { place: '코드 위치', cause: '원인', leads: '단서', waits: '대기 중', fix: '고칠 점' },
  entry: (n) => `${n}번 항목`,
  place: (site, where, isChanged) =>
    `${site}, ${where}${isChanged ? ' (실행 뒤 파일이 바뀌었을 수 있어 소스는 생략합니다)' : ''}`,
  stack: (where) => `${where}의 스택`,
  markdown: {
    input: '실행의 입력',
    calls: '이 실행의 호출 (UTC)',
    versions: '버전',
    rerun: '다시 실행하려면',
    readFirst:
      '붙여 넣기 전에 읽어 보세요. 소스, 경로, 사용자가 보낸 내용이 들어 있을 수 있고, 가려지지 않은 비밀 값이 남았을 수도 있습니다.',
  },
  where: {
    thrown: '오류가 발생한 곳',
    called: (tool) => `${tool} 호출을 한 곳`,
    blocked: '이벤트 루프가 멈춘 곳',
    allocated: '메모리를 할당한 곳',
    exited: 'process.exit를 호출한 곳',
    waiting: '봇이 기다리던 곳',
  },
  step: {
    failed: (tool, details) => `${tool} 호출이${details} 실패했`,
    requestFailed: (tool, details) => `${tool} 요청이${details} 실패로 끝났`,
    slow: (tool) => `${tool} 호출이 느렸`,
    open: (tool) => `${tool} 호출이 시작되었고 결과가 없`,
    logged: (details) => `봇이 오류를${details} 로그에 남겼`,
    uncaught: (details) => `오류가${details} 잡히지 않았`,
    runThrew: (details) => `실행이 오류로${details} 끝났`,
    froze: (guard) => `봇이 ${guard} 가드에 의해 동결되었`,
    again: (clause) => `다시 ${clause}`,
  },
  inRun: (tool, run) => `${run} 실행의 ${tool}`,

  failed: ({ tool, count, fault, details, latest }) =>
    `${tool} 호출이 ${fault ? FAULTS[fault] : '오류로'}${details}${latest ? `, 마지막에는 다른 오류로${latest}` : ''} ${repeated(count)}실패했`,
  logged: (error, count, place) => `${part(place, '에서 난 ')}오류${error}가 로그에 ${repeated(count)}남았`,
  thrown: (details, count, place) => `${part(place, '에서 ')}잡히지 않은 예외가${details} ${repeated(count)}발생했`,
  rejected: (details, count, place) =>
    `${part(place, '에서 ')}처리되지 않은 프로미스 거부가${details} ${repeated(count)}발생했`,
  runThrew: (run, details, place) => `${run} 실행이 ${part(place, '에서 ')}오류를${details} 던졌`,
  mismatched: (check, details) => `봇의 ${check} 검사가${details} 실패했`,
  wasSlow: (tool, took, usual) => `평소 ${usual} 걸리던 ${tool} 호출이 ${took} 걸렸`,
  ended: (ending) =>
    `프로세스는 ${ending.how === 'signal' ? '' : part(ending.signal, ' 신호를 받은 뒤 ')}${howItEnded(ending)}`,
  exited: (code, signal, caller) =>
    `${part(caller, '에서 process.exit를 호출해 ')}프로세스가 ${part(signal, ' 신호를 받은 뒤 ')}종료 코드 ${code}번으로 끝났`,

  sentence: (clause) => `${clause}습니다.`,
  because: (fact, cause) => `${cause}기 때문에 ${fact}`,
  rightAfter: (fact, cause) => `${cause}고, 그 직후 ${fact}`,
  during: (fact, tool) => `${tool} 호출이 끝나지 않은 채 ${fact}`,
  unrecovered: (failures) => `${failures}고 복구되지 않았`,
  noRecoveryLogged: (errors) => `${errors}고, 복구된 흔적은 없`,
  recovered: (failures, n) => `${failures}지만 ${n}번 항목에서 정상으로 돌아왔`,
  intermittent: (failures, failed, calls) => `${failures}고, 최근 ${calls}번 중 ${failed}번이 실패했`,
  whileServed: (clause) => `그 요청을 처리하는 동안 ${clause}`,

  requestFailed: (tool, run, details, count, byThen) =>
    `${part(run, ' 실행에서 ')}${tool} 요청이 실패했습니다${details}.${count > 1 ? ` ${byThen ? '그때까지 ' : ''}요청 ${count}개가 같은 방식으로 실패했습니다.` : ''}`,
  unanswered: (request) => `이 호출을 한 ${request} 요청은 아직 응답받지 못했습니다.`,
  seenMeanwhile: (note) => `그동안 관찰된 것: ${note}.`,
  noCause: '그 원인은 기록되지 않았습니다.',
  cameAgain: (count, byThen) => `${byThen ? '그때까지 ' : ''}같은 실패가 ${count}번 있었습니다.`,
  runsFailed: (runs, byThen) => `${byThen ? '그때까지 ' : ''}실행 ${runs}개가 같은 방식으로 실패했습니다.`,
  outOfMemory: (isLikely, growth) =>
    `프로세스가 메모리 부족으로 ${isLikely ? '죽은 것으로 보입니다' : '죽었습니다'}${
      growth
        ? `: ${growth.isContainer ? '메모리가' : '힙이'} ${growth.time} 동안 ${growth.from} MB에서 ${growth.to} MB로 늘었습니다 (한도 ${growth.limit} MB)`
        : ''
    }.`,
  allocated: (place, caller, dependency, percent, megabytes) =>
    `표본을 뽑는 동안 늘어난 힙 ${megabytes} MB 가운데 ${percent}%는 ${place}${caller ? ` 또는 그 호출자 ${caller}` : ' 또는 그것이 호출하는 함수'}에서 ${part(dependency, ' 패키지를 통해 ')}할당했습니다.`,
  outsideHeap: '늘어난 메모리는 대부분 힙 밖의 Buffer나 네이티브 메모리입니다.',
  blocked: (time, place, hasEnded) =>
    `이벤트 루프가 ${part(place, '에서 ')}${part(time, ' 이상 ')}멈췄${hasEnded ? '지만 그 뒤 다시 동작했습니다' : '고, 봇은 다른 일을 전혀 하지 못했습니다'}.`,
  looped: (tools, rounds, result, isCut) =>
    `모델이 제자리를 맴돌았습니다. ${tools} 호출을 ${isCut ? '적어도 ' : ''}${rounds}번 반복했지만 결과${result}가 바뀌지 않았습니다.`,
  froze: (guard, decision, hasCause) =>
    `${hasCause ? '그 뒤 ' : ''}${guard} 가드가 봇을 동결했습니다${decision ? ` (${decision})` : ''}.`,
  hung: (tool, waited, usual) =>
    `${usual ? `평소 ${usual} 걸리던 ` : ''}${tool} 호출이 ${waited} 동안 끝나지 않고 멈춰 있었습니다.`,
  stalled: (tool, waited) => `${tool} 호출의 응답이 오다가 멈춰, ${waited} 동안 아무것도 오지 않았습니다.`,
  unreturned: (tool, waited) => `${tool} 호출이 기록이 끝날 때까지 ${part(waited, ' 동안 ')}끝나지 않았습니다.`,
  resultMayBeGone: (tool) => `${tool} 호출의 결과가 없지만, 사라진 항목에 있었을 수 있습니다.`,
  silent: (tool, every, time, hadBegun) =>
    `${every}마다 와야 하는 ${tool} 기록이 ${time} 동안 ${hadBegun ? '끊겼습니다' : '한 번도 오지 않았습니다'}.`,
  idle: (tool) => `봇이 ${tool} 호출 뒤로 워치독이 허용하는 시간보다 오래 아무것도 하지 않았습니다.`,
  neverBegan: '봇이 워치독이 허용하는 시간보다 오래 아무것도 기록하지 않았습니다.',
  overTokens: (run, tokens, calls) =>
    `${run ? `${run} 실행이` : '봇이'} 워치독이 허용하는 것보다 많은 토큰을 썼습니다. 이 기록의 모델 호출 ${calls}번에서 ${tokens}개입니다.`,
  unsettled: (place) =>
    `프로세스가 ${part(place, '에서 ')}끝날 수 없는 프로미스를 기다리다 종료 코드 13번으로 끝났습니다.`,
  calledAt: (tool, place) => `${tool} 호출은 ${place}에서 했습니다.`,
  inPackage: (name, place, own) => `${part(own, '에서 부른 ')}${name} 패키지의 ${place}`,
  retried: (count, early) =>
    `봇은 ${count}번 다시 시도했${early ? `고, 그중 ${early}번은 안내받은 대기 시간보다 일렀` : ''}습니다.`,

  calm: (sources, leads, isWaiting) =>
    `${sources.length > 0 ? `지켜본 범위(${sources.join(', ')})` : '봇이 기록한 범위'}에서는 ${
      leads
        ? `남아 있는 실패가 없지만, 단서가 ${leads}개 있습니다`
        : isWaiting
          ? '남아 있는 실패가 없습니다'
          : '아무 문제도 없었습니다'
    }.`,
  lastActive: (time, isRunning) => `봇의 마지막 활동은 ${isRunning ? '' : '기록이 끝나기 '}${time} 전이었습니다.`,
  interrupted: (run) => `${run} 실행이 정지 요청으로 중단되었습니다.`,
  earlierGone: '이전 항목은 링에서 밀려났으므로, 이는 최근 항목에만 해당합니다.',
  noCalls: '기록된 호출이 없습니다.',
  nothingRecorded: '기록된 것이 없습니다.',
  gap: (n) =>
    `온전한 항목에는 남은 문제가 없지만, ${n}번 항목에서 일부가 손상되거나 사라져 기록만으로는 알 수 없습니다.`,
  cutOff: '기록의 끝부분이 없어, 어떻게 끝났는지는 알 수 없습니다.',
  mayBeStuck: '남아 있는 실패는 없지만 끝나지 않은 호출이 있고, 너무 긴 것인지는 기록만으로 알 수 없습니다.',
  mayHaveRecovered: '로그가 오류 직후에 끝나, 봇이 복구되었는지는 알 수 없습니다.',

  isOver: '이 문제는 지나갔습니다.',
  open: (tool, count, time) =>
    `${tool} 호출${count > 1 ? ` ${count}개 중 가장 오래된 것` : ''}이 ${time}째 끝나지 않았습니다.`,
  stoppedComing: (tool, count, every, time) =>
    `${tool} 호출이 약 ${every}마다 ${count}번 있었고, 그 뒤 ${time} 동안 없었습니다.`,
  keptGrowing: (isHeap, from, to, time) =>
    `${isHeap ? '힙이' : '프로세스의 메모리가'} ${time} 동안 ${from} MB에서 ${to} MB로 계속 늘었습니다.`,
  exitedMidCall: (tool, caller) =>
    `${tool} 호출이 끝나기 전에 ${part(caller, '에서 process.exit를 호출해 ')}프로세스가 종료 코드 0번으로 끝났습니다.`,
  exitedListening: (address, caller) =>
    `${part(address, ' ')}서버가 요청을 받는 중에 ${part(caller, '에서 process.exit를 호출해 ')}프로세스가 종료 코드 0번으로 끝났습니다.`,
  drainedMidAwait: (place) =>
    `${place}의 await가 끝나기 전에 프로세스가 종료 코드 0번으로 끝났습니다. 그것을 끝낼 수 있는 것이 남아 있지 않았습니다.`,

  wait: ({ kind, count, name, place, time, delay, isInterval, longest }) =>
    `${part(place, '의 ')}${part(delay, isInterval ? ' 간격 ' : ' ')}${WAITS[kind]}${name ? ` (${name})` : ''}${
      count > 1 ? ` ${count}개, 가장 오래된 것은` : ','
    } ${time}째${longest ? ` (이전에는 길어야 ${longest})` : ''}`,

  fix: {
    thatOperation: '해당 작업',
    said: (n, tool, message) => `${n}번 항목에서 ${tool} 호출이 남긴 메시지부터 확인하세요: ${message}`,
    arguments: (n, tool) => `${n}번 항목에서 ${tool} 호출에 넘긴 인수를 확인하세요`,
    error: (n, message, place) =>
      `${place ? `${place}에서 난` : `${n}번 항목의`} ${part(message, ' ')}오류를 확인하세요`,
    wait: (ms, tool) => `${tool} 호출을 다시 시도하기 전에 안내받은 ${duration(ms)} 동안 기다리세요`,
    retriedAfter: (ms) => `${ms} ms 만에 다시 시도했습니다`,
    waitWasShort: (ms) => `안내받은 ${duration(ms)} 동안 기다려도 부족했습니다`,
    promptGrew: (from, to, unit, calls) =>
      `프롬프트가 호출 ${calls}번에 걸쳐 ${from}에서 ${to} ${UNITS[unit]}까지 늘었습니다`,
    resultAdded: (tools, added, unit, n) => `${n}번 항목에서 ${tools} 결과가 ${added} ${UNITS[unit]}만큼 늘렸습니다`,
    digest: (name, expected, actual) =>
      `행동하기 전에 상태를 새로 읽으세요: ${name} 다이제스트가 일치하지 않았습니다${expected && actual ? ` (예상 ${expected}, 실제 ${actual})` : ''}`,
    slow: (tool, ms, usualMs) =>
      `${tool} 호출이 무엇을 기다리는지 확인하고 제한 시간을 두세요 (평소 ${usualMs} ms, 이번 ${ms} ms)`,
    ifItComesBack: (tool, n, fix) =>
      n
        ? `${tool} 문제는 ${n}번 항목에서 복구되었습니다. 다시 생기면: ${fix}`
        : `봇은 ${tool} 없이 계속 동작했습니다. 문제가 된다면: ${fix}`,
    freeze: (guard, decision, n) =>
      `${n}번 항목에서 ${guard} 가드가 ${decision ?? '동결'} 결정을 내린 이유를 확인하세요`,
    memory: (isContainer, place) =>
      `${place ? `${place}에서 만든 객체를 붙잡고 있는 곳을 찾아 크기를 제한하세요` : '--heapsnapshot-near-heap-limit=1 등으로 봇이 메모리에 쌓아 두는 것을 찾으세요'}. 모두 필요하다면 ${isContainer ? '컨테이너의 메모리 한도' : '--max-old-space-size'} 값을 높이세요`,
    outsideHeap:
      '봇이 쌓아 두거나 닫지 않는 Buffer, 스트림, 네이티브 객체를 찾으세요. --max-old-space-size로는 제한되지 않습니다',
    blockAt: (place) => `${place ?? '그곳'}의 반복을 끝내거나, 그 작업을 메인 스레드 밖으로 옮기세요`,
    blockAfter: (n, tool) =>
      `스택을 얻지 못했습니다. ${tool ? `${n}번 항목에서 막 시작한 ${tool} 호출이 동기 호출인지 확인하세요` : `봇이 ${n ? `${n}번 항목 뒤에` : '처음에'} 하는 일을 살펴보세요`}`,
    loop: (tools) => `${tools}의 결과가 되풀이되면 반복을 멈추고, 그 결과에서 모델에게 다른 방법을 알려 주세요`,
    timeout: (tool) => `${tool} 호출에 제한 시간을 두고, 무엇을 기다리는지 확인하세요`,
    neverSettles: (tool) => `${tool} 호출에서 resolve도 reject도 하지 않는 경로를 찾아보세요`,
    stalled: (tool) =>
      `청크가 한동안 오지 않으면 ${tool} 호출을 중단하고 다시 시도하세요. 요청의 제한 시간은 헤더까지만 적용됩니다`,
    resultMayBeGone: (tool, n) =>
      `${n}번 항목에서 사라진 항목에 ${tool} 호출의 결과가 있을 수 있으니, 끝났는지부터 확인하세요`,
    diedDuring: (tool) => `${tool} 호출 중에 프로세스가 죽었습니다. 강제 종료, 메모리 부족, 정전이 있었는지 확인하세요`,
    crashedDuring: (tool) =>
      `${tool} 호출 중에 프로세스가 비정상 종료했습니다. 이 호출이 쓰는 네이티브 애드온과 입력값을 확인하세요`,
    unanswered: (tool) => `${tool} 요청의 핸들러나 미들웨어에서 응답을 보내지 않는 경로를 찾으세요`,
    savedRun: (run) => `blackbox report --run ${run} 명령으로 그 요청의 호출과 오류를 확인하세요`,
    unlogged: (tool) => `${tool} 요청의 핸들러가 그 응답의 원인이 된 오류를 로그에 남기게 하세요`,
    checkWrite: '다시 실행하기 전에 쓰기가 이미 반영되었는지 확인하세요',
    silent: (tool, every) =>
      `${tool} 기록이 ${every} 동안 없으면 그 연결을 다시 맺거나 재시작하세요. 연결은 오류 없이도 끊길 수 있습니다`,
    idle: (tool, n) => `${n}번 항목의 ${tool} 호출 뒤에서 끝나지 않는 대기를 찾아보세요`,
    neverBegan: '끝나지 않는 대기를 찾아보세요',
    firstWait: (wait) => `봇이 멈춰 있다면 이것부터 확인하세요: ${wait}`,
    tokens: '모델의 단계 수를 제한하고, 단계마다 다시 보내는 내용을 줄이세요',
    exit: (code, caller) =>
      caller
        ? `${caller}에서 process.exit(${code})를 호출한 이유를 확인하세요`
        : `종료 코드가 ${code}번인 이유를 봇이 stdout이나 stderr에 마지막으로 출력한 내용에서 확인하세요`,
    unsettled: (place) =>
      `${place ? `${place}의` : '마지막으로 기록된 호출 뒤의 최상위'} await에서 resolve도 reject도 하지 않는 경로를 찾아보세요`,
    killed:
      '프로세스 관리자나 커널 로그에서 종료 원인을 확인하세요. blackbox record는 직접 실행한 프로세스의 신호만 기록합니다',
    crashed: '봇의 stderr를 확인하세요. 이런 신호는 네이티브 애드온에서 나는 경우가 많습니다',
    signalled:
      '누가 신호를 보냈는지 확인하세요. 유예 시간이 끝난 프로세스 관리자나, 메모리가 부족한 커널일 수 있습니다',
    rebooted: '머신이 꺼진 이유를 확인하고, 부팅할 때 봇이 함께 시작되게 하세요',
    stderr: '봇의 stderr에서 오류를 확인하세요',
    nothingRecorded: '봇이 이 폴더에 호출을 기록하는지 확인하세요',
    gap: (n) => `항목이 손상되거나 사라진 ${n}번 항목 부근을 확인하세요`,
  },
};
