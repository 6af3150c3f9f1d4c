import { once } from 'node:events';
import http from 'node:http';
import https from 'node:https';
import { text } from 'node:stream/consumers';
import { setImmediate } from 'node:timers/promises';
import { WebClient } from '@slack/web-api';
import axios from 'axios';
import got from 'got';
import { Api } from 'grammy';
import { startServer, tls } from './failing-server.js';
import { part, recorder, say } from './route.js';

const { origin, stop } = await startServer();
const web = (await part('fetch')).recordFetch?.(recorder, fetch) ?? fetch;
const CLIENTS = {
  fetch: (url) => web(url).then((response) => response.text()),
  axios: (url) => axios(url, { proxy: false, validateStatus: null, responseType: 'text' }).then(({ data }) => data),
  got: (url) => got(url, { throwHttpErrors: false }).text(),
};
for (const [name, get] of Object.entries(CLIENTS))
  for (const path of ['/refused', '/outage/gzip', '/long/br', '/fine/deflate']) {
    const body = await get(origin + path);
    say(name, path, body.length, body.slice(0, 50));
  }

const slack = new WebClient('none', { slackApiUrl: `${origin}/outage/`, fetch: web });
say(await slack.conversations.list().catch(({ message }) => message));
const telegram = new Api('none', { apiRoot: origin, buildUrl: () => `${origin}/refused` });
say(await telegram.sendMessage(1, 'hi').catch(({ description }) => description));

const unread = await web(`${origin}/refused`);
const [paused] = await once((tls ? https : http).get(`${origin}/outage`), 'response');
for (let turn = 0; turn < 3; turn++) await setImmediate();
say('unread:', unread.bodyUsed, unread.body.locked, await unread.json());
say('paused:', paused.readableFlowing, paused.readableDidRead, paused.eventNames(), await text(paused));

// A body that is cut while its call waits for it rejects, and nobody handles that.
void (await web(`${origin}/refused/stall`)).text().catch(({ message }) => Promise.reject(new Error(message)));
stop();
