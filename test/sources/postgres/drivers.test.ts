import fs from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { RECENT_CALLS } from '../../../src/chain/thresholds.js';
import { analyze, load } from '../../../src/index.js';
import { tempFolder } from '../../support/bots.js';
import { bundle } from '../../support/bundle.js';
import { lacksPostgres, usePostgres } from '../../support/postgres.js';
import { ROOT } from '../../support/processes.js';
import { DIST, runProject } from '../register/bots.js';
import { callsIn } from '../recorded.js';

/** On one line, so that a bot's own lines keep their numbers. `until` waits for a text in the recorder's state. */
const OPENING = `import fs from 'node:fs'; import pg from 'pg'; import postgres from 'postgres';
const { recorder } = process.getBuiltinModule('node:module').createRequire(import.meta.url)('${ROOT}dist/register.cjs');
const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
const connected = async (options) => { const db = new pg.Client(options); await db.connect(); return db; };
const saved = async () => fs.readFileSync((await recorder.snapshot('look')).path, 'utf8');
const until = async (pattern) => { while (!pattern.test(await saved())) await sleep(250); };
const ignore = () => {};`.replaceAll('\n', ' ');

const textOf = (dir) =>
  fs
    .readdirSync(dir, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => fs.readFileSync(join(entry.parentPath, entry.name), 'utf8'))
    .join('\n');

describe.skipIf(lacksPostgres).concurrent('with PostgreSQL', () => {
  const env = usePostgres();

  async function record(context, source, { status = 0, isBundled = false } = {}) {
    let bot = `${OPENING}${source}`;
    if (isBundled) {
      const folder = tempFolder(context);
      fs.writeFileSync(join(folder, 'bot.mjs'), bot);
      bot = fs.readFileSync(await bundle(join(folder, 'bot.mjs'), folder));
    }
    const ended = await runProject(context, { 'bot.mjs': bot }, { env });
    expect(ended.status, ended.stderr).toBe(status);
    const trail = await load(ended.dir);
    const calls = callsIn(trail).filter(({ tool }) => tool.startsWith('postgres'));
    return { ...ended, trail, calls, failed: calls.filter(({ ok }) => ok === false), stored: textOf(ended.dir) };
  }

  test.for([
    ['pg', `const db = await connected(), query = (text, values) => db.query(text, values);`],
    ['postgres.js', `const sql = postgres({ max: 1 }), query = (text, values) => sql.unsafe(text, values);`],
  ])('a crash is tied to the statement that %s failed, and no file has its values', async ([, opening], context) => {
    const source = `${opening}
      await query('create temp table members (id int primary key, note text)');
      await query("insert into members values (1, 'plum orchard')");
      await query('select note from members');
      await query("insert into members values ($1::text::int, 'plum orchard')", ['quince harbour']);`;
    const { trail, calls, failed, stored } = await record(context, source, { status: 1 });
    expect(failed).toMatchObject([
      {
        tool: 'postgres insert into members',
        kind: 'write',
        args: { sql: 'insert into members values ($1::text::int, ?)' },
        code: '22P02',
        fault: 'invalid',
        error: 'invalid input syntax for type integer: "?"',
      },
    ]);
    expect(calls).toContainEqual(expect.objectContaining({ tool: 'postgres select from members', ok: true }));
    expect(trail.entries.at(-1).sameError).toBe(failed[0].n);
    expect(analyze(trail).verdict.text).toContain('insert into members');
    expect(stored).not.toMatch(/plum|quince/);
  });

  test("an error's message keeps its names and loses its values", async (context) => {
    const setUp = `create temp table people (id int primary key, name text not null, boss int references people deferrable initially deferred);
      insert into people values (1, 'Plumtree');
      create function pg_temp.pay(who text) returns void language plpgsql as $$ begin
        raise exception 'no funds for % or %, only %', who, (select name from people), 4177; end $$;
      create function pg_temp.audit() returns void language plpgsql as $$ begin delete from audits; end $$`;
    const cases = [
      [["insert into people values (1, 'plum')"], 'duplicate key value violates unique constraint "people_pkey"'],
      [
        ['insert into people values (2)'],
        'null value in column "name" of relation "people" violates not-null constraint',
      ],
      [
        ['insert into people values (2, $1, 4177)', ['plum']],
        'insert or update on table "people" violates foreign key constraint "people_boss_fkey"',
      ],
      [['select nmae from people'], 'column "nmae" does not exist'],
      [['select pg_temp.audit()'], 'relation "audits" does not exist'],
      [['select * from people where name = "plum"'], 'column "?" does not exist'],
      [["select 1 'plum'"], 'syntax error at or near "?"'],
      [['select * form people'], 'syntax error at or near "form"'],
      [["select 'O'plum'"], 'unterminated quoted string at or near "?"'],
      [['select name::int from people'], 'invalid input syntax for type integer: "?"'],
      [['select $1::int2', [417_741]], 'value "?" is out of range for type smallint'],
      [['select pg_temp.pay($1)', ['plum']], 'no funds for ? or ?, only ?'],
      [['select pg_temp.pay($1)', ['plum'.repeat(1000)]], '? or ?, ?'],
      [[`select 1 / 0, '${"plum'' ".repeat(5000)}'`], 'division by zero'],
    ];
    const { failed, stored } = await record(
      context,
      `const db = await connected();
      await db.query(${JSON.stringify(setUp)});
      for (const args of ${JSON.stringify(cases.map(([args]) => args))}) await db.query(...args).catch(ignore);
      await db.end();`,
    );
    expect(failed.map(({ error }) => error.replace(/^no (?=\?)/, ''))).toEqual(cases.map(([, error]) => error));
    expect(stored).not.toMatch(/plum/i);
  });

  test('a password that is sent in clear text is masked from then on', async (context) => {
    const { stored } = await record(
      context,
      `const [db, word] = [await connected(), ['quince', 'harbour'].join('-')];
      await db.query("create role plain login password '" + word + "'; create role hashed login password '" + word + "'");
      for (const user of ['hashed', 'plain']) await (await connected({ user, password: word })).end();
      recorder.record({ tool: 'say', note: 'it was ' + word });
      await db.end();`,
    );
    expect(stored).toContain('it was ');
    expect(stored).not.toContain('quince');
  });

  test('a statement that waits for a lock names the idle transaction', async (context) => {
    const { stored, failed } = await record(
      context,
      `const [other, holder, waiter] = await Promise.all([connected(), connected(), connected()]);
      await other.query('create table accounts as select 1 as n');
      await other.query('begin');
      await holder.query('begin; update accounts set n = 2');
      await holder.query('select 1');
      waiter.on('error', ignore);
      const waiting = waiter.query('delete from accounts').catch(ignore);
      await until(/idle in a transaction/);
      await other.query('select pg_terminate_backend($1)', [waiter.processID]);
      await waiting;
      process.exit();`,
    );
    expect(stored).toMatch(/same server has been idle in a transaction for \d+ m?s, after `\w+ accounts`/);
    expect(failed).toMatchObject([{ tool: 'postgres delete from accounts', code: '57P01', fault: 'network' }]);
  });

  test('a statement in an aborted transaction is tied to the one that aborted it', async (context) => {
    const { trail, failed, stored } = await record(
      context,
      `const db = await connected();
      await db.query('begin');
      await db.query('select $1::int', ['quince harbour']).catch(ignore);
      await db.query('select from pg_class').catch(ignore);
      await db.query('select from pg_type');`,
      { status: 1 },
    );
    expect(failed.slice(1)).toMatchObject(
      Array(2).fill({ code: '25P02', sameError: expect.any(Number), note: expect.stringContaining('invalid input') }),
    );
    expect([analyze(trail).root.code, stored.includes('quince')]).toEqual(['22P02', false]);
  });

  test('a wait for a pool whose clients all do nothing is stuck, in no request too', async (context) => {
    const { trail } = await record(
      context,
      `const pool = new pg.Pool({ max: 1 });
      await pool.connect();
      pool.query('select 1');
      while (!recorder.trail().watchedCalls?.[0].stuckMs) await sleep(250);
      process.exit();`,
    );
    expect(analyze(trail).verdict).toMatchObject({
      ok: false,
      text: expect.stringMatching(/pool wait hung.*bot\.mjs:2/),
    });
  });

  test('a connection that dies fails all its open statements', async (context) => {
    const { failed } = await record(
      context,
      `const db = (await connected({ pipeline: true })).on('error', ignore);
      const both = Promise.allSettled([db.query('select pg_sleep(60)'), db.query('select 1')]);
      await until(/sent behind .select pg_sleep/);
      db.connection.stream.destroy(Object.assign(new Error('read ECONNRESET'), { code: 'ECONNRESET' }));
      await both;`,
    );
    expect(failed.map(({ code }) => code)).toEqual(['ECONNRESET', 'ECONNRESET']);
  });

  test('a cursor, a copy and a replication stream that wait for the bot are no hang', async (context) => {
    const { trail, calls } = await record(
      context,
      `const [{ default: Cursor }, { default: copy }] = await Promise.all([import('pg-cursor'), import('pg-copy-streams')]);
      const [a, b, c] = await Promise.all([connected(), connected(), connected({ replication: 'true' })]);
      await a.query(new Cursor('select generate_series(1, 9)')).read(2);
      const out = b.query(copy.to('copy (select generate_series(1, 9999999)) to stdout'));
      await new Promise((resolve) => out.once('readable', resolve));
      const { rows: [{ xlogpos }] } = await c.query('IDENTIFY_SYSTEM');
      c.query('START_REPLICATION ' + xlogpos);
      await new Promise((resolve) => c.connection.once('replicationStart', resolve));
      process.exit();`,
    );
    expect(calls.map(({ tool, ok, note }) => [tool, ok ?? note])).toEqual(
      expect.arrayContaining([
        ['postgres select generate_series', 'the server was waiting for the bot'],
        ['postgres copy', 'the server was waiting for the bot'],
        ['postgres start_replication', true],
      ]),
    );
    expect(analyze(trail).verdict.ok).toBe(true);
  });

  test.for([false, true])(
    'an exhausted pool says where its clients were taken, bundled: %s',
    async (isBundled, context) => {
      const source = `const pool = new pg.Pool({ max: 3 });
      for (let n = 0; n < 2; n++) await pool.connect();
      const last = await pool.connect();
      const served = recorder.run('served', () => pool.connect());
      await until(/clients of the pool/);
      last.release();
      await served;
      pool.options.connectionTimeoutMillis = 10;
      await recorder.run('late', () => pool.connect()).catch(ignore);
      await recorder.run('later', () => pool.query('select 1'));`;
      const { calls, stored, trail } = await record(context, source, { status: 1, isBundled });
      const place = isBundled ? '\\d+' : '2';
      expect(stored).toMatch(
        RegExp(`all 3 clients of the pool are in use: 2 taken at /\\S+/bot.mjs:${place}:\\d+, the oldest`),
      );
      expect(calls).toMatchObject([
        { tool: 'postgres pool wait', run: 'served', ok: true },
        { tool: 'postgres pool wait', run: 'late', fault: 'timeout', error: expect.stringContaining('2 taken at') },
        { tool: 'postgres pool wait', run: 'later', fault: 'timeout' },
      ]);
      const [late, later] = ['late', 'later'].map((id) => trail.entries.find(({ run, stack }) => run === id && stack));
      expect([late.after, later.sameError]).toEqual([calls[1].n, calls[2].n]);
    },
  );

  test.for([
    ['a saturated pool.query', 'new pg.Pool({ max: 3 })', `db.query(text, [id])`],
    [
      'a saturated pool.connect',
      'new pg.Pool({ max: 3 })',
      `db.connect().then((c) => c.query(text, [id]).finally(c.release))`,
    ],
    [
      'callbacks',
      'new pg.Pool({ max: 3 })',
      `new Promise((done) => db.connect((_, c, release) => c.query('', () => c.query(text, [id], () => done(release())))))`,
    ],
    ["a client's queue", 'await connected()', `db.query(text, [id])`],
    ["pg's pipeline", 'await connected({ pipeline: true })', `db.query(text, [id])`],
    ['postgres.js', 'postgres({ max: 3, fetch_types: false })', `db.unsafe(text, [id])`],
    [
      'transactions of postgres.js',
      'postgres({ max: 3, fetch_types: false })',
      `db.begin((sql) => sql.unsafe(text, [id]))`,
    ],
  ])('50 runs at once keep their own statements through %s', async ([, db, query], context) => {
    const { calls } = await record(
      context,
      `const db = ${db};
      await Promise.all(Array.from({ length: 50 }, (_, id) => recorder.run('r' + id, async () => {
        const text = 'select $1::int as r' + id;
        for (let n = 0; n < 2; n++) await ${query};
      })));
      await db.end();`,
    );
    const selects = calls.filter(({ tool }) => tool === 'postgres select');
    expect(selects.map(({ run }) => run)).toEqual(selects.map(({ args }) => args.sql.split(' ').at(-1)));
    expect(new Set(selects.map(({ run }) => run)).size).toBeGreaterThan(10);
  });

  test('one prepared statement that 50 runs share in a pipeline fails in the right ones', async (context) => {
    const { failed } = await record(
      context,
      `const sql = postgres({ max: 2 });
      const divide = (id) => recorder.run(id, async () => void (await sql\`select 1 / \${id % 7}::int\`.catch(ignore)));
      await Promise.all(Array.from({ length: 50 }, (_, id) => divide(id)));
      await sql.end();`,
    );
    expect(failed.map(({ run }) => Number(run)).sort((a, b) => a - b)).toEqual([0, 7, 14, 21, 28, 35, 42, 49]);
  });

  test('a busy pool writes no line for a wait, and one that works again after timeouts is not blamed', async (context) => {
    const { trail, calls, failed } = await record(
      context,
      `const pool = new pg.Pool({ max: 1 });
      const client = await pool.connect();
      pool.options.connectionTimeoutMillis = 1;
      for (let n = 0; n < 6; n++) await pool.connect().catch(ignore);
      pool.options.connectionTimeoutMillis = 0;
      client.release();
      await Promise.all(Array.from({ length: 100 }, async () => (await pool.connect()).release()));
      await pool.end();`,
    );
    expect([failed.length, calls.length]).toEqual([6, 6 + RECENT_CALLS]);
    expect(analyze(trail).verdict.ok).toBe(true);
  });

  test('a query that waits for the pool of postgres.js is a wait', async (context) => {
    const { calls } = await record(
      context,
      `const sql = postgres({ max: 1, fetch_types: false });
      const reserved = await sql.reserve();
      const served = recorder.run('served', () => sql\`select 1\`.then());
      await until(/every connection of the pool/);
      reserved.release();
      await served;
      await sql.end();`,
    );
    expect(calls.map(({ tool, run, ok }) => [tool, run, ok])).toEqual([
      ['postgres pool wait', 'served', true],
      ['postgres select', 'served', true],
    ]);
  });

  test('a login that is turned away is a failed connection, and a cancel request is none', async (context) => {
    const { trail, failed } = await record(
      context,
      `const sql = postgres({ max: 1 });
      await sql\`create role limited login connection limit 0\`;
      await connected({ user: 'limited' }).catch(ignore);
      await connected({ database: 'missing', ssl: { rejectUnauthorized: false } }).catch(ignore);
      const slow = sql\`select pg_sleep(60)\`.execute();
      await until(/pg_sleep/);
      const cancelling = setInterval(() => slow.cancel(), 50);
      await slow.catch(() => clearInterval(cancelling));
      await sql.end();`,
    );
    const refused = callsIn(trail).filter(({ ok, role }) => ok === false && role === 'connection');
    expect(refused.map(({ code }) => code)).toEqual(['53300', '3D000']);
    expect(failed).toMatchObject([{ code: '57014', fault: 'cancelled' }]);
  });

  test('a rerun is refused the database, also on a connection that was open before', async (context) => {
    const { stdout } = await record(
      context,
      `const { rerun } = await import('${DIST}/rerun.js');
      const [db, sql, witness] = [await connected(), postgres({ max: 1 }), await connected()];
      await sql\`create table reruns (n int)\`;
      await recorder.run('a', () => Promise.reject(new Error('no')), { results: true }).catch(ignore);
      const path = '.blackbox/snapshots/' + fs.readdirSync('.blackbox/snapshots')[0];
      const text = 'insert into reruns values (1)';
      for (const work of [() => db.query(text), () => sql.unsafe(text), () => new pg.Pool().query(text)])
        await rerun(path, work).catch(({ code }) => console.log(code));
      console.log((await witness.query('select * from reruns')).rowCount);
      process.exit();`,
    );
    expect(stdout).toMatch(/^(?:BLACKBOX_\w+\n){3}0\n$/);
  });

  test('a client that goes on being used after a cut is failing', async (context) => {
    const { trail } = await record(
      context,
      `const db = (await connected()).on('error', ignore);
      const ended = new Promise((resolve) => db.on('end', resolve));
      await (await connected()).query('select pg_terminate_backend($1)', [(await db.query('select pg_backend_pid() as id')).rows[0].id]);
      await ended;
      for (const n of [1, 2, 3]) await db.query('select * from pg_class').catch(ignore);
      process.exit();`,
    );
    expect(analyze(trail).verdict).toMatchObject({ ok: false, text: expect.stringMatching(/pg_class.*not queryable/) });
  });

  test('an error that quotes its statement is logged without the literals', async (context) => {
    const { stored, stdout } = await record(
      context,
      `const value = Math.random().toString(36).slice(2).padEnd(8, '0'), text = \`select '\${value}', 1 / 0\`;
      await (await connected()).query(text).catch(({ message }) => console.error(new Error(text + ' - ' + message)));
      console.log(value);
      process.exit();`,
    );
    expect(stored).toContain(' - division by zero');
    expect(stored).not.toContain(stdout.trim());
  });
});
