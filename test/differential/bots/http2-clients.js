import { once } from 'node:events';
import http2 from 'node:http2';
import { text } from 'node:stream/consumers';
import { askBedrock } from './bedrock-server.js';
import { startServer } from './failing-server.js';
import { startGrpc } from './grpc-server.js';
import { say } from './route.js';

const { server, client, ask, follow, chat } = await startGrpc();
for (const call of [['Get', 'hi'], ['Fail', '5'], ['FailLate'], ['Hang', '', { deadline: 0 }]])
  say(call[0], await ask(...call).catch(({ code }) => code));
say('chat:', await text(chat().end(Buffer.from('hello'))));
const prices = follow('Prices');
await once(prices, 'data');
prices.cancel();
say('cancelled:', (await once(prices, 'error'))[0].code);
client.close();
server.forceShutdown();

say(await askBedrock());

const { origin, cut, stop } = await startServer({ isHttp2: true });
const session = http2.connect(origin);
const paused = session.request({ ':path': '/refused' });
await once(paused, 'response');
say(await text(session.request({ ':path': '/echo', ':method': 'POST' }).end('sent')));
say('paused:', paused.readableFlowing, paused.eventNames(), await text(paused));
const stalled = session.request({ ':path': '/refused/stall' });
await once(stalled, 'response');
cut();
await once(stalled.resume(), 'close');
say('survived the cut', stalled.rstCode);
try {
  session.request();
} catch ({ code }) {
  say(code);
}

const last = http2.connect(origin).request({ ':path': '/hang' });
await once(last, 'ready');
const error = Object.assign(new Error('nobody hears'), { stack: 'nobody hears' });
// Either an error that has no listener or a rejection that has no handler kills the bot.
if (process.argv[2] === 'rejection') void text(last);
last.destroy(error);
setTimeout(stop, 30_000);
