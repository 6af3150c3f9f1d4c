import { createPublicKey, type KeyObject } from 'node:crypto';
import { type Command, InvalidArgumentError } from 'commander';
import type { Break, Trail } from '../chain/trail.js';
import { BlackboxError } from '../errors.js';
import { nodeDisk } from '../ring/node-disk.js';
import { type Header, isSignedBy } from '../snapshot/header.js';
import { load, typeOfPath } from '../snapshot/load.js';
import { HEADER_N, readSnapshot, type Snapshot } from '../snapshot/read.js';
import { jsonOption, parseFile, pathArgument } from './arguments.js';
import { EXIT_CHECK_FAILED, plural, print, printJson } from './output.js';

interface Flags {
  head?: string;
  publicKey?: string;
  json?: boolean;
}

interface Check {
  ok: boolean;
  says: string;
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

export function describeBreak({ n, cause, lines }: Break): string {
  const what = n === HEADER_N ? 'the header' : lines === 1 ? `n ${n}` : `n ${n} to ${n + lines - 1}`;
  return `${what} ${cause}: ${CAUSES[cause]}`;
}

function describeChain({ chain, entries, head, imported }: Trail): string[] {
  const span = entries.length > 0 ? `, n ${entries[0]!.n} to ${entries.at(-1)!.n}` : '';
  const verdict = chain.ok
    ? `chain ok: ${plural(entries.length, 'line')}`
    : `chain broken at ${chain.brokenAt}: ${plural(entries.length, 'intact line')}`;
  const caveat = imported ? ['imported: this chain was made by the import, and says nothing of the log before it'] : [];
  return [`${verdict}${span}, head ${head}`, ...chain.breaks.map(describeBreak), ...caveat];
}

/** A ring may have grown since its head was published. A snapshot never grows. */
function checkHead({ entries, head, writer }: Trail, wanted: string): Check {
  if (head.startsWith(wanted)) return { ok: true, says: 'head ok' };
  const next = entries.find(({ n, prev }) => n > 1 && prev.startsWith(wanted));
  if (!next)
    return { ok: false, says: 'head differs: the trail was shortened or rewritten, or that line has left the ring' };
  const place = `it is that of n ${next.n - 1}, and says nothing of the lines after it`;
  return writer ? { ok: true, says: `head ok: ${place}` } : { ok: false, says: `head differs: ${place}` };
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
  const { header, trail }: Snapshot = isFile ? readSnapshot(nodeDisk, path) : { trail: await load(path) };
  const headCheck = flags.head === undefined ? undefined : checkHead(trail, flags.head);
  const signature = key && checkSignature(header, key);
  const checks = [headCheck, signature].filter((check) => check !== undefined);
  const ok = trail.chain.ok && checks.every((check) => check.ok);
  if (!ok) process.exitCode = EXIT_CHECK_FAILED;

  const { chain, entries, head, imported } = trail;
  if (flags.json)
    printJson({
      ...chain,
      ok,
      chain,
      lines: entries.length,
      head,
      headOk: headCheck?.ok,
      signatureOk: signature?.ok,
      imported,
    });
  else print([...describeChain(trail), ...checks.map(({ says }) => says)]);
}

export function addVerify(program: Command): void {
  program
    .command('verify')
    .description('check the chain, and exit 1 if it is broken')
    .addArgument(pathArgument())
    .option('--head <sha256>', 'fail unless the trail has this head', parseHead)
    .option('--public-key <file>', 'fail unless this Ed25519 key signed the snapshot')
    .addOption(jsonOption())
    .action(verify);
}
