import { expect, test } from 'vitest';
import { statementOf } from '../../../src/sources/postgres/statement.js';
import { createRandom } from '../../support/random.js';

const shapeOf = (text, isCut) => statementOf(text, isCut).start.args.sql;

test.for([
  ['SELECT a FROM Notes WHERE id = $1', 'select from notes', 'read'],
  ['select extract(day from at), (select 1 from a) from "public"."Users" u', 'select from public.Users', 'read'],
  ['select count(*) from (select * from notes) n', 'select from notes', 'read'],
  ['(select 1) union (select 2)', 'select', 'read'],
  ['with old as (select * from a) select * from old', 'select from old', 'read'],
  ['/* job 7 */ begin isolation level serializable', 'begin', 'read'],
  ['copy notes to stdout', 'copy notes', 'read'],
  ['listen user_123', 'listen', 'read'],
  ['', 'query', 'read'],
  ['insert into members(id) values (1) on conflict do update set a = 2', 'insert into members', 'write'],
  ['update only accounts set a = 1', 'update accounts', 'write'],
  ['with gone as (delete from jobs returning *) select * from gone', 'delete from jobs', 'write'],
  ['explain analyze merge into stock using a on true', 'merge into stock', 'write'],
  ['select * from jobs for no key update', 'select from jobs', 'write'],
  ['select * into b from a', 'select from a', 'write'],
  ['select place_order($1)', 'select place_order', 'write'],
  ['select * from place_order($1)', 'select from place_order', 'write'],
  ['begin; select 1 from a; update b set c = 1; commit', 'update b', 'write'],
  ['create temp table if not exists notes (id int)', 'create table notes', 'write'],
  ['create unique index x_1 on notes (id)', 'create index', 'write'],
  ['copy notes from stdin', 'copy notes', 'write'],
  ['do $$ begin delete from a; end $$', 'do', 'write'],
  ['commit', 'commit', 'write'],
])('%s is named %s', ([text, name, kind]) => {
  expect(statementOf(text).start).toMatchObject({ tool: `postgres ${name}`, kind, isBrief: kind === 'read' });
});

test.for([
  [
    "select 'a''b', E'c\\'d', U&'e', x'1f', 1.5e-3, .5, 0x1F, true, $1, t1.a$b",
    'select ?, ?, ?, ?, ?, ?, ?, ?, $1, t1.a$b',
  ],
  ['select $$a$$, $t$ $$ b $t$ -- c\n from /* d /* e */ f */ g', 'select ?, ? from g'],
  ['select 1 where a in (1, 2, 3, 4, 5, 6, 7, 8, 9, 10)', 'select ? where a in (?, …)'],
  ['alter role bot password hunter', 'alter role bot password ?'],
  [
    'select "a" from "my notes" where "b" = "alice" or "c" = "a"',
    'select "a" from "my notes" where "b" = ? or "c" = "a"',
  ],
  [
    'insert into "t" ("a") values (now(), "alice") returning "id"',
    'insert into "t" ("a") values (now(), ?) returning "id"',
  ],
  ['select f("a@b.example"), "t".* where "t"."a" = "u"."b c"', 'select f(?), "t".* where "t"."a" = "u"."b c"'],
  ["insert into t values ('O'Brien and O'Hara')", 'insert into t values (? …'],
  ["insert into t values ('the dogs' bowls')", 'insert into t values (? …'],
  ["insert into t values ('the dogs\\' and cats\\' bowls')", 'insert into t values (? …'],
])('the shape of %s', ([text, shape]) => expect(shapeOf(text)).toBe(shape));

test('a statement that was not read to its end is never brief', () => {
  expect(statementOf('select 1 from a', true).start.isBrief).toBe(false);
});

test('no planted literal survives, wherever the statement is cut off', () => {
  const { below, pick } = createRandom(1);
  const noise = ["'", '"', '\\', '$$', '$a$', '--', '/*', '*/', '\n', ';', ' ', 'é', "e'", '$1'];
  const join = (most, make, glue = '') => Array.from({ length: 1 + below(most) }, make).join(glue);
  const content = () => join(5, () => `${pick(noise)}${pick(['', ' '])}zq${pick(['', ' '])}${pick(noise)}`);
  const literals = [
    () => `${pick(['', 'N', 'u&', 'b'])}'${content().replaceAll("'", "''")}'`,
    () => `E'${content().replace(/['\\]/g, '\\$&')}'`,
    () => `'${content().replace(/['\\]/g, '\\$&')}'`,
    () => `E'zq'\n'${content().replace(/['\\]/g, '\\$&')}'`,
    () => `$t$${content()}$t$`,
    () => `-- ${content().replaceAll('\n', '')}\n`,
    () => `/* /* ${content().replace(/[*/]/g, '')} */ zq */`,
    () => `a = "${content().replaceAll('"', '""')}"`,
    () => pick(['77', '1.77', '.77e+77', '0x77', '7_77']),
  ];
  const code = ['select', 'a', 'from t', '(', ')', ',', '"b"', '$1', '::text', '-', '/', ';'];
  for (let round = 0; round < 4000; round++) {
    const text = join(8, () => `${pick(code)} ${pick(literals)()}`, ' ');
    const cut = text.slice(0, below(text.length));
    expect(JSON.stringify([statementOf(text).start, statementOf(cut, true).start]), text).not.toMatch(/zq|77/);
  }
});
