// The parts of a recorder that need no long-lived process. A Claude Code hook opens these alone.
import crypto from 'node:crypto';
import os from 'node:os';
import { resolve } from 'node:path';
import { startHashing } from '../chain/hash.js';
import type { ProcessFacts } from '../chain/process.js';
import { badOption, BlackboxError, quietly } from '../errors.js';
import { createRedactor, type Redactor } from '../fields/redactor.js';
import type { Contents } from '../ring/contents.js';
import type { Disk } from '../ring/disk.js';
import { bootId } from '../ring/ending.js';
import { defaultDir } from '../ring/default-dir.js';
import { digestKey } from '../ring/folder.js';
import type { UnclosedRing } from '../ring/recover.js';
import { RunsFile } from '../ring/runs/file.js';
import type { Identity } from '../ring/state.js';
import type { SnapshotCause } from '../snapshot/header.js';
import { saveSnapshot, type SnapshotStore } from '../snapshot/save.js';
import { MAX_REASON_CHARS } from '../snapshot/write.js';
import { type Alert, asDiskError, createAlert, notify } from '../ring/writer/alerts.js';
import { type Claim, claimFolder, claimFolderNow } from '../ring/writer/claim.js';
import { isoNow } from '../clock.js';
import { FolderLock } from '../ring/writer/folder-lock.js';
import { LineWriter, type Written } from '../ring/writer/line-writer.js';
import { checkOptions, MAX_SESSION_CHARS, parseSigningKey, type RecorderOptions } from './options.js';
import { withSpareDescriptor } from './process/spare-descriptor.js';
import { openRunSaver } from './runs/recovery.js';
import { Routes } from './runs/routes.js';
import { BriefCalls } from './tap/brief-calls.js';
import { Context } from './tap/context.js';
import { Links } from './tap/links.js';
import { Notes } from './tap/notes.js';
import { Shipper } from '../snapshot/shipper.js';

/** With a `client`, successive writers of one session continue it, for as long as that process lives. */
export type WriterRole = Pick<Identity, 'client' | 'isWorker' | 'childOf' | 'isInCluster'>;

function freshId(): string {
  return crypto.randomBytes(6).toString('hex');
}

export class RecorderCore {
  readonly writer: LineWriter;
  readonly redactor: Redactor;
  readonly store: SnapshotStore;
  readonly alert: Alert;
  /** False with durability `memory`. */
  readonly hasRing: boolean;
  readonly runsFile: RunsFile | undefined;
  readonly context = new Context();
  readonly links = new Links();
  readonly briefCalls = new BriefCalls();
  readonly notes: Notes = new Notes(this);
  readonly routes = new Routes();
  /** The process has been asked to stop, and is still winding down. */
  isStopping = false;
  shipper: Shipper | undefined;
  onSaved: ((path: string) => void) | undefined;
  /** What a snapshot says of the process. */
  processFacts: () => ProcessFacts = () => ({});
  readonly #disk: Disk;
  readonly #onError: NonNullable<RecorderOptions['onError']>[] = [];
  readonly #onSnapshot: RecorderOptions['onSnapshot'][] = [];
  /** Opening can fail after a dead writer's ring is saved, and is then tried again and again. */
  #savedUnclosed: string | undefined;

  constructor(disk: Disk, dir: string, claim: Claim | undefined, options: RecorderOptions, role: WriterRole) {
    const { durability = 'disk', capacity, redact, limits } = options;
    const key = digestKey(disk, dir);
    this.#disk = disk;
    this.hasRing = claim !== undefined;
    this.store = { dir };
    this.alert = createAlert(dir, this.#onError);
    this.redactor = createRedactor({ key, redact, limits });
    this.adopt(options);
    const session = options.session === undefined ? freshId() : this.redactor.name(options.session, MAX_SESSION_CHARS);
    const machine = { host: os.hostname(), boot: bootId() };
    // Told later, since the ring may be in the middle of its steps, and the user's `onError` may record.
    const onFailure = (failure: unknown): void => void Promise.resolve(failure).then(this.alert);
    this.runsFile = claim && new RunsFile({ disk, dir, durable: durability !== 'process', onFailure });
    this.writer = new LineWriter({
      ...{ disk, dir, capacity, key, durability },
      identity: { session, chainId: freshId(), startedAt: isoNow(), sinceN: 1, pid: process.pid, ...machine, ...role },
      lock: claim && new FolderLock(disk, claim),
      alert: this.alert,
      runsFile: this.runsFile,
      saveOpenRuns: openRunSaver(disk, this.store, (contents, cause) => this.save(contents, cause)),
      saveUnclosed: (unclosed) => this.#saveUnclosed(unclosed),
    });
  }

  /** Takes on the options that concern snapshots and errors. Those of a recorder that joins later are added. */
  adopt({ maxSnapshots, signingKey, printReport, ship, onError, onSnapshot }: RecorderOptions): void {
    const { store } = this;
    store.signingKey = parseSigningKey(signingKey) ?? store.signingKey;
    store.maxSnapshots = maxSnapshots ?? store.maxSnapshots;
    store.printReport = printReport ?? store.printReport;
    if (onError) this.#onError.push(onError);
    if (onSnapshot) this.#onSnapshot.push(onSnapshot);
    if (!ship) return;
    this.shipper?.stop();
    this.shipper = new Shipper(this.#disk, store.dir, ship, this.alert);
    this.shipper.wake();
  }

  /** Writes a line that is no part of an open call. */
  write(...line: Parameters<LineWriter['write']>): Written {
    return this.context.answerer ? { n: null } : this.writer.write(...line);
  }

  /**
   * Saves `given`, by default the buffer, and redacts the reason.
   * `undefined`: the disk refused. `null`: `maxSnapshots` left no room.
   */
  snapshot(cause: Omit<SnapshotCause, 'reason'> & { reason: unknown }, given?: Contents): string | null | undefined {
    if (this.context.answerer) return null;
    try {
      this.briefCalls.writeStarts();
      const contents = { ...(given ?? this.writer.contents()), process: this.processFacts() };
      return this.save(contents, { ...cause, reason: this.redactor.text(cause.reason, MAX_REASON_CHARS) });
    } catch (failure) {
      this.alert(failure);
      return undefined;
    }
  }

  /** Throws if the disk refuses. */
  save(contents: Contents, cause: SnapshotCause): string | null {
    const path = withSpareDescriptor(() =>
      saveSnapshot(this.#disk, this.store, contents, cause, this.redactor.options),
    );
    if (path) this.announce({ path, reason: cause.reason });
    return path;
  }

  announce({ path, reason }: { path: string; reason: string }): void {
    for (const listener of this.#onSnapshot) notify(listener, { path, reason });
    this.onSaved?.(path);
    this.shipper?.wake();
  }

  #saveUnclosed({ contents, reason }: UnclosedRing): void {
    const ring = `${contents.session} ${contents.pid} ${contents.head} ${contents.body.length}`;
    if (ring !== this.#savedUnclosed) this.save(contents, { reason, trigger: reason });
    this.#savedUnclosed = ring;
  }
}

/** Checks the options, and returns the absolute path of their folder, since the bot may change its working folder. */
export function checkedDir(disk: Disk, options: RecorderOptions): string {
  checkOptions(options);
  parseSigningKey(options.signingKey);
  const given = options.dir ?? defaultDir();
  let type: string | undefined;
  quietly(() => (type = disk.stat(given)?.type));
  if (type !== undefined && type !== 'folder') throw badOption('dir', 'a folder, not a file', given);
  return resolve(given);
}

export async function openCore(disk: Disk, options: RecorderOptions, role: WriterRole = {}): Promise<RecorderCore> {
  const wanted = checkedDir(disk, options);
  const { durability, waitMs = 0, slots = false } = options;
  startHashing();
  const claim = durability === 'memory' ? undefined : await claimFolder(disk, wanted, waitMs, slots);
  return withOpenFiles(new RecorderCore(disk, claim?.dir ?? wanted, claim, options, role), options);
}

/** As `openCore` with `slots`, without letting the event loop run. A child leaves the folder itself to a bot. */
export function openCoreNow(disk: Disk, options: RecorderOptions, role: WriterRole): RecorderCore {
  const wanted = checkedDir(disk, options);
  startHashing();
  const claim = options.durability === 'memory' ? undefined : claimFolderNow(disk, wanted, role.childOf ? 1 : 0);
  return withOpenFiles(new RecorderCore(disk, claim?.dir ?? wanted, claim, options, role), options);
}

function withOpenFiles(core: RecorderCore, options: RecorderOptions): RecorderCore {
  try {
    core.writer.openFiles();
  } catch (failure) {
    if (options.strict || (failure instanceof BlackboxError && failure.code === 'BLACKBOX_NEWER_FORMAT')) {
      core.shipper?.stop();
      core.writer.close();
      throw asDiskError(core.store.dir, failure);
    }
    core.writer.fail(failure);
  }
  return core;
}
