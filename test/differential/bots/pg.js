// Uses most of what pg can do. `tls` in its arguments encrypts, and `rejection` or `event` ends it with an unheard error.
import { once } from 'node:events';
import { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import pg from 'pg';
import copy from 'pg-copy-streams';
import Cursor from 'pg-cursor';
import { say } from './route.js';

const has = (word) => process.argv.includes(word);
const options = { ssl: has('tls') && { rejectUnauthorized: false } };
const told = (promise) =>
  promise.then(
    (result) => result.rows ?? result,
    (error) => [error.code, error.message, Object.keys(error)],
  );

const db = new pg.Client(options);
await db.connect();
await db.query('create temp table notes (id int primary key, body text)');
if (has('rejection')) void db.query('select * from missing');
else if (has('event')) await told(db.query('select pg_terminate_backend(pg_backend_pid())'));
else await useAll();

async function useAll() {
  for (const id of [1, 2, 2])
    say(
      await told(db.query({ name: 'add', text: 'insert into notes values ($1, $2) returning *', values: [id, 'a'] })),
    );
  say((await db.query('select 1; select 2')).length, await told(db.query('')));
  db.query('select 3', (error, { rows }) => say('called back', error, rows));
  say((await db.query("select repeat('x', 5000000) as long")).rows[0].long.length);
  say(await told(db.query('select length($1)', ['y'.repeat(1_000_000)])));

  const cursor = db.query(new Cursor('select * from generate_series(1, 5)'));
  say(await cursor.read(2), await cursor.read(2), await cursor.close());
  say(await told(db.query(new Cursor('select 1 / (3 - n) from generate_series(1, 5) n')).read(5)));

  const rows = Array.from({ length: 20_000 }, (_, n) => `${n + 10}\tcopied\n`);
  await pipeline(Readable.from([rows.join('')]), db.query(copy.from('copy notes from stdin')));
  say((await text(db.query(copy.to('copy notes to stdout')))).length);
  say(await told(pipeline(Readable.from(['one\ttwo\n']), db.query(copy.from('copy notes from stdin')))));

  await db.query(`listen news_${process.pid}`);
  const [[{ payload }]] = await Promise.all([once(db, 'notification'), db.query(`notify news_${process.pid}, 'hi'`)]);
  say(payload, Object.keys(db), db.eventNames(), db.connection.stream.eventNames());
  await db.end();

  const piped = new pg.Client({ ...options, pipeline: true });
  await piped.connect();
  say(await Promise.all([1, 0, 2].map((n) => told(piped.query('select 2 / $1 as half', [n])))));
  await piped.end();

  const pool = new pg.Pool({ ...options, max: 1 });
  for (const event of ['connect', 'acquire', 'release']) pool.on(event, () => say(event));
  await Promise.all([1, 2, 3].map(async (n) => say(await told(pool.query('select $1::int as n', [n])))));
  const client = await pool.connect();
  pool.options.connectionTimeoutMillis = 20;
  say(await told(pool.connect()), await told(pool.query('select 4')), pool.waitingCount, Object.keys(pool));
  pool.options.connectionTimeoutMillis = 0;
  pool.connect((error, next, release) => (say('next', error, next === client), release()));
  client.release();
  await pool.end();
  say('done', Error.stackTraceLimit);
}
