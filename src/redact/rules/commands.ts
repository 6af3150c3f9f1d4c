import type { Span } from '../marks.js';
import type { Verdict } from './names.js';
import { findOperand } from './operand.js';
import type { Scan } from './scan.js';

interface Command {
  program: RegExp;
  /** Searched in the rest of the command; ends where the secret starts. */
  flag: RegExp;
  verdict?: Verdict;
}

/** Programs that take a secret by position, or after a flag that does not name it. */
export const COMMANDS: Record<string, Command> = {
  'user and password': {
    program: /curl|https?(?= )|xh|lftp|wget/,
    flag: /\s(?:-[a-zA-Z]{0,4}[uUa]|--(?:proxy-)?user|--auth)[ =]?["']?[^\s:,"'-][^\s:,"']{0,100}[:,](?!\/\/)/g,
  },
  'a token as the user': {
    program: /curl/,
    flag: /\s(?:-u|--user) ?["']?(?=[^\s:]{16,200}:["']?(?:\s|$))/g,
    verdict: 'doubtful',
  },
  'no user, only a password': { program: /curl/, flag: /\s(?:-u|--user) ?["']?:/g },
  cookies: { program: /curl/, flag: /\s-b /g, verdict: 'cookie' },
  '-p with the password attached': {
    program: /mysql\w{0,8}|mariadb(?:-\w{1,8})?|7z[az]?|(?:un)?rar/,
    flag: /\s-p(?=\S)/g,
  },
  '-p after login': {
    program: /(?:docker|podman|buildah|skopeo|oras|registry|az|cf|oc|nerdctl|crane auth) login/,
    flag: /\s-p[ =]?/g,
  },
  '-p': {
    program: /mongo(?:sh|dump|restore|export|import)?|cqlsh|cypher-shell|useradd|usermod|rabbitmqadmin|evil-winrm/,
    flag: /\s-p ?/g,
  },
  '-p before another command': { program: /sshpass/, flag: /^ +-p ?/g },
  '-P': { program: /sqlcmd|bcp|[io]sql|(?:un)?zip|ipmitool|mosquitto_[ps]ub/, flag: /\s-P ?/g },
  '-a': { program: /(?:redis|valkey|keydb)-cli/, flag: /\s(?:-a|auth|AUTH) /g },
  '-w': { program: /ldap[a-z]{3,8}|security add-\w{1,10}-password/, flag: /\s-w ?/g },
  '-t': { program: /doctl|codecov|snyk|flyctl|vercel/, flag: /\s-t /g, verdict: 'doubtful' },
  SNMP: { program: /snmp[a-z]{3,8}/, flag: /\s-[cAX] /g },
  Samba: { program: /smbclient|rpcclient/, flag: /\s(?:-U|--user)[ =]?["']?[^\s%]{1,100}%/g },
  OpenSSL: { program: /openssl/, flag: /\s(?:["']?pass:|-[kK] |-hmac )/g },
  'ssh-keygen': { program: /ssh-keygen/, flag: /\s-[NP] /g },
  htpasswd: {
    program: /htpasswd/,
    flag: /^ -(?:[a-zA-Z]{0,3}(?:nb|bn|nBb|bBn|Bnb)[a-zA-Z]{0,3}|[a-zA-Z]{0,3}b[a-zA-Z]{0,3} \S{1,200}) \S{1,100} /g,
  },
  'after a user': {
    program: /rabbitmqctl (?:add_user|change_password)|net user|cf auth|mc alias set \S{1,40} \S{1,200}/,
    flag: /^ \S{1,100} (?!\/)/g,
  },
  'net use': { program: /net use/, flag: /\s\/user:\S{1,100} (?!\/)/gi },
  'after login': {
    program: /(?:vault|wandb|cargo|snyk) (?:login|auth)|add-authtoken/,
    flag: /^ (?!-)/g,
    verdict: 'doubtful',
  },
  'a stored secret': {
    program: /secret set|secrets? create|put-parameter(?=.{0,300}SecureString)/,
    flag: /\s(?:--body|-b|--value|--from-literal[ =][\w.-]{1,100}(?==))[ =]/g,
  },
  'Kubernetes secret': { program: /create secret/, flag: /\s--from-literal[ =]["']?(?!user(?:name)?=)[\w.-]{1,100}=/g },
};

const REST_OF_COMMAND = /(?:[^\n;|&\\]|\\[^]|[;|&](?![\s&|])){0,2000}/y;
const PIPED =
  /\b(?:echo(?: -n)?|printf(?: ["']?%s["']?)?) +(?=\S[^|\n]{0,500}\|[^|\n]{0,200}?(?:-stdin|sudo -S|chpasswd|passwd |--with-token|secrets? (?:put|set|create)|--passphrase-fd))/g;

let programs: [RegExp, Command][] | undefined;
let anyProgram: RegExp | undefined;

const asWord = (source: string, flags: string): RegExp => new RegExp(`\\b(?:${source})(?:\\.exe)?(?= )`, flags);

export function findInCommands(text: string, scan: Scan, found: Span[]): void {
  if (text.includes('|')) {
    for (const { 0: lead, index } of text.matchAll(PIPED))
      findOperand(text, index + lead.length, 'secret', 'word', scan, found);
  }
  programs ??= Object.values(COMMANDS).map((command) => [asWord(command.program.source, 'g'), command]);
  anyProgram ??= asWord(programs.map(([, { program }]) => program.source).join('|'), '');
  if (!anyProgram.test(text)) return;
  for (const [program, command] of programs) {
    program.lastIndex = 0;
    while (program.test(text)) program.lastIndex = findInArguments(text, program.lastIndex, command, scan, found);
  }
}

function findInArguments(text: string, at: number, command: Command, scan: Scan, found: Span[]): number {
  REST_OF_COMMAND.lastIndex = at;
  const rest = REST_OF_COMMAND.exec(text)![0];
  let end = at;
  for (const { 0: flag, index } of rest.matchAll(command.flag)) {
    const valueAt = at + index + flag.length;
    if (valueAt >= end) end = findOperand(text, valueAt, command.verdict ?? 'secret', 'word', scan, found);
  }
  return Math.max(end, at + rest.length);
}
