import { describe, expect, test } from 'vitest';
import { draw, leaks } from '../../bench/redaction/cases.js';
import { LINKS } from '../../src/redact/rules/links.js';
import { COMMANDS, PLACES } from '../../src/redact/rules/positions.js';
import { SHAPES } from '../../src/redact/rules/shapes.js';
import { masked, outline, recorded } from './support.js';

const SECRET = draw('‹an5›7‹an8›').value;
const fence = (edge, label) => `${'-'.repeat(5)}${edge} ${label}${'-'.repeat(5)}`;

/** `§` stands for the secret. Exactly it must be masked, and all around it kept. */
function expectOnlySecretMasked(template, secret = SECRET) {
  expect(masked(template.replaceAll('§', secret))).toBe(template.replaceAll('§', '#'));
}

function testEachRow(table, examples, check) {
  test('every row has an example', () => expect(Object.keys(examples).sort()).toEqual(Object.keys(table).sort()));
  test.each(Object.entries(examples))('%s', (row, example) => check(example, table[row]));
}

describe('by shape', () => {
  const examples = {
    'sk- key (OpenAI, Anthropic and others)': 'sk-‹an12›',
    GitHub: 'ghp_‹an36›',
    GitLab: 'glpat-‹url20›',
    Slack: 'xoxb-‹dec12›-‹an24›',
    'AWS access key': 'AKIA‹UP16›',
    'Google API key': 'AIza‹url35›',
    'Google OAuth': 'ya29.‹url90›',
    Stripe: 'sk_live_‹an24›',
    Telegram: '‹dec10›:AA‹url33›',
    Discord: 'M‹an23›.‹an6›.‹url38›',
    npm: 'npm_‹an36›',
    PyPI: 'pypi-Ag‹url90›',
    'Hugging Face': 'hf_‹Abc34›',
    'Groq, xAI, Perplexity, Replicate, NVIDIA, Tavily': 'gsk_‹an52›',
    Firecrawl: 'fc-‹hex32›',
    SendGrid: 'SG.‹url22›.‹url43›',
    Vault: 'hvs.‹url90›',
    JWT: 'eyJ‹url30›.eyJ‹url60›.‹url43›',
    Twilio: 'SK‹hex32›',
    Mailchimp: '‹hex32›-us14',
    Brevo: 'xkeysib-‹hex64›-‹an16›',
    Databricks: 'dapi‹hex32›-2',
    Airtable: 'pat‹an14›.‹hex64›',
    Postman: 'PMAK-‹hex24›-‹hex34›',
    'New Relic': 'NRAK-‹UP27›',
    Alibaba: 'LTAI‹an20›',
    Atlassian: 'ATATT‹url180›=‹HEX8›',
    Square: 'sq0atp-‹url22›',
    'Azure client secret': '‹an3›8Q~‹url34›',
    'Azure storage and services': '‹an76›+ASt‹std6›==',
    'Heroku, Axiom and LaunchDarkly': 'HRKU-‹uuid›',
    'AWS session token or Bedrock key': 'IQoJb3JpZ2lu‹std600›==',
    Salesforce: '00D‹an12›!AQ‹url90›',
    Braintree: 'access_token$sandbox$‹low16›$‹hex32›',
    'a long id, a colon and a secret (fal, Asana, Twilio)': '‹uuid›1:‹hex32›',
    'Klaviyo and ClickUp': 'pk_‹hex34›',
    'Aiven, Neon and Endor': 'AVNS_‹an19›',
    '1Password': 'A3-‹UP6›-‹UP11›-‹UP5›-‹UP5›-‹UP5›',
    'Cloudflare origin, Flutterwave, Amazon MWS': 'amzn.mws.‹uuid›',
    'other providers’ prefixes': `dp.st.${'0'.repeat(43)}`,
    'Artifactory, Facebook, EasyPost, Adobe, Yandex': 'EZAK‹an54›',
    'Mercado Pago': 'APP_USR-‹dec16›-‹hex32›',
    Twitch: 'oauth:‹low30›',
    X: `${'A'.repeat(21)}b‹an30›%3D‹an50›`,
    age: 'AGE-SECRET-KEY-1‹UP58›',
    'extended or Nostr private key': 'xprv‹btc107›',
    'password hash': '$2b$12$‹an53›',
  };
  testEachRow(SHAPES, examples, (template, shape) => {
    const { value } = draw(template);
    expect(value).toMatch(shape);
    expectOnlySecretMasked('It said § was wrong.', value);
  });

  test('a token longer than its kind usually is leaves no suffix', () => {
    expectOnlySecretMasked('use § now', draw('ghp_‹an90›').value);
  });

  test('a long random string after an unknown prefix is masked, and an id is not', () => {
    expectOnlySecretMasked('got § back', draw('zq_‹an40›').value);
    const ids = draw('toolu_01‹an22› call_‹an24› ‹uuid› ‹hex40› task-‹hex24›').value;
    expect(masked(ids)).toBe(ids);
  });

  test('a private key is masked when whole, escaped, or without its first or last line', () => {
    const body = draw('‹std64›\n‹std64›\n‹std20›').value;
    const [begin, end] = [fence('BEGIN', 'EC PRIVATE KEY'), fence('END', 'EC PRIVATE KEY')];
    expectOnlySecretMasked('a\n§\nb', `${begin}\n${body}\n${end}`);
    expectOnlySecretMasked('a § b', `${begin}\n${body}\n${end}`.replaceAll('\n', '\\n'));
    expectOnlySecretMasked('a\n§', `${begin}\n${body}`);
    expectOnlySecretMasked(`§\n${end}`, body);
  });

  test('a token is found behind escapes, colours and base64', () => {
    const token = draw('ghp_‹an36›').value;
    for (const template of ['a\\n§', 'q=a%20§', '\u001b[31m§\u001b[0m']) {
      expect(leaks({ parts: [token] }, masked(template.replace('§', token)))).toBe(false);
    }
    expectOnlySecretMasked('echo § | base64 -d', btoa(`export GH=${token}`));
  });
});

describe('by position', () => {
  const examples = {
    'user and password in a URL': 'postgres://bot:§@db:5432/app',
    'a token as the user': 'https://§@example.com/a.git',
    'user, password and host with no scheme': 'bot:§@tcp(db:3306)/app or bot:§@proxy.example.com',
    'Oracle DSN': 'sqlplus scott/§@orcl',
    '.pgpass line': 'db:5432:app:bot:§',
    'Slack webhook': 'https://hooks.slack.com/services/T01/B01/§',
    'a key in a URL’s path': 'https://discord.com/api/webhooks/123/§ https://mainnet.infura.io/v3/§',
    'Bearer and a token': 'sent Bearer § twice',
    'Bearer and one word': 'send("Bearer §")',
    'Basic and a login': 'sent Basic § twice',
    'SQL and PowerShell passwords': "CREATE USER bot IDENTIFIED BY '§';",
    'SQL keyword and password': "ALTER ROLE bot WITH PASSWORD '§';",
    'a line of Redis or FTP that logs in': 'USER bot\nPASS §',
    'user and password in a call': "smtp.login('bot', '§')",
    'Redis, FTP and IMAP logins': 'a1 LOGIN bot §',
    'a header that a client refuses': 'Headers.append: "Bearer §" is an invalid header value.',
    'piped into a program that reads a secret': 'echo § | sudo -S id',
  };
  testEachRow(PLACES, examples, (template, [, pattern]) => {
    const secret = draw('‹hex20›').value;
    expect(template.replace('§', secret).search(pattern)).not.toBe(-1);
    expectOnlySecretMasked(template, secret);
  });

  test('a password with unescaped punctuation is masked whole', () => {
    expectOnlySecretMasked('mysql://root:§@db/app and mail a@example.com', 'p@ss/w#rd');
  });
});

describe('in commands', () => {
  const examples = {
    curl: 'curl -sS -u bot:§ -b "sid=§; theme=dark" https://example.com',
    'user and password': 'http -a bot:§ example.com',
    MySQL: 'mysql -u root -p§ shop; mysqladmin -u root password §',
    '-p': 'docker login -p § r.example.com; mongosh -p § app',
    '-p before another command': 'sshpass -p § ssh -p 22 a sshpass -p § ssh b',
    '-P': 'sqlcmd -U sa -P § -Q x',
    '-a': 'redis-cli -a § ping',
    '-w': 'ldapsearch -x -w § -b dc=a',
    '-t': 'doctl account get -t §',
    SNMP: 'snmpwalk -v2c -c § host',
    Samba: 'smbclient //nas/a -U bot%§',
    OpenSSL: 'openssl enc -aes256 -k § -in a',
    'ssh-keygen': 'ssh-keygen -t ed25519 -N § -f id',
    htpasswd: 'htpasswd -bc users bot §; htpasswd -nb bot §',
    'after a user': 'rabbitmqctl add_user bot §',
    'net use': 'net use Z: share /user:bot §',
    'after login': 'wandb login §',
    'a stored secret': 'gh secret set DEPLOY --body §; kubectl create secret generic db --from-literal=dsn=§',
  };
  testEachRow(COMMANDS, examples, (template, [, [, verdict]]) =>
    expectOnlySecretMasked(template, verdict === 'doubtful' ? SECRET : 'open_sesame'),
  );

  test('a flag of the next command is not taken for a password', () => {
    expectOnlySecretMasked('docker login -p § && docker run -p 80:80 nginx');
  });

  test('a command given as a list of words is read the same way', () => {
    expect(outline(recorded(['mysql', '-u', 'root', `-p${SECRET}`, 'shop']))).toEqual([
      'mysql',
      '-u',
      'root',
      '-p#',
      'shop',
    ]);
    expect(outline(recorded({ command: 'redis-cli', args: ['-a', 'two words', 'ping'] })).args).toEqual([
      '-a',
      '#',
      'ping',
    ]);
    expect(outline(recorded(['deploy', '--token', SECRET, '--password', '--yes']))).toEqual([
      'deploy',
      '--token',
      '#',
      '--password',
      '--yes',
    ]);
  });
});

describe('after a name in text', () => {
  const examples = {
    'flag and value': 'deploy --api-key § --yes',
    'name and value fields': '- name: DB_PASSWORD\n  value: §\n',
    'setting, flag and value': 'iscsiadm -n node.auth.password -v § -o update',
    'XML element': '<user>bot</user><password>§</password>',
    'flag and value in a list': "subprocess.run(['db', '--password', '§'])",
    'XML name attribute or element': '<property name="db.password">§</property><key>ApiKey</key>\n<string>§</string>',
    'multipart field': 'Content-Disposition: form-data; name="password"\r\n\r\n§\r\n--b',
    'pair in a call or a list': "setHeader('X-Api-Password', '§')",
    'setter or constructor': 'source.setPassword("§")',
    'a quoted value that ends a statement': 'key a {\n  secret "§";\n};',
    macro: '#define DB_PASSWORD "§" // old',
    'filling a field': "getByLabel('Password').fill('§')",
    'a selector and what is typed': "page.type('input[name=password]', '§')",
    'a symbol and a value': 'set :password, "§"',
    'any other method or class': 'new Token("§")',
    'Terraform variable': 'variable "db_password" {\n  default = "§"\n}',
    'fallback for a variable': 'env.API_KEY ?? "§"',
    directive: 'ENV API_TOKEN §\nmachine a login bot password §',
    'a line of two words': 'port 6379\nrequirepass §',
    sentence: 'The API key is "§" now.',
  };
  // With a plain word, which no fallback would catch.
  testEachRow(LINKS, examples, (template, [, , , verdict]) => {
    for (const secret of [verdict === 'doubtful' ? 'falcon7' : 'letmein', SECRET])
      expectOnlySecretMasked(template, secret);
  });

  test.each([
    'pass=§',
    'Authorization: Bearer § was revoked',
    'unlock --pin § now',
    '<pin>§</pin>',
    '{:password §}',
    'open //bot:§@example.com/a',
    'token = "§"',
    'login failed (password: §)',
    'if ("§" == password) {',
    'curl --user "bot":"§"',
    'COOKIE=§',
    'Cookie: visitor=§',
    'community_string: §',
    'password_of_db: §',
    'snmp:\n  community_strings:\n  - §\n  - "§"\nport: 1',
    'java kafka password §',
    'agent --PaSsWoRd=§ -password:§',
    'db --password = §',
    'run(["mysql", "-u", user, "-p§"])',
    "execFile('redis-cli', ['-a', '§'])",
    'if password == "§":',
    'API_TOKEN ::= "§"',
    'ssh bot:§@example.com/data',
    'connect bot:§@localhost',
    'Kennwort: §',
    '#define DB_PASSWORD §',
    '{ "Db::Password": "§" }',
    'senha=§',
    'DB_PASSWORD ||= "§"',
    'CONFIG SET requirepass §',
  ])('a short password is masked in %j', (template) => expectOnlySecretMasked(template, 'hunter22'));

  test('a quoted cookie is masked whole', () => expectOnlySecretMasked('Cookie: visitor=§; lang=en', '"two words"'));

  test.each(['export TOKEN=§', 'Let me in with my private key.\npassword: §', 'db_password=§, user=bot'])(
    'a word is a value in %j, which is no source code',
    (template) => expectOnlySecretMasked(template, 'letMeIn'),
  );

  test.each([`Ab3k'x9Zq`, `Ab3k''x9Zq`, `Ab3k'\\''x9Zq`, `Ab3k'"'"'x9Zq`])(
    'the quotes inside %s end nothing',
    (password) => {
      expectOnlySecretMasked("run(password='§', user='bot')", password);
    },
  );

  test.each([
    'login token=§',
    'mount -o user=bot,password=§,uid=1 /mnt',
    'https://example.com/?a=1&api_key=§&b=2',
    'Server=db;Password=§;Encrypt=true',
    'export API_KEY="§" && run',
    'A=1\r\nDB_PASSWORD=§\r\nB=2\r\n',
    '{"user":"bot","clientSecret":"§"}',
    '{\\"password\\":\\"§\\"}',
    'db:\n  password: § # old\n  port: 1',
    'secret: |\n  §\nport: 1',
    'api_keys: ["§", "§"]',
    "const apiKey: string = '§';",
    "curl -H 'Authorization: Basic §' -i",
    'Cookie: theme=dark; sid=§; lang=en',
    'user,password\nbot,§\n',
    "INSERT INTO u (name, password) VALUES ('a', '§'), ('b', '§');",
    'kind: Secret\ndata:\n  mongo: §\ntype: Opaque',
    'vaultkey=§',
    'AUTH §',
    'builder().apiKey("§")',
    'secret = Buffer.from("§")',
    'var apiKey string = "§"',
    'publish -u bot -p § dist',
  ])('only the secret is masked in %j', (template) => expectOnlySecretMasked(template));

  test.each(['hunter', 'a;b,c&d', 'it"s', 'x(y)z9$', '//a+b=', '$2nd', '{{a}b}c'])(
    'the odd password %s is masked whole',
    (password) => {
      expectOnlySecretMasked('run password=§ now', password);
    },
  );

  test('a password made of words is not taken for the start of a sentence', () => {
    expectOnlySecretMasked("curl -H 'X-Password: §' example.com", 'swordfish');
    expectOnlySecretMasked('sent password: § twice', 'sword*fish');
  });

  test('a phrase is masked with its spaces', () => {
    expectOnlySecretMasked('password: §\nuser: bot', 'correct horse battery staple');
    expectOnlySecretMasked('wallet seed phrase: §.', 'zoo '.repeat(11) + 'wrong');
  });
});

describe('behind a margin', () => {
  const body = draw('‹std64›\n'.repeat(8)).value.trim();
  const key = `${fence('BEGIN', 'PRIVATE KEY')}\n${body}\n${fence('END', 'PRIVATE KEY')}`;
  const margins = {
    'cat -n': (line, i) => `${String(i + 1).padStart(6)}\t${line}`,
    'an arrow': (line, i) => `${i + 1}→${line}`,
    grep: (line, i) => `etc/app.conf:${i + 1}:${line}`,
    'a diff': (line, i) => `${i === 0 ? '@@ -1,9 +0,0 @@\n' : ''}-${line}`,
  };

  test.each(Object.entries(margins))('a file is read as itself: %s', (_, margin) => {
    const shown = (file) => file.split('\n').map(margin).join('\n');
    expect(leaks({ parts: body.split('\n') }, masked(shown(key)))).toBe(false);
    for (const file of ['user,password\nbot,§', 'kind: Secret\ndata:\n  mongo: §', '- name: DB_PASSWORD\n  value: §']) {
      expectOnlySecretMasked(shown(file), 'letmein');
    }
    const certificate = shown(key.replaceAll('PRIVATE KEY', 'CERTIFICATE'));
    expect(masked(certificate)).toBe(certificate);
  });

  test('a private key is masked with a log’s prefix before each line', () => {
    expect(masked(key.replace(/^/gm, '10:00 [info] '))).toBe('10:00 [info] #');
  });
});

describe('what only speaks of secrets', () => {
  test.each([
    '--- PASS: TestLogin (0.01s)\nPASS: test_login_v2\nPASS src/auth2.test.ts',
    'print("PASS: exact")',
    'if password1 != password2:',
    'password = form["password"]',
    'def check(form):\n    password = password1\n    login(user, password=pw2)',
    'rows.filter(api_key=api_key).delete()',
    'print(f"password: {user.pw}", "token=%s" % token)',
    'url = f"https://{user}:{password}@{host}/"',
    draw('cache key: ‹hex32›').value,
    're.compile(r"password=([A-Za-z0-9_-]+)")',
    'TOKEN_CHARS = "[abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789]"',
    'const SECRET_VARIABLE_KEY = 1, ENV_SECRET = "APP_CLIENT_SECRET";',
    "errors = {'password': 'This field is required.'}",
    'if token == "else" or token.kind == NAME:',
    'class Login:\n    password: SecretStr\n    def check(self): pass',
    '{"jsonwebtoken": "^9.0.2", "cookie": "0.6.0"}',
    '"Action": ["secretsmanager:GetSecretValue"]',
    'if not password: raise\n<Token at 0x7f3a2b1c9d80>',
    'V3Token = v3.OAuth1\n[plugins]\npassword = auth1.loading.identity:Password',
    'PASSWORD_NO_MATCH = 1133\nRESULT_INVALID_CREDENTIALS = 49',
    'pub struct Item {\n    pub semi_token: Token![;],\n}',
    ':type password: `str`\nsk-ssh-ed25519@openssh.com to:ada@example.com',
    'test_sort_int (test.test_functools.TestCmpToKeyPy.test_sort_int) ... ok',
    'Use --password to set it. The --token flag is gone.',
    draw('DATA = """\n‹an76›\n‹an76›\n‹an40›"""').value,
    'SEC_PKCS12AddCertAndKeyWithSafeContents(glXGetFBConfigs)',
    '{ "Type": "AWS::KMS::Key", "x": 1 }',
    'ERROR_INVALID_ACCESS_TOKEN = 1326',
    '$line =~ s/^(a)(b)/$1$start_format$2/;',
  ])('%j is kept', (text) => expect(masked(text)).toBe(text));

  test('a word that a file gives as a password is not masked wherever it comes again', () => {
    expectOnlySecretMasked('login(password="§")\nassert key.is_encrypted  # so it is encrypted', 'encrypted');
  });
});
