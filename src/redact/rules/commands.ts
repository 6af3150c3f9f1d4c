import type { Span } from '../marks.js';
import type { Verdict } from './names.js';
import { findOperand } from './operand.js';
import type { Scan } from './scan.js';

/** Searched in what follows the program's name; ends where the secret starts. */
type Flag = readonly [lead: RegExp, verdict?: Verdict];

interface Command {
  /** Without capturing groups. */
  program: RegExp;
  flags: Flag[];
}

const USER_AND_PASSWORD =
  /\s(?:-[a-zA-Z]{0,4}[uUa]|--(?:proxy-)?user|--auth)[ =]?["']?(?!-)[^\s:,"']{0,100}[:,](?!\/\/)/g;

/** Programs that take a secret by position, or after a flag that does not name it. */
export const COMMANDS: Record<string, Command> = {
  curl: {
    program: /curl/,
    flags: [
      [/\s(?:-u|--user) ?["']?(?=[^\s:]{16,200}:["']?(?:\s|$))/g, 'doubtful'],
      [USER_AND_PASSWORD],
      [/\s-b /g, 'cookie'],
    ],
  },
  'user and password': { program: /https?|xh|lftp/, flags: [[USER_AND_PASSWORD]] },
  '-p with the password attached': {
    program: /mysql\w{0,8}|mariadb(?:-\w{1,8})?|7z[az]?|(?:un)?rar/,
    flags: [[/\s-p(?=\S)/g]],
  },
  '-p after login': {
    program: /(?:docker|podman|buildah|skopeo|oras|registry|az|cf|oc|nerdctl|crane auth) login/,
    flags: [[/\s-p[ =]?/g]],
  },
  '-p': {
    program: /mongo(?:sh|dump|restore|export|import)?|cqlsh|cypher-shell|useradd|usermod|rabbitmqadmin/,
    flags: [[/\s-p ?/g]],
  },
  '-p before another command': { program: /sshpass/, flags: [[/(?:^|sshpass) {1,9}-p ?/g]] },
  '-P': { program: /sqlcmd|bcp|[io]sql|(?:un)?zip|ipmitool|mosquitto_[ps]ub/, flags: [[/\s-P ?/g]] },
  '-a': { program: /(?:redis|valkey|keydb)-cli/, flags: [[/\s(?:-a|auth|AUTH) /g]] },
  '-w': { program: /ldap[a-z]{3,8}|security add-\w{1,10}-password/, flags: [[/\s-w ?/g]] },
  '-t': { program: /doctl|codecov|flyctl|vercel/, flags: [[/\s-t /g, 'doubtful']] },
  SNMP: { program: /snmp[a-z]{3,8}/, flags: [[/\s-[cAX] /g]] },
  Samba: { program: /smbclient|rpcclient/, flags: [[/\s(?:-U|--user)[ =]?["']?[^\s%]{1,100}%/g]] },
  OpenSSL: { program: /openssl/, flags: [[/\s(?:["']?pass:|-[kK] |-hmac )/g]] },
  'ssh-keygen': { program: /ssh-keygen/, flags: [[/\s-[NP] /g]] },
  // With -n it takes no file.
  htpasswd: { program: /htpasswd/, flags: [[/^ -(?=\w{0,4}b)(?:(?=\w{0,4}n)\w{1,5}|\w{1,5} \S{1,200}) \S{1,100} /g]] },
  'after a user': {
    program: /rabbitmqctl (?:add_user|change_password)|net user|cf auth|mc alias set \S{1,40} \S{1,200}/,
    flags: [[/^ \S{1,100} (?!\/)/g]],
  },
  'net use': { program: /net use/, flags: [[/\s\/user:\S{1,100} (?!\/)/gi]] },
  'after login': {
    program: /(?:vault|wandb|cargo|snyk) (?:login|auth)|add-authtoken/,
    flags: [[/^ (?!-)/g, 'doubtful']],
  },
  'a stored secret': {
    program: /secret set|secrets? create|put-parameter(?=.{0,300}SecureString)/,
    flags: [[/\s(?:--body|-b|--value)[ =]/g]],
  },
  'Kubernetes secret': {
    program: /create secret/,
    flags: [[/\s--from-literal[ =]["']?(?!user(?:name)?=)[\w.-]{1,100}=/g]],
  },
};

const ROWS = Object.values(COMMANDS);
const REST_OF_COMMAND = /(?:[^\n;|&\\]|\\[^]|[;|&](?![\s&|]))*/y;
const READS_A_SECRET = /-stdin|sudo -S|passwd\b|--with-token|secrets? (?:put|set|create)|--passphrase-fd/;
const PIPED = /\b(?:echo(?: -n)?|printf(?: ["']?%s["']?)?) (?=\S[^|\n]{0,300}\|([^|\n]{0,200}))/g;

let anyProgram: RegExp | undefined;

export function findInCommands(text: string, scan: Scan, found: Span[]): void {
  if (text.includes('|') && READS_A_SECRET.test(text)) findPiped(text, scan, found);
  anyProgram ??= new RegExp(
    `\\b(?:${ROWS.map(({ program }) => `(${program.source})`).join('|')})(?:\\.exe)?(?= )`,
    'g',
  );
  const searchedUpTo: number[] = [];
  anyProgram.lastIndex = 0;
  for (let match; (match = anyProgram.exec(text));) {
    const row = match.indexOf(match.slice(1).find(Boolean)!, 1) - 1;
    // A program named again among its own arguments must not have them searched again.
    const at = Math.max(anyProgram.lastIndex, searchedUpTo[row] ?? 0);
    if (at === anyProgram.lastIndex) searchedUpTo[row] = findInArguments(text, at, ROWS[row]!.flags, scan, found);
  }
}

/** `echo … | docker login --password-stdin` */
function findPiped(text: string, scan: Scan, found: Span[]): void {
  PIPED.lastIndex = 0;
  for (let match; (match = PIPED.exec(text));) {
    if (!READS_A_SECRET.test(match[1]!)) continue;
    PIPED.lastIndex = findOperand(text, { at: PIPED.lastIndex, verdict: 'secret', syntax: 'word' }, scan, found);
  }
}

function findInArguments(text: string, start: number, flags: Flag[], scan: Scan, found: Span[]): number {
  REST_OF_COMMAND.lastIndex = start;
  const rest = REST_OF_COMMAND.exec(text)![0];
  let searchedUpTo = start + rest.length;
  for (const [lead, verdict = 'secret'] of flags) {
    let end = start;
    for (const { 0: flag, index } of rest.matchAll(lead)) {
      const at = start + index + flag.length;
      if (at >= end) end = findOperand(text, { at, verdict, syntax: 'word' }, scan, found);
    }
    searchedUpTo = Math.max(searchedUpTo, end);
  }
  return searchedUpTo;
}
