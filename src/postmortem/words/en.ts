// The post-mortem's English. Each parameter is ready to print, and an absent one is empty or undefined.
import type { Fault } from '../../chain/entry.js';
import type { Ending, Wait } from '../../chain/process.js';

/** One operation's failures. `details` is from `detailsOf`, and `latest` is that of the last, if it differs. */
export interface Failures {
  tool: string;
  count: number;
  fault?: Fault;
  details: string;
  latest?: string;
}

export interface Growth {
  from: number;
  to: number;
  limit: number;
  time: string;
  isContainer: boolean;
}

/** One or more waits of a kind. `longest` is there if they are late. */
export interface Waiting {
  kind: Wait['kind'] | 'call';
  count: number;
  time: string;
  name?: string;
  place?: string;
  delay?: string;
  isInterval?: boolean;
  longest?: string;
}

type Optional = string | undefined;

const times = (count: number): string => ['once', 'twice'][count - 1] ?? `${count} times`;
const repeated = (count: number): string => (count > 1 ? ` ${times(count)}` : '');
const part = (before: string, value: Optional): string => (value ? before + value : '');

const FAULTS: Record<Fault, string> = {
  'rate-limit': 'a rate limit',
  quota: 'a used-up quota',
  overloaded: 'a server error',
  auth: 'rejected credentials',
  permission: 'a denied permission',
  'not-found': 'a "not found"',
  conflict: 'a conflict',
  invalid: 'an invalid request',
  timeout: 'a timeout',
  network: 'a network error',
  cancelled: 'a cancellation',
  context: "a prompt too long for the model's context",
  truncated: 'an answer cut off at the token limit',
  refused: 'a refusal by the model',
  protocol: 'a malformed reply',
};

/** What one is called, what several are, and what comes before the place. */
const WAITS: Record<Waiting['kind'], [string, string, string]> = {
  await: ['an await', 'awaits', ' at '],
  call: ['a call', 'calls', ', made at '],
  pool: ['a caller of a full pool', 'callers of a full pool', ', at '],
  timer: ['a timer', 'timers', ', set at '],
  socket: ['a socket', 'sockets', ', opened at '],
  server: ['a server', 'servers', ', started at '],
  child: ['a child process', 'child processes', ', started at '],
  stdin: ['stdin', 'readers of stdin', ', read at '],
};

/** `{tool}` stands for the tool's name. */
const advice = {
  'rate-limit': 'call {tool} less often, and back off when it is rate limited',
  quota: 'check the billing or quota of the account behind {tool}; retrying cannot help until that is raised or resets',
  overloaded: 'the server behind {tool} is down or overloaded; retry with backoff',
  auth: 'renew or correct the credentials sent with {tool}',
  permission: 'give the credentials of {tool} the permission they lack; retrying cannot work',
  'not-found': 'check the name or id given to {tool}: there is no such thing',
  conflict: 'read the state again before retrying {tool}: it changed under the bot, or the thing exists already',
  invalid: 'check what the bot sends with {tool}: it was refused as invalid',
  timeout:
    '{tool} timed out; find what held it up or raise the timeout, and see whether it took effect before retrying',
  network: 'the connection of {tool} failed; check the server and the network, then reconnect with backoff',
  cancelled: "{tool} was cancelled by its caller; check the caller's timeout or abort signal",
  context:
    "the input of {tool} is too long for the model's context; drop or summarize old messages, and shorten tool results",
  truncated: 'the answer of {tool} was cut off at its token limit; raise the limit on output tokens, or ask for less',
  refused: 'the model or its content filter refused {tool}; change the request, as the same one will be refused again',
  protocol:
    'the other side of {tool} does not follow the protocol; check its address and version, and what else writes to the stream',
  KEY_EXPIRED: 'renew the key before calling {tool} again; retrying with the expired one cannot work',
  KEY_REVOKED: 'get a new key and find out why this one was revoked; do not retry {tool} with it',
  MISSING_KEY: 'send the key with {tool}; check that the bot loads it at start',
  NOT_YOUR_MATCH: 'check the match id sent to {tool}, and that this key joined that match',
  MATCH_OVER: 'stop calling {tool} once the match is over; read the final state and leave',
  ILLEGAL_MOVE: 'read the state again and choose a legal move before retrying {tool}',
  HTTP_404: 'check the address or id sent to {tool}: the server has no such thing',
  HTTP_405: 'check the method and content type of {tool}',
  HTTP_413: 'send less in one {tool} call',
  HTTP_3xx: 'follow the redirect, or give {tool} the new address',
  HTTP_4xx: 'the server refused the request; correct it before retrying {tool}',
  HTTP_5xx: "the server behind {tool} failed; retry with backoff, and read the server's log",
  ECONNREFUSED: 'nothing listens where {tool} connects; start the server, or correct the host and port',
  ECONNRESET: 'the other side dropped the connection of {tool}; reconnect and retry with backoff',
  CONNECTION_CLOSED: 'the server behind {tool} went away; read its stderr, restart it and reconnect',
  ENOTFOUND: 'the host name that {tool} uses did not resolve; check its spelling and DNS',
  EHOSTUNREACH: '{tool} has no route to its host; check the network, proxy and firewall',
  EADDRINUSE: 'the port that {tool} wants is taken; stop its holder or choose another',
  CERT_HAS_EXPIRED:
    "{tool} does not trust the server's certificate; renew it, or name its issuer in NODE_EXTRA_CA_CERTS",
  '-32601': 'the server does not offer {tool}; list its tools and check the name',
  '-32700': 'the server could not parse the message of {tool}; check what else writes to the stream',
  ENOENT: 'the path given to {tool} does not exist; check it and the working folder',
  EISDIR: '{tool} was given a folder where it needs a file',
  EEXIST: 'something is already at the path given to {tool}; remove it or choose another',
  EACCES: '{tool} lacks permission; check the owner and mode of the path',
  EROFS: '{tool} wrote to a read-only file system; give it a writable path',
  ENOSPC: 'free some disk space before retrying {tool}',
  EMFILE: '{tool} ran out of file descriptors; close files and sockets, or raise ulimit -n',
  EBUSY: 'another process holds what {tool} needs; wait for it or stop it',
  EIO: 'the disk under {tool} failed; read the system log',
  ENOMEM: '{tool} ran out of memory; give it more, or less to do at once',
  EXIT_124: 'the command in {tool} timed out; shorten it or raise the timeout',
  EXIT_126: 'the command in {tool} is not executable; check its mode',
  EXIT_127: 'the command in {tool} was not found; install it or correct PATH',
  EXIT_137: 'the command in {tool} was killed, often for memory; check its limit',
  DENIED: '{tool} was denied; allow it in the permission rules, or have the bot take another way',
  INTERRUPTED: '{tool} was interrupted; check what it left half done before running it again',
  UNKNOWN_TOOL: 'the model called {tool}, which does not exist; check the list of tools and the prompt',
  STRAY_OUTPUT: 'the MCP server wrote a line to stdout that is no message; send its logs to stderr',
  STREAM_INCOMPLETE:
    'the stream of {tool} ended before its last event; retry, and check the timeouts of any proxy on the way',
  STEP_LIMIT: 'the agent used all its steps before it had an answer; raise the limit, or narrow the task',
};

function howItEnded({ how, code, signal, likely }: Ending): string {
  const status = code ? ` with status ${code}` : '';
  return {
    closed: 'closed its recorder',
    exit: `exited${status}`,
    drained: `had nothing left to wait for, and ended${status}`,
    uncaught: 'died of an uncaught error',
    signal: `was ended by ${signal ?? 'a signal'}`,
    'out-of-memory': `${likely ? 'most likely ' : ''}ran out of memory`,
    reboot: 'went down with its machine',
    killed: signal ? 'was killed before it had stopped' : 'was killed, and the trail cannot tell by what',
  }[how];
}

export const en = {
  advice,
  titles: { place: 'In the code', cause: 'Cause', leads: 'Leads', waits: 'Waiting for', fix: 'What to change' },
  entry: (n: number) => `entry ${n}`,
  place: (site: string, where: string, isChanged: boolean) =>
    `${site}, ${where}${isChanged ? ' (the file may have changed since it ran, so its source is left out)' : ''}`,
  stack: (where: string) => `The stack ${where}`,
  markdown: {
    input: "The run's input",
    calls: 'The calls of the run (UTC)',
    versions: 'Versions',
    rerun: 'To rerun it',
    readFirst:
      'Read this before you paste it: it may hold your source, your paths and what your users sent, and redaction can miss a secret.',
  },
  where: {
    thrown: 'where the error was thrown',
    called: (tool: string) => `where ${tool} was called`,
    blocked: 'where the event loop was blocked',
    allocated: 'where the memory was allocated',
    exited: 'where process.exit was called',
    waiting: 'where the bot was waiting',
  },
  step: {
    failed: (tool: string, details: string) => `the call ${tool} failed${details}`,
    requestFailed: (tool: string, details: string) => `the request ${tool} failed${details}`,
    slow: (tool: string) => `the call ${tool} was slow`,
    open: (tool: string) => `${tool} began, and has no result`,
    logged: (details: string) => `the bot logged an error${details}`,
    uncaught: (details: string) => `an error went uncaught${details}`,
    runThrew: (details: string) => `the run ended with an error${details}`,
    froze: (guard: string) => `the bot was frozen by ${guard}`,
    again: (clause: string) => `${clause} again`,
  },
  inRun: (tool: string, run: string) => `${tool} in run ${run}`,
  inPackage: (name: string, place: string, own: Optional) =>
    `the package ${name}, at ${place}${part(', reached from ', own)}`,

  // Clauses, of which `sentence` and the links make sentences.
  failed: ({ tool, count, fault, details, latest }: Failures) =>
    `${tool} failed${repeated(count)}${part(' with ', fault && FAULTS[fault])}${details}${part(', most recently', latest)}`,
  logged: (error: string, count: number, place: Optional) =>
    `the error${error}${part(' at ', place)} was logged${repeated(count)}`,
  thrown: (details: string, count: number, place: Optional) =>
    `an error was thrown${repeated(count)} and nothing caught it${details}${part(' at ', place)}`,
  rejected: (details: string, count: number, place: Optional) =>
    `a promise was rejected${repeated(count)} and nothing handled it${details}${part(' at ', place)}`,
  runThrew: (run: string, details: string, place: Optional) =>
    `run ${run} threw an error${details}${part(' at ', place)}`,
  mismatched: (check: string, details: string) => `the bot's check ${check} failed${details}`,
  wasSlow: (tool: string, took: string, usual: string) => `${tool} took ${took} where it usually takes ${usual}`,
  ended: (ending: Ending) =>
    `the process ${ending.signal && ending.how !== 'signal' ? `got ${ending.signal} and ` : ''}${howItEnded(ending)}`,
  exited: (code: number, signal: Optional, caller: Optional) =>
    `the process exited with status ${code}${part(' after ', signal)}${part(', by a process.exit in ', caller)}`,

  /** A clause that begins with a tool's name keeps its case. */
  sentence: (clause: string) =>
    `${clause.replace(/^(an?|the|run|while) /, (word) => word[0]!.toUpperCase() + word.slice(1))}.`,
  because: (fact: string, cause: string) => `${fact}, because ${cause}`,
  rightAfter: (fact: string, cause: string) => `${fact}, right after ${cause}`,
  during: (fact: string, tool: string) => `${fact}, while ${tool} had not returned`,
  unrecovered: (failures: string) => `${failures} and did not recover`,
  noRecoveryLogged: (errors: string) => `${errors}, and the log shows no recovery`,
  recovered: (failures: string, n: number) => `${failures}, and was back to normal at entry ${n}`,
  intermittent: (failures: string, failed: number, calls: number) =>
    `${failures}; ${failed} of its last ${calls} calls failed`,

  whileServed: (clause: string) => `while it was served, ${clause}`,

  // What happened
  requestFailed: (tool: string, run: Optional, details: string, count: number, byThen: boolean) =>
    `${tool} failed${details}${part(' in run ', run)}${count > 1 ? `, one of ${count} such requests${byThen ? ' by then' : ''}` : ''}.`,
  unanswered: (request: string) => `It was made for ${request}, which has not been answered.`,
  seenMeanwhile: (note: string) => `Seen meanwhile: ${note}.`,
  noCause: 'Its cause was not recorded.',
  cameAgain: (count: number, byThen: boolean) =>
    `This failure ${byThen ? 'had come' : 'came'} ${times(count)}${byThen ? ' by then' : ''}.`,
  runsFailed: (runs: number, byThen: boolean) => `${runs} runs failed in this way${byThen ? ' by then' : ''}.`,
  outOfMemory: (isLikely: boolean, growth: Growth | undefined) =>
    `The process ${isLikely ? 'most likely ' : ''}ran out of memory and died${
      growth
        ? `: its ${growth.isContainer ? 'memory' : 'heap'} grew from ${growth.from} MB to ${growth.to} MB in ${growth.time}, with a limit of ${growth.limit} MB`
        : ''
    }.`,
  allocated: (place: string, caller: Optional, dependency: Optional, percent: number, megabytes: number) =>
    `Of the ${megabytes} MB that the heap gained while it was sampled, ${percent}% was allocated in ${place}${caller ? ` or in its caller ${caller}` : ' or in a function that it calls'}${part(', by the package ', dependency)}.`,
  outsideHeap: 'Most of the growth was outside the heap, in Buffers or native memory.',
  blocked: (time: Optional, place: Optional, hasEnded: boolean) =>
    `The event loop was blocked${part(' for at least ', time)}${part(' in ', place)}, ${hasEnded ? 'and then ran again' : 'so the bot could do nothing else'}.`,
  looped: (tools: string, rounds: number, result: string, isCut: boolean) =>
    `The model went round in circles: it called ${tools} ${isCut ? 'at least ' : ''}${rounds} times, and the result${result} never changed.`,
  froze: (guard: string, decision: Optional, hasCause: boolean) =>
    `The guard ${guard} ${hasCause ? 'then ' : ''}froze the bot${decision ? ` (${decision})` : ''}.`,
  hung: (tool: string, waited: string, usual: Optional) =>
    `${tool} hung: it had not returned after ${waited}${part(', and usually takes ', usual)}.`,
  stalled: (tool: string, waited: string) =>
    `The reply to ${tool} began and then stalled: nothing more came for ${waited}.`,
  unreturned: (tool: string, waited: Optional) =>
    `${tool} had not returned when the trail ended${waited ? `, ${waited} after it began` : ''}.`,
  resultMayBeGone: (tool: string) =>
    `${tool} has no result, and its outcome is unknown: that entry may be among those that are gone.`,
  silent: (tool: string, every: string, time: string, hadBegun: boolean) =>
    `${tool} ${hadBegun ? 'fell silent' : 'never began'}: it is expected every ${every}, and nothing came for ${time}.`,
  idle: (tool: string) => `The bot went silent after ${tool}, for longer than its watchdog allows.`,
  neverBegan: 'The bot recorded nothing for longer than its watchdog allows.',
  overTokens: (run: Optional, tokens: number, calls: number) =>
    `${run ? `Run ${run}` : 'The bot'} used more tokens than its watchdog allows: ${tokens} in the ${calls} model calls of this trail.`,
  unsettled: (place: Optional) =>
    `The process ended with status 13: it was waiting${part(' at ', place)} on a promise that nothing was left to settle.`,
  calledAt: (tool: string, place: string) => `${tool} was called at ${place}.`,
  retried: (count: number, early: number) =>
    `The bot tried again ${times(count)}${early ? `, and ${early} of those tries came sooner than it was told to wait` : ''}.`,

  // With no fact
  calm: (sources: string[], leads: number, isWaiting: boolean) =>
    `${leads || isWaiting ? 'No failure stands' : 'Nothing went wrong'} in ${
      sources.length > 0 ? `what was watched (${sources.join(', ')})` : 'what the bot recorded'
    }${leads ? `, but there ${leads === 1 ? 'is a lead' : `are ${leads} leads`}` : ''}.`,
  lastActive: (time: string, isRunning: boolean) =>
    `The bot last did something ${time} ${isRunning ? 'ago' : 'before the trail ends'}.`,
  interrupted: (run: string) => `Run ${run} was interrupted by the stop.`,
  earlierGone: 'That holds only for the latest entries, as earlier ones have left the ring.',
  noCalls: 'No call was recorded.',
  nothingRecorded: 'Nothing was recorded.',
  gap: (n: number) =>
    `No failure stands in the intact entries, but some are damaged or gone at entry ${n}, so the trail cannot tell.`,
  cutOff: 'The end of the trail is missing, so it cannot tell how this ended.',
  mayBeStuck: 'No failure stands, but a call is open, and the trail cannot tell whether it has taken too long.',
  mayHaveRecovered: 'The log ends soon after an error, and cannot tell whether the bot recovered.',

  // Leads
  isOver: 'That is over.',
  open: (tool: string, count: number, time: string) =>
    `${tool} has been open for ${time}${count > 1 ? `, the longest of its ${count} open calls` : ''}.`,
  stoppedComing: (tool: string, count: number, every: string, time: string) =>
    `${tool} came ${count} times, about every ${every}, and then not for ${time}.`,
  keptGrowing: (isHeap: boolean, from: number, to: number, time: string) =>
    `The ${isHeap ? 'heap' : "process's memory"} kept growing, from ${from} MB to ${to} MB in ${time}.`,
  exitedMidCall: (tool: string, caller: Optional) =>
    `The process exited with status 0 while ${tool} was open${part(', by a process.exit in ', caller)}.`,
  exitedListening: (address: Optional, caller: Optional) =>
    `The process exited with status 0 while its server${part(' at ', address)} was listening${part(', by a process.exit in ', caller)}.`,
  drainedMidAwait: (place: string) =>
    `The process exited with status 0 while the await at ${place} was pending: nothing was left that could settle it.`,

  // Waits
  wait({ kind, count, name, place, time, delay, isInterval, longest }: Waiting): string {
    const [one, several, made] = WAITS[kind];
    const subject = count > 1 ? `${count} ${several}` : one;
    const every = part(isInterval ? ' every ' : ' of ', delay);
    const age = `, ${count > 1 ? 'the oldest ' : ''}for ${time}${part(', where earlier ones took at most ', longest)}`;
    return `${subject}${every}${name ? ` (${name})` : ''}${part(made, place)}${age}`;
  },

  // Fixes. The English is worded for the report's last line, which uses the names of a line's keys.
  fix: {
    thatOperation: 'that operation',
    said: (n: number, tool: string, message: string) => `start from n ${n}, where ${tool} said ${message}`,
    arguments: (n: number, tool: string) => `look at the arguments at n ${n}, where ${tool} failed with no message`,
    error: (n: number, message: Optional, place: Optional) =>
      place ? `look at ${place}, which threw ${message ?? 'it'}` : `look at the error${part(' ', message)} at n ${n}`,
    wait: (ms: number, tool: string) => `wait retry_after_ms (${ms}) before retrying ${tool}`,
    retriedAfter: (ms: number) => `it retried after ${ms} ms`,
    waitWasShort: (ms: number) => `waiting retry_after_ms (${ms}) was not enough`,
    promptGrew: (from: number, to: number, unit: 'tokens' | 'bytes', calls: number) =>
      `the prompt grew from ${from} to ${to} ${unit} over ${calls} calls`,
    resultAdded: (tools: string, added: number, unit: 'tokens' | 'bytes', n: number) =>
      `the result of ${tools} added ${added} ${unit} at n ${n}`,
    digest: (name: string, expected: Optional, actual: Optional) =>
      `read the state afresh before acting: digest ${name} did not match${expected && actual ? ` (expected ${expected}, got ${actual})` : ''}`,
    slow: (tool: string, ms: number, usualMs: number) =>
      `${tool} took ${ms} ms against its usual ${usualMs} ms; check what it waits on, and give it a timeout`,
    ifItComesBack: (tool: string, n: number | undefined, fix: string) =>
      n
        ? `${tool} recovered at n ${n}; if it comes back: ${fix}`
        : `the bot went on without ${tool}; if that matters: ${fix}`,
    freeze: (guard: string, decision: Optional, n: number) =>
      `no fault was outstanding; look at why ${guard} decided ${decision ?? 'to freeze'} at n ${n}`,
    memory: (isContainer: boolean, place: Optional) =>
      `${place ? `find what keeps the objects that ${place} makes, and bound it` : 'find what the bot keeps in memory, as with --heapsnapshot-near-heap-limit=1'}; if it needs it all, raise ${isContainer ? "the container's memory limit" : '--max-old-space-size'}`,
    outsideHeap:
      'find the Buffers, streams or native objects that the bot keeps or never closes; --max-old-space-size does not limit them',
    blockAt: (place?: string) =>
      `${place ? `the event loop was blocked at ${place}; ` : ''}end the loop there, or move the work off the main thread`,
    blockAfter: (n: number, tool: Optional) =>
      `the event loop was blocked and gave no stack; ${tool ? `see whether ${tool}, which had just begun at n ${n}, is synchronous` : `look at what the bot does ${n ? `after n ${n}` : 'first'}`}`,
    loop: (tools: string) =>
      `stop the loop when ${tools} gives the same result again, and have that result tell the model what else to try`,
    timeout: (tool: string, waited: Optional) =>
      `${tool} had not returned${part(' after ', waited)}; give it a timeout, and check what it waits on`,
    neverSettles: (tool: string) =>
      `nothing was left that could settle ${tool}; find the path that neither resolves nor rejects it`,
    stalled: (tool: string) =>
      `abort ${tool} and retry it when no chunk comes for a while; a timeout on the request ends at its headers`,
    resultMayBeGone: (tool: string, n: number) =>
      `entries are gone at n ${n}, and the result of ${tool} may be among them; see first whether it ended`,
    diedDuring: (tool: string) =>
      `the process died during ${tool}; look for a kill, an out-of-memory end or a power cut`,
    crashedDuring: (tool: string) =>
      `the process crashed during ${tool}; look at the native addon that it uses, and at the input of this call`,
    unanswered: (tool: string) => `find the path in the handler or the middleware of ${tool} that sends no answer`,
    savedRun: (run: string) => `see its calls and its error with blackbox report --run ${run}`,
    unlogged: (tool: string) => `have the handler of ${tool} log the error that it answers for`,
    checkWrite: 'see whether the write took effect before repeating it',
    silent: (tool: string, every: string) =>
      `reconnect or restart what feeds ${tool} when it is silent for ${every}; a connection can die without an error`,
    idle: (tool: string, n: number) => `the bot went silent after ${tool} at n ${n}; look for a wait that nothing ends`,
    neverBegan: 'look for a wait that nothing ends',
    firstWait: (wait: string) => `if the bot is stuck, look first at ${wait}`,
    tokens: 'limit the steps of the model, and shorten what is sent to it again at each step',
    exit: (code: number, caller: Optional) =>
      caller
        ? `look at why ${caller} called process.exit(${code})`
        : `read what the bot last printed, on stdout too, for why it ended with status ${code}`,
    unsettled: (place: Optional) =>
      place
        ? `find the path that neither resolves nor rejects what is awaited at ${place}`
        : 'find the top-level await after the last recorded call, and the path that neither resolves nor rejects it',
    killed:
      'ask the supervisor or the kernel log what ended the process; blackbox record keeps the signal only of its own child',
    crashed: "read the bot's stderr; such a signal often comes from a native addon",
    signalled: 'find who sent the signal: a supervisor whose grace period ran out, or the kernel when memory is short',
    rebooted: 'find why the machine went down, and have the bot start with it',
    stderr: "read the error on the bot's stderr",
    nothingRecorded: 'nothing was recorded; check that the bot records its calls in this folder',
    gap: (n: number, isChainWhole: boolean) =>
      `no fault in the intact entries; ${isChainWhole ? 'entries were lost' : 'the chain breaks'} at n ${n}, so look there`,
  },
};

export type Phrases = typeof en;
export type AdviceName = keyof typeof advice;
