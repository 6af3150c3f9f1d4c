import { createPublicKey, type KeyObject } from 'node:crypto';
import { type Command, InvalidArgumentError } from 'commander';
import type { Break, Trail } from '../chain/trail.js';
import { BlackboxError } from '../errors.js';
import { verifyReceipt } from '../receipt/read.js';
import { plural } from '../printable.js';
import { nodeDisk } from '../ring/node-disk.js';
import { type Header, isSignedBy } from '../snapshot/header.js';
import { load, typeOfPath } from '../snapshot/load.js';
import { HEADER_N, readSnapshot, type Snapshot } from '../snapshot/read.js';
import { jsonOption, parseFile, pathArgument } from './arguments.js';
import { EXIT_CHECK_FAILED, print, printJson } from './output.js';
import { countEntries, isReceiptFile, readReceiptFile } from './receipt-file.js';

interface Flags {
  head?: string;
  publicKey?: string;
  json?: boolean;
}

interface Check {
  ok: boolean;
  says: string;
}

/** What was read: a ring, a snapshot or a receipt. */
interface Subject {
  ok: boolean;
  says: string[];
  json: object;
  head: string;
  /** The `n` of the line before the last that has this hash. */
  earlierN(head: string): number | undefined;
  /** A ring may have grown since its head was published. A file must end at it. */
  mayGrow: boolean;
  header?: Header;
}

const CAUSES = { torn: 'a crash cut the write', altered: 'the bytes were changed', missing: 'nothing is left of it' };

function parseHead(text: string): string {
  if (/^[0-9a-f]{16,64}$/i.test(text)) return text.toLowerCase();
  throw new InvalidArgumentError('It must be a SHA-256 in hex, or at least its first 16 digits.');
}

function parsePublicKey(pem: string): KeyObject {
  const key = createPublicKey(pem);
  if (key.asymmetricKeyType !== 'ed25519') throw new Error(`its type is ${key.asymmetricKeyType}.`);
  return key;
}

export function describeBreak({ n, cause, lines, inResults }: Break, trail?: Pick<Trail, 'runFacts'>): string {
  if (inResults) return `the results kept for a rerun ${cause}: ${CAUSES[cause]}`;
  // A run's own lines are not numbered in a row.
  const several = trail?.runFacts ? `${lines} lines from n ${n}` : `n ${n} to ${n + lines - 1}`;
  const what = n === HEADER_N ? 'the header' : lines === 1 ? `n ${n}` : several;
  return `${what} ${cause}: ${CAUSES[cause]}`;
}

function describeChain(trail: Trail): string[] {
  const { chain, entries, head, imported } = trail;
  const span = entries.length > 0 ? `, n ${entries[0]!.n} to ${entries.at(-1)!.n}` : '';
  const verdict = chain.ok
    ? `chain ok: ${plural(entries.length, 'line')}`
    : `chain broken at ${chain.brokenAt}: ${plural(entries.length, 'intact line')}`;
  const caveat = imported
    ? ['imported, source not verified: the import made this chain, and it says nothing of the log']
    : [];
  return [`${verdict}${span}, head ${head}`, ...chain.breaks.map((found) => describeBreak(found, trail)), ...caveat];
}

function trailSubject({ header, trail }: Snapshot): Subject {
  const { chain, entries, head, imported, writer } = trail;
  return {
    ...{ ok: chain.ok, says: describeChain(trail), head, header, mayGrow: writer !== undefined },
    json: { ...chain, chain, lines: entries.length, head, imported },
    earlierN: (wanted) => nBefore(entries.find(({ n, prev }) => n > 1 && prev.startsWith(wanted))),
  };
}

function receiptSubject(path: string): Subject {
  const { ok, brokenAt, problem, entries, head } = verifyReceipt(readReceiptFile(path).toString());
  const says = ok ? `ok: ${countEntries(entries.length)}, head ${head}` : `broken at ${brokenAt}: ${problem}`;
  return {
    ...{ ok, says: [`receipt ${says}`], head, mayGrow: false },
    json: { receipt: true, brokenAt, problem, lines: entries.length, head },
    earlierN: (wanted) => nBefore(entries.find(({ n, prev }) => n > 0 && prev.startsWith(wanted))),
  };
}

function fileSubject(path: string): Subject {
  return isReceiptFile(path) ? receiptSubject(path) : trailSubject(readSnapshot(nodeDisk, path));
}

function nBefore(line: { n: number } | undefined): number | undefined {
  return line && line.n - 1;
}

function checkHead({ head, earlierN, mayGrow }: Subject, wanted: string): Check {
  if (head.startsWith(wanted)) return { ok: true, says: 'head ok' };
  const n = earlierN(wanted);
  if (n === undefined) {
    const orGone = mayGrow ? ', or that line has left the ring' : '';
    return { ok: false, says: `head differs: the trail was shortened or rewritten${orGone}` };
  }
  const place = `it is that of n ${n}, and says nothing of the lines after it`;
  return { ok: mayGrow, says: `head ${mayGrow ? 'ok' : 'differs'}: ${place}` };
}

function checkSignature(header: Header | undefined, key: KeyObject): Check {
  if (header?.signature === undefined) return { ok: false, says: 'signature missing' };
  const ok = isSignedBy(header, key);
  return { ok, says: ok ? 'signature ok' : 'signature wrong: the header was changed, or another key signed it' };
}

async function verify(path: string, flags: Flags): Promise<void> {
  const isFile = typeOfPath(nodeDisk, path) === 'file';
  const key =
    flags.publicKey === undefined
      ? undefined
      : parseFile(flags.publicKey, 'an Ed25519 public key in PEM', parsePublicKey);
  if (key && !isFile)
    throw new BlackboxError(
      'BLACKBOX_BAD_OPTION',
      `${path} is a folder, and only snapshots are signed. Give one of them.`,
    );
  const subject = isFile ? fileSubject(path) : trailSubject({ trail: await load(path) });
  const headCheck = flags.head === undefined ? undefined : checkHead(subject, flags.head);
  const signature = key && checkSignature(subject.header, key);
  const checks = [headCheck, signature].filter((check) => check !== undefined);
  const ok = subject.ok && checks.every((check) => check.ok);
  if (!ok) process.exitCode = EXIT_CHECK_FAILED;
  if (flags.json) printJson({ ...subject.json, ok, headOk: headCheck?.ok, signatureOk: signature?.ok });
  else print([...subject.says, ...checks.map(({ says }) => says)]);
}

export function addVerify(program: Command): void {
  program
    .command('verify')
    .description('check the chain, and exit 1 if it is broken')
    .addArgument(pathArgument('a snapshot, a folder or a receipt'))
    .option('--head <sha256>', 'fail unless the trail has this head', parseHead)
    .option('--public-key <file>', 'fail unless this Ed25519 key signed the snapshot')
    .addOption(jsonOption())
    .action(verify);
}
