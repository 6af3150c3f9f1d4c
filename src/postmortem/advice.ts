/** Advice by code. `{tool}` stands for the tool's name. */
const ADVICE: [codes: string, advice: string][] = [
  // Game arenas
  [
    'RATE_LIMITED HTTP_429 rate_limit rate_limit_exceeded',
    'call {tool} less often, and back off when it is rate limited',
  ],
  ['KEY_EXPIRED', 'renew the key before calling {tool} again; retrying with the expired one cannot work'],
  ['KEY_REVOKED', 'get a new key and find out why this one was revoked; do not retry {tool} with it'],
  ['MISSING_KEY', 'send the key with {tool}; check that the bot loads it at start'],
  ['NOT_YOUR_MATCH', 'check the match id sent to {tool}, and that this key joined that match'],
  ['MATCH_OVER', 'stop calling {tool} once the match is over; read the final state and leave'],
  ['ILLEGAL_MOVE', 'read the state again and choose a legal move before retrying {tool}'],
  [
    'BAD_REQUEST HTTP_400 HTTP_422 -32600 -32602 InputValidationError',
    'check the arguments of {tool} against its schema',
  ],

  // HTTP
  ['HTTP_401 authentication_failed invalid_api_key', 'renew or correct the credentials sent with {tool}'],
  ['HTTP_402 billing_error insufficient_quota', 'check the billing or quota of the account behind {tool}'],
  ['HTTP_403', 'give the credentials of {tool} the permission they lack; retrying cannot work'],
  ['HTTP_404 HTTP_410', 'check the address or id sent to {tool}: the server has no such thing'],
  ['HTTP_405 HTTP_406 HTTP_415', 'check the method and content type of {tool}'],
  ['HTTP_409 HTTP_412', 'read the state again before retrying {tool}: it changed under the bot'],
  ['HTTP_413 HTTP_414 HTTP_431', 'send less in one {tool} call'],
  ['HTTP_502 HTTP_503 overloaded', 'the server behind {tool} is down or overloaded; retry with backoff'],
  ['HTTP_3xx', 'follow the redirect, or give {tool} the new address'],
  ['HTTP_4xx', 'the server refused the request; correct it before retrying {tool}'],
  ['HTTP_5xx -32603 server_error', "the server behind {tool} failed; retry with backoff, and read the server's log"],

  // The network
  [
    'ETIMEDOUT ESOCKETTIMEDOUT UND_ERR_CONNECT_TIMEOUT UND_ERR_HEADERS_TIMEOUT UND_ERR_BODY_TIMEOUT ' +
      'HTTP_408 HTTP_504 REQUEST_TIMEOUT TIMEOUT TimeoutError -32001',
    '{tool} timed out; check the server or raise the timeout, and see whether it took effect before retrying',
  ],
  ['ECONNREFUSED', 'nothing listens where {tool} connects; start the server, or correct the host and port'],
  [
    'ECONNRESET ECONNABORTED EPIPE UND_ERR_SOCKET ERR_STREAM_PREMATURE_CLOSE',
    'the other side dropped the connection of {tool}; reconnect and retry with backoff',
  ],
  ['CONNECTION_CLOSED -32000', 'the server behind {tool} went away; read its stderr, restart it and reconnect'],
  ['ENOTFOUND EAI_AGAIN', 'the host name that {tool} uses did not resolve; check its spelling and DNS'],
  ['EHOSTUNREACH ENETUNREACH ENETDOWN', '{tool} has no route to its host; check the network, proxy and firewall'],
  ['EADDRINUSE', 'the port that {tool} wants is taken; stop its holder or choose another'],
  [
    'CERT_HAS_EXPIRED DEPTH_ZERO_SELF_SIGNED_CERT SELF_SIGNED_CERT_IN_CHAIN UNABLE_TO_VERIFY_LEAF_SIGNATURE ' +
      'UNABLE_TO_GET_ISSUER_CERT_LOCALLY ERR_TLS_CERT_ALTNAME_INVALID',
    "{tool} does not trust the server's certificate; renew it, or name its issuer in NODE_EXTRA_CA_CERTS",
  ],
  ['-32601', 'the server does not offer {tool}; list its tools and check the name'],
  ['-32700', 'the server could not parse the message of {tool}; check what else writes to the stream'],

  // Files and processes
  ['ENOENT ENOTDIR', 'the path given to {tool} does not exist; check it and the working folder'],
  ['EISDIR', '{tool} was given a folder where it needs a file'],
  ['EEXIST ENOTEMPTY', 'something is already at the path given to {tool}; remove it or choose another'],
  ['EACCES EPERM', '{tool} lacks permission; check the owner and mode of the path'],
  ['EROFS', '{tool} wrote to a read-only file system; give it a writable path'],
  ['ENOSPC EDQUOT', 'free some disk space before retrying {tool}'],
  ['EMFILE ENFILE', '{tool} ran out of file descriptors; close files and sockets, or raise ulimit -n'],
  ['EBUSY', 'another process holds what {tool} needs; wait for it or stop it'],
  ['EIO', 'the disk under {tool} failed; read the system log'],
  ['ENOMEM', '{tool} ran out of memory; give it more, or less to do at once'],
  ['EXIT_124', 'the command in {tool} timed out; shorten it or raise the timeout'],
  ['EXIT_126', 'the command in {tool} is not executable; check its mode'],
  ['EXIT_127', 'the command in {tool} was not found; install it or correct PATH'],
  ['EXIT_137', 'the command in {tool} was killed, often for memory; check its limit'],

  // People and the bot itself
  ['DENIED', '{tool} was denied; allow it in the permission rules, or have the bot take another way'],
  ['INTERRUPTED', '{tool} was interrupted; check what it left half done before running it again'],
  ['CANCELLED ABORT_ERR AbortError', "{tool} was cancelled by its caller; check the caller's timeout or abort signal"],
  ['UNKNOWN_TOOL', 'the model called {tool}, which does not exist; check the list of tools and the prompt'],
];

const BY_CODE = new Map(ADVICE.flatMap(([codes, advice]) => codes.split(' ').map((code) => [code, advice] as const)));

/** The built-in advice for a code. An HTTP status may be `HTTP_429`, `429` or `"429"`. */
export function adviceFor(code: string | number): string | undefined {
  const status = /^(?:HTTP_)?([345]\d\d)$/.exec(String(code))?.[1];
  return status ? (BY_CODE.get(`HTTP_${status}`) ?? BY_CODE.get(`HTTP_${status[0]}xx`)) : BY_CODE.get(String(code));
}
