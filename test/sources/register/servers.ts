import { readdirSync, symlinkSync, writeFileSync } from 'node:fs';
import http from 'node:http';
import { join } from 'node:path';
import { load } from '../../../src/index.js';
import { scratchFolder } from '../../support/folders.js';
import { blackbox, eventually, ROOT, start } from '../../support/processes.js';
import { callsIn } from '../recorded.js';

/** Starts a bot under `register`. Its source calls `serve(server)`, and may ask `upstream`, which answers `/<status>`. */
export async function startServerBot(source, { env } = {}) {
  const cwd = scratchFolder();
  const upstream = http.createServer(
    ({ url }, response) => url !== '/never' && response.writeHead(parseInt(url.slice(1))).end(),
  );
  await new Promise((resolve) => upstream.listen(0, '127.0.0.1', resolve));
  symlinkSync(`${ROOT}node_modules`, join(cwd, 'node_modules'));
  writeFileSync(
    join(cwd, 'bot.mjs'),
    `import http from 'node:http'; import express from 'express';
    const upstream = 'http://127.0.0.1:${upstream.address().port}';
    function serve(app) { const server = app.listen(0, '127.0.0.1', () => console.log('port', server.address().port)); return server; }
    ${source}`,
  );
  const bot = start(process.execPath, ['--require', `${ROOT}dist/register.cjs`, 'bot.mjs'], {
    cwd,
    env: { NODE_ENV: 'production', ...env },
  });
  void bot.ended.then(() => upstream.close().closeAllConnections());
  const port = await eventually(
    () => /port (\d+)/.exec(bot.output.stdout)?.[1],
    () => bot.output.stderr,
  );
  const [dir, origin] = [join(cwd, '.blackbox'), `http://127.0.0.1:${port}`];
  const agent = new http.Agent({ keepAlive: true });
  const send = (path, { body, ...options } = {}) => {
    const request = http.request(origin + path, { agent, method: body ? 'POST' : 'GET', ...options });
    return request.on('error', () => {}).end(body);
  };
  const ask = (path, options) =>
    new Promise((resolve) =>
      send(path, options).on('response', (response) => response.resume().on('end', () => resolve(response.statusCode))),
    );
  const files = () => readdirSync(dir, { recursive: true });
  const snapshots = () => files().filter((name) => /^snapshots.[^.].*jsonl$/.test(name));
  return {
    ...{ ...bot, dir, origin, send, ask, files, snapshots },
    trail: () => load(dir),
    calls: async () => callsIn(await load(dir)),
    saved: (count = 1) => eventually(() => snapshots().length >= count),
    report: (...flags) => JSON.parse(blackbox(['report', '--json', '--lang', 'en', ...flags], { cwd }).stdout),
    /** Sends so many requests, several at a time. */
    async flood(path, count) {
      let left = count;
      const caller = async () => {
        while (left-- > 0) await ask(path);
      };
      await Promise.all(Array.from({ length: 8 }, caller));
    },
  };
}
