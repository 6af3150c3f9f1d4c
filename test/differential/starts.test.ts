import { CALL, NODE } from '../support/project.js';
import { sameStart } from './start-harness.js';

const BOT = [NODE, 'bot.js'];
const FLAGS = ['--require', '--import', 'NODE_OPTIONS'];
const ORDER = `${CALL}
  process.on('worker', () => console.log('a worker started'));
  setImmediate(() => console.log('immediate'));
  Promise.resolve().then(() => console.log('promise'));
  process.nextTick(() => console.log('tick'));`;

sameStart('a CommonJS bot runs its ticks before its promises', { 'bot.js': ORDER }, BOT, {
  routes: ['record', '--require'],
  prints: 'tick\npromise\nimmediate',
});

sameStart('an ES module runs its promises before its ticks', { 'bot.mjs': ORDER }, [NODE, 'bot.mjs'], {
  routes: ['record', '--require', '--import'],
  prints: 'promise\ntick\nimmediate',
});

sameStart(
  'a throw at start-up is an exception',
  { 'bot.js': `${CALL} process.on('uncaughtExceptionMonitor', (_, origin) => console.log(origin)); null.price;` },
  BOT,
  { routes: ['record'], prints: 'uncaughtException' },
);

sameStart(
  'a require hook loads the main script',
  {
    'hook.js': `require.extensions['.bot'] = (module) => module._compile(\`${CALL} console.log(require.main === module)\`, 'x');`,
    'main.bot': '',
  },
  [NODE, '-r', './hook.js', 'main.bot'],
  { routes: ['record'], prints: 'true' },
);

sameStart(
  'a forked child gets the job that was sent before its parent left, and hears the disconnect',
  {
    'bot.js': `require('child_process').fork('child.js').send('mail', () => process.exit(0));`,
    'child.js': `${CALL} process.on('message', (job) => console.log('did', job)).on('disconnect', () => console.log('left'));`,
  },
  BOT,
  { routes: ['record', '--import'], prints: 'did mail\nleft', recordedIn: ['1'] },
);

sameStart(
  'children and workers start in another folder',
  {
    'bot.js': `const { execFileSync, fork } = require('child_process');
      const { Worker } = require('worker_threads');
      const child = __dirname + '/child.js';
      process.chdir('/');
      process.stdout.write(execFileSync(process.execPath, [...process.execArgv, child]));
      fork(child, { env: {} }).on('exit', () => new Worker(child));`,
    'child.js': `${CALL} console.log('ran in', process.cwd());`,
  },
  [NODE, '--max-old-space-size=300', '--dns-result-order', 'ipv4first', 'bot.js'],
  { routes: FLAGS, prints: 'ran in /\n'.repeat(3), recordedIn: ['1'] },
);

sameStart(
  'a worker with a small heap runs',
  {
    'bot.js': `${CALL} const { Worker } = require('worker_threads');
      for (const maxOldGenerationSizeMb of [6, 16])
        new Worker('./worker.js', { resourceLimits: { maxOldGenerationSizeMb, maxYoungGenerationSizeMb: 1 } });`,
    'worker.js': `console.log('worked');`,
  },
  BOT,
  { routes: ['record', '--import'], prints: 'worked\nworked' },
);

sameStart(
  'a child under the permission model runs',
  {
    'bot.js': `${CALL} const flag = process.allowedNodeEnvironmentFlags.has('--permission') ? '--permission' : '--experimental-permission';
      require('child_process').spawn(process.execPath, [flag, '--no-warnings', '-p', '6 * 7'], { stdio: 'inherit' });`,
  },
  BOT,
  { routes: ['record'], prints: '42' },
);

const CLUSTER = `const cluster = require('cluster');
  if (cluster.isPrimary) {
    cluster.setupPrimary({ exec: process.argv[2] ?? __filename, args: process.argv.slice(3), execArgv: [] });
    const worker = cluster.fork().on('listening', async ({ port }) => {
      console.log(await (await fetch('http://127.0.0.1:' + port, { headers: { connection: 'close' } })).text());
      worker.disconnect();
    });
    worker.on('exit', (status) => console.log('exit', status));
  } else {
    ${CALL} require('http').createServer((_, response) => response.end('worker ' + cluster.worker.id)).listen(0, '127.0.0.1');
  }`;

sameStart('a cluster shares its port', { 'bot.js': CLUSTER }, BOT, { prints: 'worker 1\nexit 0', recordedIn: ['1'] });

sameStart("a bot can be a cluster's worker", { 'bot.js': CLUSTER }, BOT, {
  routes: ['record'],
  around: ([, ...args]) => [NODE, 'bot.js', ...args],
  prints: 'worker 1\nexit 0',
});

for (const serialization of ['json', 'advanced'])
  sameStart(
    `a supervisor's ${serialization} channel and further descriptors reach the bot`,
    {
      'supervisor.js': `const [program, ...args] = process.argv.slice(2);
        const stdio = [0, 1, 2, 'pipe', 'ipc', 'ignore', require('fs').openSync('package.json')];
        const bot = require('child_process').spawn(program, args, { stdio, serialization: '${serialization}' });
        bot.send({ job: new Date(0) });
        const heard = ['message', 'disconnect'].map((event) => require('events').once(bot, event));
        Promise.all([...heard, require('stream/consumers').text(bot.stdio[3])]).then((all) => (console.log(all), bot.kill()));`,
      'bot.js': `${CALL} const fs = require('fs');
        fs.writeSync(3, fs.readFileSync(6));
        fs.closeSync(3);
        process.on('SIGTERM', () => process.exit()).once('message', ({ job }) => process.send(job, () => process.disconnect()));
        setInterval(() => {}, 1000);`,
    },
    BOT,
    { routes: ['record'], around: (inner) => [NODE, 'supervisor.js', ...inner], prints: '1970' },
  );

sameStart(
  'a preload goes on sending messages and writing to its log',
  {
    'supervisor.js': `const [program, ...args] = process.argv.slice(2);
      const env = { ...process.env, NODE_OPTIONS: '--require ./agent.js' };
      require('child_process').spawn(program, args, { stdio: [0, 1, 'ignore', 'ipc'], env }).on('exit', console.log);`,
    'agent.js': `const fs = require('fs');
      if (require('worker_threads').isMainThread) {
        const [log, settings] = [fs.openSync('agent.log', 'a'), fs.openSync('package.json')];
        setImmediate(() => fs.closeSync(settings));
        setInterval(() => (fs.writeSync(log, '.'), process.send('metrics')), 5).unref();
      }`,
    'bot.js': `${CALL} setTimeout(() => console.log('lived'), 200);`,
  },
  BOT,
  { routes: ['record'], around: (inner) => [NODE, 'supervisor.js', ...inner], prints: 'lived\n0' },
);

sameStart(
  "a shell's pipe above 2 reaches the bot, with systemd's LISTEN_PID",
  { 'bot.js': `${CALL} console.log(require('fs').readFileSync(5, 'utf8'), process.env.LISTEN_PID == process.pid);` },
  BOT,
  {
    routes: ['record'],
    around: (inner) => ['bash', '-c', 'LISTEN_PID=$$ exec "$@" 5< <(printf secret)', 'bash', ...inner],
    prints: 'secret true',
  },
);

const WITH_OPTIONS = {
  '.env': '# options\r\nNODE_OPTIONS="--max-old-space-size=333 --require ./setup.js"\r\n',
  'setup.js': `if (require('worker_threads').isMainThread) console.log('set up');`,
  'bot.js': `${CALL} console.log(require('v8').getHeapStatistics().heap_size_limit < 6e8);`,
  'package.json': JSON.stringify({
    scripts: {
      file: 'node --dns-result-order ipv4first --env-file .env bot.js 2>&1',
      own: 'NODE_OPTIONS=-x true "; NODE_OPTIONS=" && NODE_OPTIONS="--max-old-space-size=333 -r ./setup.js" node bot.js',
    },
  }),
};

for (const command of [
  [NODE, '--env-file=.env', 'bot.js'],
  ['npm', 'run', '--silent', 'file'],
  ['npm', 'run', '--silent', 'own'],
])
  sameStart(`the bot's NODE_OPTIONS hold, and run once, after ${command.slice(1).join(' ')}`, WITH_OPTIONS, command, {
    routes: ['record'],
    prints: 'set up\ntrue',
  });
