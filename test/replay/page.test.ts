import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { chromium } from 'playwright-core';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { analyze } from '../../src/postmortem/analyze.js';
import { formatReport } from '../../src/postmortem/report.js';
import { printable } from '../../src/printable.js';
import { replayPage } from '../../src/replay/html.js';
import { scratchFolder } from '../support/folders.js';
import { trailOf } from '../support/trails.js';
import { findProgram } from './programs.js';
import { AGENT_CALLS, callsTrail, HOSTILE, hostileTrail, longTrail, withBreak } from './sample-trails.js';

const executablePath = findProgram(['chromium', 'chromium-browser'], 'browser tests of the replay page');
const agentTrail = callsTrail(AGENT_CALLS);
const pageOf = (trail, lang = 'en') => replayPage({ trail, analysis: analyze(trail), options: { lang } });
let browser;

/** Opens the trail's page. The test fails if the page complains or asks for anything but itself. */
async function open(trail, { lang, ...context } = {}) {
  const file = join(scratchFolder(), 'replay.html');
  writeFileSync(file, pageOf(trail, lang));
  const page = await browser.newPage({ timezoneId: 'UTC', ...context });
  const events = [];
  page.on('request', (request) => events.push(request.url()));
  page.on('console', (message) => events.push(message.text()));
  page.on('pageerror', (error) => events.push(error.message));
  await page.goto(pathToFileURL(file).href);
  onTestFinished(async () => {
    await page.close();
    expect(events).toEqual([pathToFileURL(file).href]);
  });
  return page;
}

const heading = (page) => page.innerText('#incident h2');
const lineNumbers = (page) => page.locator('#lines td.n').allInnerTexts();

test('the page names neither the host nor the process', () => {
  expect(pageOf({ ...agentTrail, host: 'build-box-9', pid: 987654321 })).not.toMatch(/build-box-9|987654321/);
});

describe.skipIf(!executablePath)('in Chromium', () => {
  beforeAll(async () => void (browser = await chromium.launch({ executablePath })));
  afterAll(() => browser?.close());

  test('the report and the verdict are on top, even without scripts', async () => {
    const page = await open(agentTrail, { javaScriptEnabled: false });
    expect(await page.innerText('#report')).toBe(formatReport(analyze(agentTrail)));
    expect(await page.innerText('#verdict')).toBe('✓ chain ok');
  });

  test('it opens on the latest incident, and keys, buttons and the timeline step', async () => {
    const page = await open(agentTrail);
    expect(await heading(page)).toBe('Incident 4 of 4');
    for (const key of ['n', 'p', 'ArrowLeft']) await page.keyboard.press(key);
    expect(await heading(page)).toBe('Incident 2 of 4');
    expect(await page.innerText('.card')).toMatch(/DENIAL[^]*git push --force[^]*has been denied/);
    await page.click('#incident button:has-text("next")');
    expect(await page.innerText('#incident')).toMatch(/↳ 쿠폰[^]*RATE_LIMITED\s*◆ ROOT[^]*fix\s+wait retry_after_ms/);
    for (const mode of ['By order', 'By time']) {
      await page.keyboard.press('n');
      await page.getByRole('button', { name: mode }).click();
      const { x, y, height } = await page.locator('path.incidents[d^=M]').first().boundingBox();
      await page.mouse.click(x + 6, y + height / 2);
      expect(await heading(page)).toBe('Incident 1 of 4');
    }
  });

  test('the timeline has a lane a tool, taller bars for slower calls, and marks', async () => {
    const page = await open(withBreak(agentTrail, 1));
    const lanes = 'Read Grep Bash Edit WebSearch WebFetch Write Glob tracker:create_issue pacing';
    expect((await page.locator('.lanes .badge').allInnerTexts()).join(' ')).toBe(lanes);
    const bars = page.locator('.bars.teal');
    await bars.first().waitFor();
    const [slower, quicker] = await bars.evaluateAll((paths) => paths.map((path) => path.getBBox().height));
    expect(slower).toBeGreaterThan(quicker);
    const marks = (name) =>
      page.$$eval(name, (paths) => paths.flatMap((path) => path.getAttribute('d').match(/M/g) ?? []).length);
    expect(await Promise.all(['.incidents', '.root-mark', '.guards', '.breaks'].map(marks))).toEqual([4, 1, 2, 1]);
    expect(await page.innerText('#verdict')).toBe('! chain broken at 1');
    expect(await page.innerText('#lines tr.break')).toContain('line 1 altered');
  });

  test('the table has every line, and typing in its filter steps nowhere', async () => {
    const page = await open(agentTrail);
    expect(await lineNumbers(page)).toHaveLength(agentTrail.entries.length);
    await page.getByRole('searchbox').pressSequentially('BASH coupon npm');
    expect(await lineNumbers(page)).toEqual(['#7', '#8', '#11', '#12']);
    expect(await heading(page)).toBe('Incident 4 of 4');
    await page.getByLabel('Incidents only').check();
    expect(await lineNumbers(page)).toEqual(['#8']);
    await page.getByRole('searchbox').fill('no such text');
    expect(await page.getByRole('status').innerText()).toBe('No line matches');
  });

  test('the keyboard alone opens a line whole, and comes back to where it was', async () => {
    const page = await open(agentTrail);
    await page.keyboard.press('Enter');
    expect(await page.innerText('dialog')).toMatch(/line 28[^]*note\s+RED/);
    await page.keyboard.press('Escape');
    await page.locator('dialog').waitFor({ state: 'detached' });
    await page.focus('#incident button:has-text("next")');
    for (const key of ['Tab', 'Enter']) await page.keyboard.press(key);
    expect(await page.innerText('dialog')).toMatch(/line 18[^]*a41[^]*line 17/);
    await page.keyboard.press('Escape');
    expect(await page.innerText('#incident :focus')).toBe('#17');
  });

  test('markup and escapes in recorded text are shown, and never obeyed', async () => {
    const page = await open(hostileTrail());
    await page.keyboard.press('Enter');
    for (const place of ['h1', '#about', '#report', '.message', 'dialog']) {
      expect(await page.innerText(place)).toContain(printable(HOSTILE));
    }
    expect(await page.title()).toBe(`${printable(HOSTILE)} · BLACKBOX`);
    expect([await page.locator('img').count(), await page.locator('script').count()]).toEqual([0, 2]);
    expect((await page.innerText('body')).replace(/[\n\t]/g, '')).not.toMatch(/[\p{Cc}\u202e]/u);
  });

  test.each(['en', 'ko'])('on a phone, in %s, nothing is wider than the screen or cut off', async (lang) => {
    for (const trail of [hostileTrail(), agentTrail]) {
      const page = await open(trail, { lang, viewport: { width: 340, height: 700 } });
      expect(await page.$eval('html', (root) => root.scrollWidth)).toBe(340);
      if (trail !== agentTrail) continue;
      const cut = (all) => all.filter((cell) => cell.scrollWidth > cell.clientWidth).map((cell) => cell.innerText);
      expect(await page.$$eval('td, td .badge', cut)).toEqual([]);
      expect(await heading(page)).toBe({ en: 'Incident 4 of 4', ko: '사고 4/4' }[lang]);
    }
  });

  test("it follows the reader's colour scheme and time zone", async () => {
    const page = await open(agentTrail, { timezoneId: 'Asia/Seoul', colorScheme: 'dark' });
    const redOfPage = () => page.$eval('body', (body) => Number(/\d+/.exec(getComputedStyle(body).backgroundColor)));
    expect(await redOfPage()).toBeLessThan(50);
    await page.emulateMedia({ colorScheme: 'light' });
    expect(await redOfPage()).toBeGreaterThan(200);
    expect(await page.innerText('#about')).toContain('2026-12-26 01:57:23 UTC+09:00');
  });

  test('10,000 lines make a small document, in which each can be found', async () => {
    const page = await open(longTrail());
    await page.locator('.root-mark[d^=M]').waitFor();
    expect(await page.locator('*').count()).toBeLessThan(1500);
    await page.click('#lines button:has-text("next")');
    expect(await page.getByRole('status').innerText()).toBe('51–100 of 10000');
    await page.getByRole('searchbox').fill('index=4321');
    expect(await lineNumbers(page)).toEqual(['#8643', '#8644']);
  });

  test('an imported trail is not called verified, and an empty one says that it is empty', async () => {
    const page = await open(trailOf([], { imported: { format: 'jsonl', files: ['a.jsonl'] } }));
    expect(await page.innerText('#verdict')).toBe('? imported, not verified');
    expect(await page.innerText('#incident')).toMatch(/No incidents\s+Nothing recorded yet/);
  });
});
