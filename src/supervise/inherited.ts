// What `blackbox record` was given beside stdin, stdout and stderr: further descriptors, and Node's IPC channel.
// They are the bot's. Each is handed on under its own number, and is never read here.
import cluster from 'node:cluster';
import fs from 'node:fs';
import { Server } from 'node:net';
import { quietly } from '../errors.js';
import { underSymbol } from '../symbols.js';

export interface Inherited {
  descriptors(): number[];
  /** What tells a Node process of its IPC channel. */
  env: NodeJS.ProcessEnv;
  /** Closes this process's copies of pipes and sockets, so that the other end notices when the bot closes its own. */
  release(): void;
}

type Descriptors = Map<number, fs.BigIntStats>;

interface Channel {
  fd: number;
  readStop(): void;
  close(): void;
}

/** Where each descriptor of a process leads, and whether it can be written. Only Linux tells. */
function linksOf(pid: number): { target: string; isWritable: boolean }[] {
  const links: ReturnType<typeof linksOf> = [];
  quietly(() => {
    for (const path of fs.readdirSync(`/proc/${pid}/fd`).map((fd) => `/proc/${pid}/fd/${fd}`))
      quietly(() => links.push({ target: fs.readlinkSync(path), isWritable: (fs.lstatSync(path).mode & 0o200) > 0 }));
  });
  return links;
}

/** Node holds both ends of each of its own pipes. So do the jobs of `make`, but their parent has that pipe too. */
function isNodesPipe(fd: number): boolean {
  if (process.platform !== 'linux') return true;
  const pipe = fs.readlinkSync(`/proc/self/fd/${fd}`);
  const ends = linksOf(process.pid).filter(({ target }) => target === pipe);
  const hasBothEnds = new Set(ends.map(({ isWritable }) => isWritable)).size === 2;
  return hasBothEnds && !linksOf(process.ppid).some(({ target }) => target === pipe);
}

// With `bigint`, for the reason given at `stat` in ring/node-disk.ts.
const statsOf = (fd: number): fs.BigIntStats => fs.fstatSync(fd, { bigint: true });

/** Node marks every descriptor close-on-exec as it starts, so only their kinds tell the given ones from its own. */
function givenDescriptors(): Descriptors {
  const given: Descriptors = new Map();
  quietly(() => {
    for (const fd of fs.readdirSync('/dev/fd').map(Number)) {
      quietly(() => {
        const stats = statsOf(fd);
        const isEventQueue = process.platform === 'linux' && fs.readlinkSync(`/dev/fd/${fd}`).startsWith('anon_inode:');
        if (fd > 2 && !isEventQueue && !(stats.isFIFO() && isNodesPipe(fd))) given.set(fd, stats);
      });
    }
  });
  return given;
}

/** A preload may have been reading a file. It has closed it since, and the number may have another use by now. */
function stillOpen(given: Descriptors): Descriptors {
  const open: Descriptors = new Map();
  for (const [fd, { dev, ino }] of given) {
    quietly(() => {
      const now = statsOf(fd);
      if (now.dev === dev && now.ino === ino) open.set(fd, now);
    });
  }
  return open;
}

/** Code that was loaded into this process, such as pm2's metrics, goes on sending, and exits if that fails. */
function dropMessages(): void {
  process.send = (...args: unknown[]): boolean => {
    const callback = args.at(-1);
    if (typeof callback === 'function') process.nextTick(callback, null);
    return true;
  };
}

/** The bot's NODE_OPTIONS have applied to this process too. The ports that they opened here are meant for the bot. */
export function closePorts(): void {
  if (!process.env.NODE_OPTIONS) return;
  quietly(() => process.getBuiltinModule('node:inspector').close());
  const handles = (process as unknown as { _getActiveHandles(): unknown[] })._getActiveHandles();
  for (const handle of handles) if (handle instanceof Server) handle.close();
}

export function holdInherited(): Inherited {
  closePorts();
  const given = givenDescriptors();
  const handle = underSymbol<Channel>(process, 'kChannelHandle');
  const channel = handle && given.has(handle.fd) ? handle : undefined;
  channel?.readStop();
  // Node took these variables out of the environment when it opened the channel.
  const env = channel && {
    NODE_CHANNEL_FD: String(channel.fd),
    NODE_CHANNEL_SERIALIZATION_MODE: underSymbol(channel, 'kJSONBuffer') === undefined ? 'advanced' : 'json',
    NODE_UNIQUE_ID: cluster.worker?.id.toString(),
  };
  function release(): void {
    for (const [fd, stats] of stillOpen(given)) {
      // A file may be the log that pm2 or a preload has opened in this process, and still writes to.
      const hasOtherEnd = stats.isFIFO() || stats.isSocket();
      if (hasOtherEnd && fd !== channel?.fd) quietly(() => fs.closeSync(fd));
    }
    if (channel) dropMessages();
    channel?.close();
  }
  return { descriptors: () => [...stillOpen(given).keys()], env: { ...env }, release };
}
