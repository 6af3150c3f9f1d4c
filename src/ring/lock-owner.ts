// Who holds a lock, for the cases in which its socket cannot tell whether the holder lives.
import fs from 'node:fs';
import os from 'node:os';
import workerThreads from 'node:worker_threads';
import { quietly } from '../errors.js';
import { asOwnCall } from '../own-calls.js';
import { type Client, identifyClient, isClientAlive } from './client.js';

export interface Owner {
  host: string;
  pid: number;
  /** When the process started, which tells it from a later one with the same pid. */
  startedMs: number;
  isWorker?: boolean;
  /** Where /proc can be read: the kernel's boot id, the namespaces that ids and times are in, and the thread. */
  linux?: { boot: string; namespaces: string; thread: Client };
}

/** `unseen`: it is in another container on this kernel. `remote`: it is on another machine, or from an earlier boot. */
export type OwnerState = 'alive' | 'dead' | 'unseen' | 'remote';

/** `ps` gives whole seconds, and Node's own clock starts a little after its process. */
const START_SLACK_MS = 2000;

function readLinuxIdentity(): Owner['linux'] {
  const namespaces = ['pid', 'time'].map((name) => `/proc/self/ns/${name}`).filter((path) => fs.existsSync(path));
  const [pid, , threadId] = fs.readlinkSync('/proc/thread-self').split('/');
  // This /proc belongs to another pid namespace, so its ids are not the ones that we could compare.
  const isForeign = Number(pid) !== process.pid;
  return {
    boot: fs.readFileSync('/proc/sys/kernel/random/boot_id', 'latin1').trim(),
    namespaces: namespaces.map((path) => fs.readlinkSync(path)).join() + (isForeign ? ',foreign' : ''),
    thread: identifyClient(Number(threadId)),
  };
}

let self: Owner | undefined;

export function identifySelf(): Owner {
  if (self) return self;
  const startedMs = Math.round(Date.now() - 1000 * process.uptime());
  const owner: Owner = { host: os.hostname(), pid: process.pid, startedMs, isWorker: !workerThreads.isMainThread };
  quietly(() => (owner.linux = readLinuxIdentity()));
  return (self = owner);
}

/** Whether the pid now belongs to a zombie or to a later process. `false` where there is no `ps` to ask. */
function isPidStale({ pid, startedMs }: Owner): boolean {
  if (pid === process.pid) return identifySelf().startedMs > startedMs + START_SLACK_MS;
  let answer = '';
  quietly(() => {
    const env = { PATH: '/bin:/usr/bin', LC_ALL: 'C', TZ: 'UTC' };
    const args = ['-o', 'stat=', '-o', 'lstart=', '-p', String(pid)];
    // Loaded only here, since most starts never need it.
    const { execFileSync } = process.getBuiltinModule('node:child_process');
    answer = asOwnCall(() => execFileSync('ps', args, { env, encoding: 'utf8', stdio: 'pipe' })).trim();
  });
  return answer.startsWith('Z') || Date.parse(`${answer.replace(/^\S+/, '')} UTC`) > startedMs + START_SLACK_MS;
}

export function stateOfOwner(owner: Owner): OwnerState {
  const { host, linux } = identifySelf();
  if (linux && owner.linux) {
    if (linux.boot !== owner.linux.boot) return 'remote';
    if (linux.namespaces !== owner.linux.namespaces) return 'unseen';
    return isClientAlive(owner.linux.thread) ? 'alive' : 'dead';
  }
  if (host !== owner.host) return 'remote';
  // Only the socket can tell whether a worker thread of our own process has been terminated.
  if (owner.isWorker && owner.pid === process.pid) return 'unseen';
  return isClientAlive({ pid: owner.pid }) && !isPidStale(owner) ? 'alive' : 'dead';
}
