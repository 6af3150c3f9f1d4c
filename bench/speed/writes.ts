import fs from 'node:fs';
import { join } from 'node:path';
import Database from 'better-sqlite3';
import pino from 'pino';
import { openRecorder } from '../../dist/index.js';
import { createRedactor } from '../../src/fields/redactor.js';
import { eachEvent, interleave, printRatios } from './rounds.js';

// A round spans whole turns of the ring, so each one pays for its switches.
const SYNCED_LINES = 500;
const UNSYNCED_LINES = 5000;
const AT_ONCE = 64;
const ROUNDS = 31;

/** A bare write and fdatasync of our own finished lines, into reserved space. */
async function floorWriter(folder, events) {
  const recorder = await openRecorder({ durability: 'memory', capacity: 4 * events.length });
  for (const event of events) recorder.record(event);
  const lines = recorder.trail().entries.map((entry) => Buffer.from(`${JSON.stringify(entry)}\n`));
  const size = 512 * 1024;
  const fd = fs.openSync(join(folder, 'floor'), 'w');
  fs.writeSync(fd, Buffer.alloc(size, ' '));
  fs.fsyncSync(fd);
  let position = 0;
  return (_, index) => {
    if (position + lines[index].length > size) position = 0;
    position += fs.writeSync(fd, lines[index], 0, lines[index].length, position);
    fs.fdatasyncSync(fd);
  };
}

function pinoWriter(path, fsync, options = {}) {
  const logger = pino(options, pino.destination({ dest: path, sync: true, fsync }));
  return (event) => logger.info(event);
}

function sqliteWriter(folder) {
  const database = new Database(join(folder, 'sqlite.db'));
  database.pragma('journal_mode = WAL');
  database.pragma('synchronous = FULL');
  database.exec('CREATE TABLE lines (n INTEGER PRIMARY KEY, at INTEGER, event TEXT)');
  const insert = database.prepare('INSERT INTO lines (at, event) VALUES (?, ?)');
  return (event) => insert.run(Date.now(), JSON.stringify(event));
}

/** Keeps 64 calls under way until a round's lines, two a call, are written. It reports the time of a whole call. */
function concurrentCalls(recorder, events) {
  return async (round, report) => {
    let index = round * SYNCED_LINES;
    const end = index + SYNCED_LINES / 2;
    async function caller() {
      while (index < end) {
        const { tool, args } = events[index++ % events.length];
        const start = performance.now();
        await recorder.call(tool, args, () => {});
        report(performance.now() - start);
      }
    }
    await Promise.all(Array.from({ length: AT_ONCE }, caller));
  };
}

export async function benchSynced(folder, events) {
  const open = (name) => openRecorder({ dir: join(folder, name), strict: true });
  const lines = (write) => eachEvent(events, SYNCED_LINES, write);
  const { ours, floor, logger, sqlite, calls } = await interleave(
    {
      ours: lines((await open('record')).record),
      floor: lines(await floorWriter(folder, events)),
      logger: lines(pinoWriter(join(folder, 'pino-fsync.log'), true)),
      sqlite: lines(sqliteWriter(folder)),
      calls: concurrentCalls(await open('call'), events),
    },
    ROUNDS,
  );
  printRatios([
    ["record, 'disk'", ours, 'the floor', floor, 'time', 1.15],
    ["record, 'disk'", ours, 'pino, sync and fsync', logger, 'rate', 1.3],
    ["record, 'disk'", ours, 'better-sqlite3, WAL, FULL', sqlite, 'rate', 1.1],
    ["call, 64 at once, 'disk' (rate a line, times a call)", calls, 'pino, sync and fsync', logger, 'rate', 10],
    ['the floor', floor, 'pino, sync and fsync', logger, 'rate'],
    ['the floor', floor, 'better-sqlite3, WAL, FULL', sqlite, 'rate'],
  ]);
}

export async function benchUnsynced(folder, events) {
  const lines = (write) => eachEvent(events, UNSYNCED_LINES, write);
  const redactor = createRedactor({ key: Buffer.alloc(32) });
  const redact = ['args.key', 'args.password', 'args.token', 'args.headers.authorization'];
  const { ours, redacting, plain, masking, inMemory } = await interleave(
    {
      ours: lines((await openRecorder({ dir: join(folder, 'process'), durability: 'process', strict: true })).record),
      masking: lines((event) => redactor.event(event)),
      inMemory: lines((await openRecorder({ durability: 'memory' })).record),
      redacting: lines(pinoWriter(join(folder, 'pino-redact.log'), false, { redact })),
      plain: lines(pinoWriter(join(folder, 'pino.log'), false)),
    },
    ROUNDS,
  );
  printRatios([
    ["record, 'process'", ours, 'pino, sync, four redact paths', redacting, 'rate', 1],
    ["record, 'process'", ours, 'pino, sync', plain, 'rate'],
    ['redaction alone', masking, "record, 'process'", ours, 'time', 0.5],
    ["record, 'memory'", inMemory, "record, 'process'", ours, 'time'],
  ]);
}
