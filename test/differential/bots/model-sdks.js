import { SDKS } from '../../sources/models/wire.js';
import { part, recorder, say } from './route.js';
import { startServer } from './server.js';

if (recorder) globalThis.fetch = (await part('fetch')).recordFetch(recorder, fetch);

let reply;
const { origin, stop } = await startServer(() => reply);
const REPLIES = [
  { tools: [['search', { q: 'é' }]] },
  { finish: 'length' },
  { breaks: 'error' },
  { breaks: 'cut' },
  { breaks: 'early' },
  { status: 429, body: { error: { message: 'Slow down' } } },
];
const shown = (value) => JSON.stringify(value, (key, member) => (key === 'sdkHttpResponse' ? undefined : member));

for (const [api, connect] of Object.entries(SDKS)) {
  const { ask } = await connect(origin);
  const question = [{ role: 'user', content: 'Hi' }];
  for (reply of REPLIES) {
    try {
      say(api, shown(await ask(question, false)));
      for await (const event of await ask(question, true)) say(shown(event));
    } catch (error) {
      // Gemini's SDK words this error by how the bytes happened to be split.
      say(api, api === 'gemini' && reply.breaks === 'error' ? 'failed' : `${error.name}: ${error.message}`);
    }
  }
  reply = { breaks: 'stall' };
  for await (const event of await ask(question, true)) if (event) break;
}
stop();
say('done');
