// Every kind of value, under every name and in every place. The table in `pinned` has a column for each value:
// `#` is hidden and `.` is visible. Never accept a change from `#` to `.` without a reason and a test of its own.
import { expect, test } from 'vitest';
import { draw } from '../../bench/redaction/cases.js';
import { redactorWith } from './support.js';

const VALUES = [
  ...['‹hex32›', '‹uuid›', '‹an32›', '‹an5›7‹an4›', '‹abc14›', '‹std43›='].map((template) => draw(template).value),
  ...['Mango4821!river', 'falcon7', 'Falcon42', 'MySecret99', 'P@ssw0rd', '$ecret9x', '#falcon7', '48219375'],
  ...['swordfish', 'mango-river-falcon', 'mango_river_falcon', 'mangoRiverFalcon', 'mango.river.falcon', 'MANGO_RIVER'],
  ...['mangoriverfalconstone7', 'SuperSecretValue', 'mytoken', 'bot:falcon', 'correct horse battery staple'],
];
const MAIN_NAMES = ['password', 'secret', 'api_key', 'key', 'token', 'GITHUB_TOKEN', 'auth'];
const NAMES = `password PASSWORD db_password DB_PASS pass passwd pwd pw secret client_secret SECRET_KEY api_key apiKey
  API_KEY key keys token TOKEN access_token GITHUB_TOKEN slack_token auth authorization Authorization
  authentication credentials private_key session_key sessionKey gpg_key pgp_key result_key vault_key jwt
  bearer cookie session sid pin passphrase password_field token_field secret_field secret_key_field
  password_class secret_manager token_handler key_prompt api_key_template password_msg invalid_password
  no_password max_token header_token with_token expired_token bad_password not_secret x-api-key
  header_api_key userpwd authorization_code csrf pat license seed otp signature sig code webhook_secret
  encryption_key secret_id password_hash password2 token1 all_pass total_pass compass bypass_token PASS
  Pass publickey cache_key`.split(/\s+/);
// `¤` stands for the name, and `§` for the value.
const AFTER_A_NAME = [
  '¤=§',
  '¤: §',
  '¤ = §',
  '¤:§',
  '¤="§"',
  "¤: '§'",
  '"¤": "§"',
  '"¤":"§"',
  '¤ => "§"',
  '¤ := "§"',
  'export ¤=§',
  'run --¤ § now',
  'run --¤=§',
  '-¤ §',
  '  ¤: §\n',
  '  ¤ = §\n',
  'a\n¤ = §\nb',
  'sent ¤: § twice',
  'failed (¤: §)',
  '¤=§, user=bot',
  'user=bot ¤=§ host=a',
  '{ ¤: § }',
  '{ user: bot, ¤: §, a: 1 }',
  'https://a.example/x?¤=§&b=1',
  '<¤>§</¤>',
  '<¤>§',
  'set :¤, "§"',
  "define('¤', '§')",
  "['¤', '§']",
  "x = ['¤', '§']",
  "foo('¤', '§')",
  'set_¤("§")',
  'set¤("§")',
  'obj.¤("§")',
  'new ¤("§")',
  'the ¤ is §',
  '¤ §',
  '¤ "§"',
  'using ¤ § for bot',
  'ENV ¤ §',
  'set ¤ §',
  'config set ¤ § now',
  '¤ == "§"',
  'env.¤ || "§"',
  '- name: ¤\n  value: §',
  '¤\t§',
  '| ¤ | § |',
  'user,¤\nbot,§\n',
  '¤: § # prod',
  '¤ = § ; prod',
  '¤: §;',
  '¤: §,',
  '[db]\nPORT = 5432\nPOOL = 10\n¤ = §\n',
  'replicas: ${{ prod ? 3 : 1 }}\n¤: §\n',
  'import os\n¤ = §\n',
  'const a = 1;\n¤=§\n',
  'function f() {\n}\n¤: §\n',
  'run: echo ${{ fn(a) }}\nenv:\n  ¤: §\n',
  'if (a) {\n  x\n}\n¤ = "§"',
  'const ¤ = "§";',
  'const a = f(b);\nconst c = { ¤: "§" };',
  'def f():\n    ¤ = "§"\n',
  'return to sender\n¤: §',
  '¤ote: let me know\n¤: §\n',
  'class Foo: x\nsent ¤: § twice',
  'at foo (a.js:1:1)\n  at this.x\n¤: §',
  'cached ¤: §',
  'curl -H "¤: §" a.example',
  '¤: Bearer §',
  '¤=Bearer §',
  '¤: a=§',
  'check(a, ¤, "§")',
  '"§" is the ¤',
  'login(¤=§)',
  '    x = "1"\n    y = "2"\n    ¤ = §\n',
  '¤:\n  - §\n',
  '¤: |\n  §\n',
  '¤: [ "§" ]',
  '/¤:§',
  'a /¤:§',
  'Failed to log in with ¤: §',
  'const a = 1;\ncurl --¤ §',
];
const BY_POSITION = [
  'AUTH §',
  '> AUTH §',
  'PASS §',
  'a1 LOGIN bot §',
  'Bearer §',
  'sent Bearer § now',
  'bearer §',
  'Basic §',
  'mysql -p§',
  'curl -u bot:§ a',
  'https://bot:§@a.example',
  'https://§@a.example',
  'bot:§@db.example.com',
  'bot:§@db:5432',
  'bot:§@tcp(a)',
  'bot:§@unix(a)',
  'db:5432:a:b:§',
  'db:6543:a:b:§',
  'https://a.example/hooks/§',
  'a.example/webhook/§',
  '/reset/§',
  'https://a.example/token/§',
  "identified by '§'",
  'identified by "§"',
  "with password '§'",
  "set password '§'",
  "user bot password '§'",
  'with password "§"',
  "login('a', '§')",
  "auth=('a', '§')",
  "auth('a', '§')",
  "page.fill('#password', '§')",
  "page.type('input[name=password]', '§')",
  'machine a login b password §',
  'requirepass §',
  'password §',
  'x -u a -p §',
  'x -p § -u a',
  'redis-cli -a §',
  'sshpass -p § ssh',
  'docker login -p §',
  'echo § | sudo -S a',
  'Cookie: sid=§',
  'Cookie: theme=§',
  'Cookie: version=§',
  'openssl enc -pass pass:§',
];

function row(label, argsOf) {
  const isHidden = (value) =>
    !redactorWith()
      .event({ args: argsOf(value) })
      .args.includes(value);
  return `${VALUES.map((value) => (isHidden(value) ? '#' : '.')).join('')} ${label}\n`;
}

const rowOfText = (template) => row(JSON.stringify(template), (value) => template.replace('§', () => value));

test('each combination that is hidden stays hidden', async () => {
  const rows = [
    ...NAMES.flatMap((name) => [row(`the field ${name}`, (value) => ({ [name]: value })), rowOfText(`run ${name}=§`)]),
    ...AFTER_A_NAME.flatMap((template) => MAIN_NAMES.map((name) => rowOfText(template.replace('¤', name)))),
    ...BY_POSITION.map(rowOfText),
  ];
  await expect(rows.join('')).toMatchFileSnapshot('pinned/combinations.txt');
});

test.each([8, 16, 32, 64, 256, 512])('a word that ends in %i is hidden wherever one with another number is', (size) => {
  const isHidden = (template, value) =>
    !redactorWith()
      .event({ args: template.replace('§', value) })
      .args.includes(value);
  const named = AFTER_A_NAME.flatMap((template) => MAIN_NAMES.map((name) => template.replace('¤', name)));
  const places = [...named, ...BY_POSITION].filter((template) => isHidden(template, `falcon${size - 1}`));
  expect(places.length).toBeGreaterThan(300);
  expect(places.filter((template) => !isHidden(template, `falcon${size}`))).toEqual([]);
});
