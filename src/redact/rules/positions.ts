// Secrets that only their position gives away: in a URL, a statement, or the arguments of a known program.
import type { Span } from '../marks.js';
import { isOpaque, isTemplate, looksLikePassword, namesASecret } from './looks.js';
import type { Verdict } from './names.js';
import { findOperand } from './operand.js';

/**
 * Texts of which one must be present, as a cheap test; a pattern whose last matching group is the secret;
 * and what the secret must also pass. By default, that it is no placeholder.
 */
type Place = [hints: string[], pattern: RegExp, test?: (secret: string) => boolean];

export const PLACES: Record<string, Place> = {
  // The password runs to the `@` before the host, since people leave `@`, `#` and `/` in it unescaped.
  'user and password in a URL': [
    ['@'],
    /:\/\/[^\s:/?#"'[]{0,100}:(?!\d{1,5}[/?#,])((?:(?!:\/\/)[^\s"]){1,1000}?)@(?![^\s@/?"',]{0,100}@|[^\s@."',]{0,60}@)/dg,
  ],
  'a token as the user': [
    ['@'],
    /:\/\/(?:([\w.~%+=-]{4,1000}):(?:x-oauth-basic)?|(?<=https?:\/\/)(\w{0,12}(?:token|key|secret|\d{3})\w{0,12})|([\w.~%+=-]{16,1000}))@/dgi,
    (user) => isOpaque(user) || namesASecret(user),
  ],
  // Not an address after a label, as in `to:ada@example.com`, nor a package's version or an image's digest.
  'user, password and host with no scheme': [
    ['@'],
    /@(?<=(?:^|[\s"'`=(]|(?<!:)\/\/)(?!(?:mailto|sips?|xmpp|npm|patch|git|to|from|b?cc|e?mail|acct|author|group|serviceAccount):|\d{4}-)[\w.%-]{1,64}:(?!\/\/|:)([^\s/"']{3,64}|[^\s"']{3,200}(?=@(?:tcp|unix)\())@)(?:(?:tcp|unix)\(|\/|localhost|(?:\d{1,3}\.){3}\d|(?!sha\d)[a-z\d][\w-]{0,63}(?:\.[a-z]|[\w.-]{0,100}(?::\w|\/)))/dgi,
  ],
  'Oracle DSN': [
    ['oracle:', 'sqlplus', 'pdp '],
    /(?:jdbc:oracle:\w{1,8}:|\b(?:sqlplus|expdp|impdp) (?:-\w )?)\w{1,64}\/(\S{1,200})@/dg,
  ],
  '.pgpass line': [
    [':'],
    /^[\w.*-]{1,253}:(?:\d{4,5}|\*):[A-Za-z_*][\w*-]{0,63}:[A-Za-z_*][\w*-]{0,63}:(\S{1,256})$/dgm,
  ],
  'Slack webhook': [['hooks.slack'], /hooks\.slack\.com\/[a-z]{1,12}\/(?:[A-Z\d]{1,20}\/){1,3}(\w{8,400})/dg],
  'a key in a URL’s path': [
    ['/'],
    /\/(?:(?:\/hooks?\.[\w.-]{1,60}|IncomingWebhook|web-?hooks?\w{0,2}|hooks?)\/(?:(?:[a-z-]{1,20}|[\dA-Z]{1,20})\/){0,5}|(?:(?<=(?:infura\.io|alchemy(?:api)?\.(?:com|io))(?:\/ws)?\/)v\d|with\/key|api-?key|token|reset(?:-password)?|password-reset|magic(?:-link)?|verify|invite|v1\/input)\/|(?<=(?:quiknode\.pro|hc-ping\.com)\/))(?!0x|[\w@/-]{0,100}\.[a-z])([\w@/-]{12,400})/dg,
    looksLikePassword,
  ],
  'Bearer and a token': [
    ['earer ', 'EARER '],
    /\bbearer {1,9}([\w.~+/|:!$-]{3,4000}={0,2})(?<![.:!])(?![\w="])/dgi,
    (token) =>
      !isTemplate(token) &&
      !token.includes('://') &&
      (/\d|_.*[a-z]|(?<!^(?:access|api|auth|id|jwt|bearer)?-?)[Tt]oken$/.test(token) || isOpaque(token)),
  ],
  'Bearer and one word': [
    ['earer '],
    /earer (?<=Bearer |(?:^|["'])bearer (?=\S{3,200}(?:$|["'])))(?!(?:[Tt]okens?|TOKEN|JWT|[Aa]uth[a-z]{0,12}|[a-z]{1,3}|scheme|header|prefix|format|value|type|credentials?|bonds?|with|from)(?![\w-]|[.:]\w)|\w{1,20}="|[$#]?[{(<])([^\s"'`\\,;)]{3,200})(?<![.:])/dg,
  ],
  'Basic and a login': [['Basic '], /\bBasic {1,9}([A-Za-z\d+/]{8,4000}={0,2})/dg, looksLikePassword],
  // A key with a line break in it is refused by `Headers` and by node-fetch, before any request exists.
  'a header that a client refuses': [
    ['header value'],
    /"(?:[Bb]earer |Basic |Bot )?([^"]{1,4000})" is an invalid header value|(?:^|Error: )(?:Bearer )?((?:(?!Error: )[^]){1,1000}?) is not a legal HTTP header value/dg,
    (value) => value.split(/\s+/).some(isOpaque),
  ],
  'SQL and PowerShell passwords': [
    ['IDENTIFIED', 'identified', 'SecureString'],
    /\b(?:identified (?:with \w{1,40} )?(?:by|as)(?: password)?|ConvertTo-SecureString(?: -String)?) {1,9}(?:'((?:[^'\n]|''){1,256})'|"([^"\n]{1,256})")/dgi,
  ],
  'SQL keyword and password': [
    ['PASSWORD', 'SECRET ', 'IDENTIFIED BY', "password '", 'password "'],
    /\b(?:(?:PASSWORD(?: FOR \S{1,100} =)?|SECRET|(?:with|encrypted|login|set|user \S{1,64}) password)(?: |\()[NE]?(?:'((?:[^'\n]|''){1,256})'|"([^"\n]{1,256})")(?![\w'])|IDENTIFIED BY (?!RANDOM|PASSWORD|VALUES)(\w{1,64}))/dg,
  ],
  'a line of Redis or FTP that logs in': [
    ['AUTH ', 'PASS '],
    /(?:^|> |HELLO \d )AUTH (?![A-Z\d-]{2,12}\r?$|(?:failed|failure|error|ok|required|command)\b)(?:[\w-]{1,64} )?([^\s"']{1,400})\r?$|^PASS (?<=USER \S{1,64}\r?\nPASS )(\S{1,400})/dgm,
  ],
  'user and password in a call': [
    ["', '", '", "', "','", '","'],
    /\((?<=(?:auth|login|authenticate|credentials?|getConnection|mysqli(?:_connect)?|PDO)\()(?:[^,()\n]{1,200}, ?)?["'][^"'\n]{1,100}["'], ?["']([^"'\n]{1,200})["']\)/dgi,
  ],
  'Redis, FTP and IMAP logins': [
    ['AUTH ', 'LOGIN ', 'PASS '],
    /\b(?:AUTH(?: PLAIN| default)?|PASS(?! \S{0,100}[Tt]est)|LOGIN \S{1,100}) ([^\s"'\\]{6,400})/dg,
    isOpaque,
  ],
  'piped into a program that reads a secret': [
    ['-stdin', 'sudo -S', 'passwd', '--with-token', '| gh secret', '| wrangler secret', '--passphrase-fd'],
    /\b(?:echo(?: -n)?|printf(?: ["']?%s["']?)?) (?:'([^'\n]{1,300})'|"([^"\n]{1,300})"|([^\s|](?:[^\n|]{0,300}[^\s|])?)) ?\|[^|\n]{0,200}?(?:-stdin|sudo -S|passwd\b|--with-token|secrets? (?:put|set|create)|--passphrase-fd)/dg,
  ],
};

/** Searched in what follows the program's name; ends where the secret starts. */
type Flag = readonly [lead: RegExp, verdict?: Verdict];

const USER_AND_PASSWORD =
  /\s(?:-[a-zA-Z]{0,4}[uUa]|--(?:proxy-)?user|--auth)(?: {1,9}|=)?["']?(?!-)[^\s:,"']{0,100}["']?[:,](?!\/\/)/g;

/** Programs that take a secret by position, or after a flag that does not name it. The patterns have no capturing groups. */
export const COMMANDS: Record<string, [program: RegExp, ...flags: Flag[]]> = {
  curl: [
    /curl/,
    [/\s(?:-u|--user) {0,9}["']?(?=[^\s:]{8,200}:["']?(?:\s|$))/g, 'doubtful'],
    [USER_AND_PASSWORD],
    [/\s-b {1,9}/g, 'cookie'],
  ],
  'user and password': [/https?|xh|lftp/, [USER_AND_PASSWORD]],
  MySQL: [
    /mysql\w{0,8}|mariadb(?:-\w{1,8})?|7z[az]?|(?:un)?rar/,
    [/\s-p(?=\S)/g],
    [/(?<=^(?: +-\S+(?: +\w+)?){0,4}) +password {1,9}/g],
  ],
  '-p': [
    /(?:docker|podman|buildah|skopeo|oras|registry|az|cf|oc|nerdctl|crane auth) login|mongo(?:sh|dump|restore|export|import)?|cqlsh|cypher-shell|useradd|usermod|rabbitmqadmin|twine/,
    [/\s-p(?: {1,9}|=)?/g],
  ],
  '-p before another command': [/sshpass/, [/(?:^|sshpass) {1,9}-p {0,9}/g]],
  '-P': [/sqlcmd|bcp|[io]sql|(?:un)?zip|ipmitool|mosquitto_[ps]ub/, [/\s-P {0,9}/g]],
  '-a': [/(?:redis|valkey|keydb)-cli/, [/\s(?:-a|auth|AUTH) {1,9}/g]],
  '-w': [/ldap[a-z]{3,8}|security add-\w{1,10}-password/, [/\s-w {0,9}/g]],
  '-t': [/doctl|codecov|flyctl|vercel/, [/\s-t {1,9}/g, 'doubtful']],
  SNMP: [/snmp[a-z]{3,8}/, [/\s-[cAX] {1,9}/g]],
  Samba: [/smbclient|rpcclient/, [/\s(?:-U|--user)(?: {1,9}|=)?["']?[^\s%]{1,100}%/g]],
  OpenSSL: [/openssl/, [/\s(?:["']?pass:|-[kK] {1,9}|-hmac {1,9})/g]],
  'ssh-keygen': [/ssh-keygen/, [/\s-[NP] {1,9}/g]],
  // With -n it takes no file.
  htpasswd: [/htpasswd/, [/^ -(?=\w{0,4}b)(?:(?=\w{0,4}n)\w{1,5}|\w{1,5} \S{1,200}) \S{1,100} /g]],
  'after a user': [
    /rabbitmqctl (?:add_user|change_password)|net user|cf auth|mc alias set \S{1,40} \S{1,200}/,
    [/^ \S{1,100} (?!\/)/g],
  ],
  'net use': [/net use/, [/\s\/user:\S{1,100} (?!\/)/gi]],
  'after login': [/(?:vault|wandb|cargo|snyk) (?:login|auth)|add-authtoken/, [/^ (?!-)/g, 'doubtful']],
  'a stored secret': [
    /secret set|secrets? create|create secret|put-parameter(?=.{0,300}SecureString)/,
    [/\s(?:(?:--body|-b|--value)[ =]|--from-literal[ =]["']?(?!user(?:name)?=)[\w.-]{1,100}=)/g],
  ],
};

const PLACE_ROWS = Object.values(PLACES);
const COMMAND_ROWS = Object.values(COMMANDS);
const MAY_BE_COMMAND = /[\s"']-[A-Za-z-]|login |add[_-][ua]|net use|auth |AUTH |password |mc alias/;
const REST_OF_COMMAND = /(?:[^\n;|&\\]|\\[^]|[;|&](?![\s&|]))*/y;
// In source code, a command's words are often a list of strings.
const REST_OF_LIST = /["'](?:,\s{0,40}[[(]?(?:"[^"\n]*"|'[^'\n]*'|[\w.]+))+/y;
// `-p` of any program that is also given a user.
const USER_FLAG = /\s(?:-[uU]|--user(?:name)?)[ =]/;
const PASSWORD_FLAG = /\s-[pPwW] ?["']?([^\s"':]{8,256})/dg;
const NEAR_CHARS = 100;

let anyProgram: RegExp | undefined;

export function findByPosition(text: string, found: Span[]): void {
  for (const [hints, pattern, test] of PLACE_ROWS) {
    if (!hints.some((hint) => text.includes(hint))) continue;
    pattern.lastIndex = 0;
    for (let match; (match = pattern.exec(text));) {
      const [start, end] = match.indices!.findLast(Boolean)!;
      if (test ? test(text.slice(start, end)) : !isTemplate(text.slice(start, end))) found.push([start, end]);
    }
  }
  if (MAY_BE_COMMAND.test(text)) findInCommands(text, found);
}

function findInCommands(text: string, found: Span[]): void {
  anyProgram ??= new RegExp(
    `\\b(?:${COMMAND_ROWS.map(([program]) => `(${program.source})`).join('|')})(?:\\.exe)?(?= |["'],)`,
    'g',
  );
  const searchedUpTo: number[] = [];
  anyProgram.lastIndex = 0;
  for (let match; (match = anyProgram.exec(text));) {
    const row = match.indexOf(match.slice(1).find(Boolean)!, 1) - 1;
    // A program named again among its own arguments must not have them searched again.
    if (anyProgram.lastIndex < (searchedUpTo[row] ?? 0)) continue;
    searchedUpTo[row] = findInArguments(text, anyProgram.lastIndex, COMMAND_ROWS[row]!.slice(1) as Flag[], found);
  }
  for (const { 1: value = '', index, indices } of text.matchAll(PASSWORD_FLAG)) {
    const near = text.slice(Math.max(0, index - NEAR_CHARS), indices![1]![1] + NEAR_CHARS);
    if (USER_FLAG.test(near) && looksLikePassword(value)) found.push(indices![1]!);
  }
}

function findInArguments(text: string, start: number, flags: Flag[], found: Span[]): number {
  const isList = text[start] !== ' ';
  const pattern = isList ? REST_OF_LIST : REST_OF_COMMAND;
  pattern.lastIndex = start;
  let rest = pattern.exec(text)?.[0] ?? '';
  // A list becomes a command line of the same length. A variable in it becomes a reference.
  if (isList) rest = ` ${rest.slice(1).replace(/"[^"]*"|'[^']*'|[^"']+/g, asWords)}`;
  const [source, offset] = isList ? [rest, start] : [text, 0];
  const spans: Span[] = [];
  let searchedUpTo = start + rest.length;
  for (const [lead, verdict = 'secret'] of flags) {
    let end = 0;
    for (const { 0: flag, index } of rest.matchAll(lead)) {
      const at = start - offset + index + flag.length;
      if (at >= end) end = findOperand(source, { at, verdict, syntax: 'word' }, spans);
    }
    searchedUpTo = Math.max(searchedUpTo, offset + end);
  }
  for (const [from, to, reach] of spans) found.push([offset + from, offset + to, reach]);
  return searchedUpTo;
}

function asWords(part: string): string {
  return /["']/.test(part[0]!)
    ? ` ${part.slice(1, -1).replace(/\s/g, '_')} `
    : part.replace(/[\w.]/g, '*').replace(/[^*]/g, ' ');
}
