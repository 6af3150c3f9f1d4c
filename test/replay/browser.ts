import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { chromium } from 'playwright-core';
import { afterAll, beforeAll, expect, onTestFinished } from 'vitest';
import { replayPage } from '../../src/replay/html.js';
import { viewSource } from '../../src/replay/source.js';
import { scratchFolder } from '../support/folders.js';
import { findProgram } from './programs.js';

export const executablePath = findProgram(['chromium', 'chromium-browser'], 'browser tests of the replay page');
export const PHONE = { width: 340, height: 640 };
const OFFLINE = ['--disable-background-networking', '--disable-component-update', '--disable-sync', '--disable-quic'];

export const pageOf = (trail, lang = 'en') => replayPage(viewSource(trail, { lang }));

/**
 * Gives a function that opens a trail's page, or a page that the command wrote. One tab serves every test, since a new one costs more than most tests do.
 * A test fails if a page complains, or asks for anything but itself.
 */
export function useBrowser() {
  let browser, tab;
  const complaints = [];
  async function newTab(context) {
    const page = await browser.newPage({ timezoneId: 'UTC', ...context });
    page.on('request', (request) => /^file:.*\/replay\.html$/.test(request.url()) || complaints.push(request.url()));
    page.on('console', (message) => complaints.push(message.text()));
    page.on('pageerror', (error) => complaints.push(error.message));
    return page;
  }
  beforeAll(async () => {
    browser = await chromium.launch({ executablePath, args: OFFLINE });
    tab = await newTab();
  });
  afterAll(() => browser?.close());

  return async function open(trail, { lang, viewport = { width: 1200, height: 720 }, context } = {}) {
    const file = join(scratchFolder(), 'replay.html');
    writeFileSync(file, typeof trail === 'string' ? trail : pageOf(trail, lang));
    const page = context ? await newTab(context) : tab;
    await page.setViewportSize(viewport);
    await page.goto(pathToFileURL(file).href);
    onTestFinished(() => expect(complaints.splice(0)).toEqual([]));
    return page;
  };
}
