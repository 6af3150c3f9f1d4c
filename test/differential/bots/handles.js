// Uses each kind of handle and of await, looks closely at the timer functions, and must then end by itself.
// It runs on Bun and Deno too.
import { spawn } from 'node:child_process';
import dgram from 'node:dgram';
import { once } from 'node:events';
import http from 'node:http';
import net from 'node:net';
import timers, { setInterval as namedInterval } from 'node:timers';
import promises, { setTimeout as sleep } from 'node:timers/promises';
import { inspect, promisify } from 'node:util';
import { Worker } from 'node:worker_threads';
import FakeTimers from '@sinonjs/fake-timers';
import { say, tool } from './route.js';

const [HOUR, host] = [3_600_000, '127.0.0.1'];
const never = () => say('a timer ran that should not have');
const failureOf = async (fn) => {
  try {
    await fn();
  } catch ({ name, code, message }) {
    return [name, code, message];
  }
};
const functionsIn = (stack) => stack.split('\n').map((row) => row.replace(/ \(.*|file:.*/, ''));

// The functions themselves.
const saved = setTimeout;
for (const fn of [setTimeout, setInterval, sleep, promises.setInterval, promises.scheduler.wait])
  say(fn.name, fn.length, Reflect.ownKeys(fn).map(String), inspect(fn), Object.prototype.toString.call(fn));
say(setTimeout === timers.setTimeout, setInterval === namedInterval, promisify(setTimeout) === sleep);
say(Object.keys(timers), Object.keys(promises), {
  ...Object.getOwnPropertyDescriptor(globalThis, 'setTimeout'),
  value: 0,
});
for (const wrong of [
  () => setTimeout(),
  () => setInterval({}, 1),
  () => sleep(1, 0, 5),
  () => promises.scheduler.wait.call({}, 1),
])
  say(await failureOf(wrong));
say(await failureOf(() => sleep(1, 0, { signal: AbortSignal.abort() })));

// A timer, its callback, and the order of events.
const timer = setTimeout(never, HOUR);
say(Reflect.ownKeys(timer).map(String), Object.keys(Object.getPrototypeOf(timer)), timer.refresh() === timer);
say(timer.unref().hasRef(), timer.ref().hasRef(), timer._onTimeout === never);
clearTimeout(+timer);
await new Promise((resolve) => {
  const first = setTimeout(
    function (...args) {
      say('first', this === first, args, functionsIn(new Error().stack));
      process.nextTick(say, 'tick');
      void Promise.resolve('microtask').then(say);
    },
    1,
    ...'abcd',
  );
  void sleep(1, 'second').then(say);
  setTimeout(() => (say('third'), resolve()), 1);
});
let fired = 0;
await new Promise((resolve) => {
  const again = setTimeout(() => (++fired < 3 ? setImmediate(() => again.refresh()) : resolve()), 1);
});
for await (const value of promises.setInterval(1, 'beat')) if ((say(value), ++fired === 5)) break;
for (let count = 0; count < 100_000; count++) clearTimeout(setTimeout(never, 1 + (count % 1000)));

// Fake timers come and go.
const clock = FakeTimers.install({ toFake: ['setTimeout', 'clearTimeout', 'setInterval', 'clearInterval'] });
setTimeout(say, HOUR, 'faked');
const promised = promisify(setTimeout)(HOUR, 'faked promise');
await new Promise((resolve) => saved(resolve, 1));
say(clock.countTimers(), clock.runAll(), await promised);
clock.uninstall();
say(setTimeout === saved, timers.setTimeout === saved, promises.setTimeout === sleep);

// Awaits, with the bot's own way of writing stacks.
const { prepareStackTrace, stackTraceLimit } = Error;
const ownStacks = (Error.prepareStackTrace = (_, sites) => sites.length);
Error.stackTraceLimit = 1;
const thenable = { then: (resolve) => (say('then is called'), setTimeout(resolve, 1, 'thenable')) };
class Subclass extends Promise {}
async function* numbers() {
  yield await 1;
  yield Subclass.resolve(2);
}
say(await thenable, Error.prepareStackTrace === ownStacks, Error.stackTraceLimit, new Error().stack);
Object.assign(Error, { prepareStackTrace, stackTraceLimit });
for await (const number of numbers()) say(number);
say(inspect(Promise.resolve(1)));
await Promise.all([1, 2].map(async (id) => (await null, say(id, 'a'), await Promise.resolve(), say(id, 'b'))));
void (async () => (await new Promise(() => {}), never()))();

// Servers, sockets, a child, a worker and stdin. They are all open for long enough to be listed.
const web = http.createServer((request, response) => response.end(request.url)).listen(0, host);
const echo = net.createServer((socket) => socket.pipe(socket)).listen(0, host);
const udp = dgram.createSocket('udp4').bind(0, host);
await Promise.all([web, echo, udp].map((server) => once(server, 'listening')));
const socket = net.connect(echo.address().port, host);
const child = spawn('cat');
const worker = new Worker(
  `const { parentPort: port } = require('node:worker_threads'); port.once('message', (text) => port.postMessage(text));`,
  { eval: true },
);
const interval = setInterval(never, HOUR);
const counts = () =>
  [web, echo, udp, socket, child, worker, process].map((each) =>
    each.eventNames().filter((name) => ['close', 'error', 'message', 'listening', 'connect'].includes(name)),
  );
say(counts());
await tool('wait', sleep)(1200);
say(
  await failureOf(() => echo.listen(0, host)),
  await failureOf(() => udp.bind(0, host)),
  await failureOf(() => net.connect(-1, host)),
);
const [response] = await once(http.get({ host, port: web.address().port, path: '/web', agent: false }), 'response');
socket.end('echo');
child.stdin.write('child');
say(String((await once(child.stdout, 'data'))[0]));
child.stdin.end();
for (const stream of [response, socket, process.stdin]) for await (const chunk of stream) say(String(chunk));
udp.send('udp', udp.address().port, host);
say(String((await once(udp, 'message'))[0]));
worker.postMessage('worker');
say(await once(worker, 'message'));
await worker.terminate();
for (const server of [web, echo, udp]) server.close();
clearInterval(interval);

// None of these keeps it alive.
setInterval(never, HOUR).unref();
void sleep(HOUR, 0, { ref: false }).then(never);
net.createServer().listen(0, host).unref();
process.on('exit', (code) => say('ended by itself with', code));
