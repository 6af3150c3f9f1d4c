// The page in a second engine. Playwright cannot drive Debian's Firefox, and Puppeteer can.
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import net from 'node:net';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import puppeteer from 'puppeteer-core';
import { expect, onTestFinished, test } from 'vitest';
import { replayPage } from '../../src/replay/html.js';
import { viewSource } from '../../src/replay/source.js';
import { findProgram } from '../replay/programs.js';
import { longTrail } from '../replay/sample-trails.js';
import { scratchFolder } from '../support/folders.js';

const executablePath = findProgram(['firefox-esr', 'firefox'], 'Firefox test of the replay page');

/** Puppeteer's fresh profile has updates and telemetry off. What Firefox still asks for goes to a proxy that refuses it. */
const offline = (port) => ({
  'network.captive-portal-service.enabled': false,
  'network.connectivity-service.enabled': false,
  'network.dns.disabled': true,
  'network.trr.mode': 5,
  'dom.push.connection.enabled': false,
  'toolkit.telemetry.enabled': false,
  'browser.region.network.url': '',
  'network.proxy.type': 1,
  'network.proxy.socks': '127.0.0.1',
  'network.proxy.socks_port': port,
  'network.proxy.socks5_remote_dns': true,
  'network.proxy.failover_direct': false,
  'network.proxy.allow_bypass': false,
});

test.skipIf(!executablePath)('in Firefox, links, paging, marks and the dialog work on a narrow screen', async () => {
  const home = scratchFolder();
  const proxy = net.createServer((socket) => socket.destroy()).listen(0, '127.0.0.1');
  await once(proxy, 'listening');
  onTestFinished(() => proxy.close());
  const browser = await puppeteer.launch({
    ...{ browser: 'firefox', executablePath, extraPrefsFirefox: offline(proxy.address().port) },
    env: { PATH: process.env.PATH, HOME: home, MOZ_CRASHREPORTER_DISABLE: '1' },
    defaultViewport: { width: 375, height: 400 },
  });
  onTestFinished(() => browser.close());
  const file = join(home, 'page.html');
  writeFileSync(file, replayPage(viewSource(longTrail(300))));
  const page = await browser.newPage();
  const complaints = [];
  page.on('pageerror', (error) => complaints.push(error.message));
  const sight = (selector) =>
    page.$eval(selector, (element) => {
      const { top, bottom } = element.getBoundingClientRect();
      return top >= -1 && bottom <= innerHeight + 1 ? element.textContent : 'out of sight';
    });

  await page.goto(`${pathToFileURL(file)}#line-200`);
  expect(await sight('.card')).toContain('entry 200');
  expect(await page.$eval('html', (root) => root.scrollWidth - root.clientWidth)).toBe(0);

  await page.click('#lines .pages button:last-child');
  await page.keyboard.press('Tab');
  expect(await sight(':focus')).toBe('#102');

  await page.keyboard.press('Enter');
  await page.$eval('dialog dl:last-child', (last) => last.scrollIntoView());
  expect(await sight('dialog button')).toContain('Close');
  await page.click('dialog button');

  await page.click('.incident-mark');
  expect([await sight('.incident-mark'), await sight('.picked')]).toEqual(
    Array(2).fill(expect.stringContaining('E_LONG')),
  );
  expect(complaints).toEqual([]);
});
