// Uses most of what postgres.js can do. `tls` in its arguments encrypts, and `rejection` ends it with an unheard error.
import { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import postgres from 'postgres';
import { say } from './route.js';

const has = (word) => process.argv.includes(word);
const told = (promise) => promise.then(undefined, (error) => [error.code, error.message, Object.keys(error)]);

const sql = postgres({ max: 1, ssl: has('tls') && 'require' });
await sql`create temp table notes (id int primary key, body text)`;
if (has('rejection')) void sql`select * from missing`.execute();
else await useAll();

async function useAll() {
  say(await Promise.all([1, 2, 2, 3].map((id) => told(sql`insert into notes values (${id}, ${'a'}) returning *`))));
  say(await told(sql.batch([4, 1, 5].map((id) => sql`insert into notes values (${id})`))));
  say(await told(sql.begin((sql) => [sql`delete from notes`, sql`select 1 / ${0}`, sql`select 2`])));
  say(await sql`select 1; select count(*) from notes`.simple(), (await sql`select ${1}::int`.describe()).types);
  say((await sql`select repeat('x', 5000000) as long`)[0].long.length);

  for await (const rows of sql`select * from notes order by id`.cursor(2)) say(rows);
  await sql.begin(async (sql) => {
    for await (const rows of sql`select * from notes order by id`.cursor(2)) say(rows, await sql`select 3`);
  });

  const rows = Array.from({ length: 20_000 }, (_, n) => `${n + 10}\tcopied\n`);
  await pipeline(Readable.from([rows.join('')]), await sql`copy notes from stdin`.writable());
  say((await text(await sql`copy notes to stdout`.readable())).length);

  const channel = `news_${process.pid}`;
  say(await new Promise((resolve) => sql.listen(channel, resolve, () => sql.notify(channel, 'hi'))));

  // A cancel request that comes before its statement has no effect.
  const slow = sql`select pg_sleep(60)`.execute();
  const cancelling = setInterval(() => slow.cancel(), 50);
  say((await told(slow))[0]);
  clearInterval(cancelling);
  await sql.end();
  say('done');
}
