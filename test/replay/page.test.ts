import { describe, expect, test } from 'vitest';
import { analyze } from '../../src/postmortem/analyze.js';
import { narrate } from '../../src/postmortem/narrate.js';
import { formatReport } from '../../src/postmortem/report.js';
import { printable } from '../../src/printable.js';
import { trailOf } from '../support/trails.js';
import { executablePath, pageOf, PHONE, useBrowser } from './browser.js';
import { pageOfFolder, twoBugs } from './folders.js';
import {
  AGENT_CALLS,
  callsTrail,
  HOSTILE,
  hostileTrail,
  KINDS,
  longTrail,
  ok,
  withBreak,
  withBreaks,
} from './sample-trails.js';

const agentTrail = callsTrail(AGENT_CALLS);
const oneLine = (text) => text.replace(/\s+/g, ' ');
const heading = (page) => page.innerText('#incident h2');
const listed = (page, column = 'n') => page.locator(`#lines td.${column}`).allInnerTexts();
const isInSight = (page, selector) =>
  page.$eval(selector, (element) => {
    const { top, bottom } = element.getBoundingClientRect();
    return top >= 0 && bottom <= innerHeight + 1;
  });

test('the page names neither the host nor the process', () => {
  expect(pageOf({ ...agentTrail, host: 'build-box-9', pid: 987654321 })).not.toMatch(/build-box-9|987654321/);
});

describe.skipIf(!executablePath)('in Chromium', () => {
  const open = useBrowser();

  describe('the verdict', () => {
    test('a freeze tells its cause and fix on the first screen, even without scripts', async () => {
      const trail = KINDS.freeze();
      const page = await open(trail, { context: { javaScriptEnabled: false } });
      expect(oneLine(await page.innerText('h1'))).toBe(analyze(trail).verdict.text);
      expect(await page.innerText('#summary')).toMatch(
        /^✕\s+Something went wrong[^]*rate limit[^]*froze[^]*Cause[^]*What to change\s+wait[^]*BLACKBOX v1/i,
      );
      const { y, height } = await page.locator('#fix').boundingBox();
      expect(y + height).toBeLessThan(720);
      expect(await page.locator('#report samp').allTextContents()).toEqual(formatReport(analyze(trail)).split('\n'));
    });

    test('a calm trail says that nothing went wrong, and shows no freeze, loop or fix', async () => {
      const page = await open(KINDS.calm());
      expect(await page.innerText('#summary')).toMatch(/^✓\s+Nothing went wrong/);
      expect(await page.innerText('#panels')).not.toMatch(/freeze|loop x|to change|fix/i);
      expect(await page.locator('#runs, #tokens, #fix, #cause, #loops, #folder').count()).toBe(0);
    });

    test.each(['blocked', 'outOfMemory', 'cutOff'])('%s has no failed call, and gets no tick', async (kind) => {
      const page = await open(KINDS[kind]());
      const top = await page.locator('header, #summary, #evidence, #incident h2').allInnerTexts();
      expect(top.join()).not.toMatch(/✓|No incidents/);
      expect(await page.locator('.verdict-green, .root').count()).toBe(0);
    });

    test('each break in the chain is at the top, with its cause', async () => {
      const page = await open(KINDS.broken());
      expect(await page.locator('#gaps li').allInnerTexts()).toEqual([
        'Entry 4: altered after being written.',
        'Entries 17–18: missing from the file.',
      ]);
      expect(await isInSight(page, '#gaps')).toBe(true);
    });

    test('a call whose result line is missing has an unknown outcome', async () => {
      const page = await open(withBreaks(callsTrail(AGENT_CALLS.slice(0, 3)), [{ n: 4, cause: 'missing', lines: 1 }]));
      expect(await listed(page, 'outcome')).toEqual(['✓ ok', '? outcome unknown', '! chain break', '✓ ok']);
      expect(await page.innerText('body')).not.toMatch(/had not ended|in flight/i);
    });

    test('the fix is given once, at the top, whichever incident is shown', async () => {
      const page = await open(agentTrail);
      await page.keyboard.press('p');
      const fix = narrate(agentTrail, 'en').parts.at(-1).points[0].text;
      expect((await page.innerText('body')).split(fix)).toHaveLength(2);
      expect(await page.innerText('#summary')).toContain(fix);
    });

    test('in Korean, the verdict and the fix are Korean too', async () => {
      const page = await open(KINDS.freeze(), { lang: 'ko' });
      for (const text of await page.locator('h1, #fix li, h2').allInnerTexts()) expect(text).toMatch(/[가-힣]/);
    });

    test('an imported trail is not called verified, and an empty one says that it is empty', async () => {
      const page = await open(trailOf([], { imported: { format: 'jsonl', files: ['a.jsonl'] } }));
      expect(await page.innerText('header')).toContain('imported, not verified');
      expect(await page.innerText('#panels')).not.toContain('chain ok');
      expect(await page.innerText('#incident')).toContain('Nothing recorded yet');
    });
  });

  describe('the evidence', () => {
    test('it opens on the root, and keys, buttons and the timeline step', async () => {
      const page = await open(agentTrail);
      expect(await page.innerText('#incident')).toMatch(/3 of 4[^]*RATE_LIMITED\s*◆ ROOT[^]*rate limit[^]*↳\s쿠폰/);
      for (const key of ['n', 'n', 'p', 'ArrowLeft']) await page.keyboard.press(key);
      expect(await page.innerText('.card')).toMatch(/DENIAL[^]*git push --force[^]*has been denied/);
      for (const mode of ['By order', 'By time']) {
        await page.click('#incident button:has-text("next")');
        await page.getByRole('button', { name: mode }).click();
        await page.locator('.incident-mark').first().click();
        expect(await heading(page)).toBe('Incident 1 of 4');
      }
      expect(await page.innerText('.message')).toBe('Exit code 1\nFAIL coupon.test.ts');
    });

    test("after a click on any control, Enter opens the card's line", async () => {
      const page = await open(agentTrail);
      const controls = [
        '#incident button:has-text("previous")',
        'text=By time',
        '#lines label',
        '#lines .badge',
        '#lines .n button',
      ];
      for (const control of controls) {
        await page.click(control);
        if (control.endsWith('.n button')) await page.click('dialog button');
        await page.locator('dialog').waitFor({ state: 'detached' });
        await page.keyboard.press('Enter');
        expect(await page.innerText('dialog')).toMatch(/entry 14[^]*DENIED/);
        await page.keyboard.press('Escape');
        await page.locator('dialog').waitFor({ state: 'detached' });
      }
    });

    test('the keyboard alone opens a line whole, and comes back to where it was', async () => {
      const page = await open(agentTrail);
      await page.focus('.card .bar button');
      for (const key of ['Tab', 'Enter']) await page.keyboard.press(key);
      expect(await page.innerText('dialog')).toMatch(/entry 16[^]*git status[^]*entry 15/);
      await page.keyboard.press('Escape');
      expect(await page.innerText('#incident :focus')).toBe('#16');
    });

    test('the root has one number everywhere, and a link to an incident outlasts a reload', async () => {
      const page = await open(agentTrail);
      const { n } = analyze(agentTrail).root;
      const places = ['#cause a', '.card .bar span', '#lines tr:has(.root) .n'];
      for (const place of places) expect(await page.innerText(place)).toMatch(new RegExp(`^(entry |#)${n}\\b`));
      await page.keyboard.press('p');
      expect(await page.getAttribute('.card a', 'href')).toBe('#line-14');
      await page.waitForURL(/#line-14$/);
      await page.reload();
      expect([await heading(page), await isInSight(page, '.card')]).toEqual(['Incident 2 of 4', true]);
      await page.evaluate(() => (location.hash = '#line-3'));
      expect(await page.innerText('.pointed')).toContain('applyCoupon');
    });

    test('a trail of several days shows dates', async () => {
      const page = await open(trailOf([{ ok: true }, { code: 'X', at: 3 * 86_400_000 }]));
      expect((await listed(page, 'time')).map(oneLine)).toEqual(['2026-12-25 16:57:00', '2026-12-28 16:57:00']);
      expect(await page.innerText('.card')).toContain('2026-12-28 16:57:00');
      await page.locator('.lanes .axis:has-text("2026-12-25")').waitFor();
    });

    test('the timeline has a lane a tool, taller bars for slower calls, and marks', async () => {
      const page = await open(withBreak(agentTrail, 1));
      const lanes = 'Read Grep Bash Edit WebSearch WebFetch Write Glob tracker:create_issue pacing';
      expect((await page.locator('.lanes .badge').allInnerTexts()).join(' ')).toBe(lanes);
      const bars = page.locator('.bars.teal');
      await bars.first().waitFor();
      const [slower, quicker] = await bars.evaluateAll((paths) => paths.map((path) => path.getBBox().height));
      expect(slower).toBeGreaterThan(quicker);
      const marks = ['.incident-mark', '.has-root', '.guards[d^=M]', '.breaks[d^=M]'];
      expect(await Promise.all(marks.map((name) => page.locator(name).count()))).toEqual([4, 1, 1, 10]);
    });

    test('a burst is a larger mark with its count, and clicks zoom in until its incidents are apart', async () => {
      const fails = (index) => index === 100 || (index >= 700 && index < 762);
      const page = await open(
        callsTrail(Array.from({ length: 1000 }, (_, index) => ['poll', {}, fails(index) ? { code: 'X' } : ok(5)])),
      );
      const marks = page.locator('.incident-mark');
      await marks.first().waitFor();
      const [lone, ...bursts] = await marks.evaluateAll((all) =>
        all.map((mark) => ({
          width: mark.querySelector('circle').getBBox().width,
          count: Number(mark.querySelector('text')?.textContent ?? 1),
        })),
      );
      expect(bursts.reduce((sum, { count }) => sum + count, lone.count)).toBe(63);
      expect(bursts[0].width).toBeGreaterThan(lone.width);
      await marks.nth(1).click();
      await page.locator('.burst').first().click();
      expect(await page.locator('.burst').count()).toBe(0);
      await marks.nth(1).click();
      expect(await heading(page)).toBe('Incident 3 of 63');
      await page.getByRole('button', { name: 'Show all' }).click();
      expect(await marks.count()).toBe(1 + bursts.length);
    });

    test('the list has a row a call, one tool by a click, and finds text as a reader sees it', async () => {
      const page = await open(
        callsTrail([
          ['calculate', { expression: '1 + 1' }, ok(1)],
          ['think', { thought: 'I should calculate' }, ok(1)],
          [
            'book_reservation',
            { flights: 'x'.repeat(120), note: 'y'.repeat(20), passenger: { user_id: 'mia_li_3668' } },
            { code: 'FULL' },
          ],
          ['list', { folders: [{ name: 'C:\\temp' }] }, ok(1)],
          ['calculate_total', {}, { code: 'X' }],
        ]),
      );
      expect(await listed(page)).toEqual(['#2', '#4', '#6', '#8', '#10']);
      await page.click('#lines .badge:text-is("calculate")');
      expect(await listed(page, 'tool')).toEqual(['calculate']);
      await page.getByRole('combobox').selectOption({ index: 0 });
      const found = async (text) => (await page.getByRole('searchbox').fill(text), listed(page));
      expect(await found('user_id=mia_li_3668 BOOK_reservation')).toEqual(['#6']);
      expect([await found('C:\\temp'), await found('C:\\\\temp')]).toEqual([['#8'], ['#8']]);
      await page.getByRole('searchbox').pressSequentially(' np');
      expect([await heading(page), await page.getByRole('status').innerText()]).toEqual([
        expect.stringMatching(/of 2/),
        'No call matches',
      ]);
      await page.getByLabel('Incidents only').check();
      expect(await found('calculate')).toEqual(['#10']);
    });

    test("runs show their nested calls, the failed run first, and an incident lists only its own run's calls", async () => {
      const page = await open(KINDS.runs());
      expect(await page.locator('#runs summary b').allInnerTexts()).toEqual(['chat-18', 'chat-19', 'chat-17']);
      expect(await page.locator('#runs [open] .nested').allInnerTexts()).toEqual(['look_up_order', 'charge_card']);
      expect(await page.innerText('#incident table')).not.toMatch(/order=410[02]|chat-1[79]/);
    });

    test('memory, event-loop delay and tokens are charted where the trail has them', async () => {
      let page = await open(KINDS.outOfMemory());
      expect(await page.innerText('#vitals .alarming')).toMatch(/heap\s+up to 499 MB of 512 MB/);
      page = await open(KINDS.blocked());
      expect(await page.innerText('#vitals .alarming')).toMatch(/delay\s+up to 31\.0 s/);
      expect(await page.innerText('.stack')).toContain('at parseFeed (/app/src/feed.js:88:14)');
      page = await open(KINDS.loop());
      expect(await page.innerText('#tokens')).toMatch(/gpt-5\s+12 calls · 67,200 tokens in, 828 out[^]*up to 10,000/);
      expect(await page.locator('#vitals').count()).toBe(0);
      expect(await page.innerText('#lines tr:has(.root)')).toContain('search');
    });

    test('10,000 lines make a small document, in which each can be found', async () => {
      const page = await open(longTrail());
      await page.locator('.incident-mark').first().waitFor();
      expect(await page.locator('*').count()).toBeLessThan(1500);
      await page.click('#lines button:has-text("next")');
      expect(await page.getByRole('status').innerText()).toBe('51–100 of 5,000');
      await page.getByRole('searchbox').fill('index=4321');
      expect(await listed(page)).toEqual(['#8644']);
    });
  });

  describe('loops, runs and links', () => {
    test('a loop comes first, with its ends, its own cost and a list of its calls', async () => {
      const page = await open(KINDS.loop());
      expect(await page.innerText('#panels section')).toMatch(/circles[^]*↻ search\s*◆[^]*12 model calls · 67,200/);
      await page.click('#loops a >> nth=1');
      expect(await page.innerText('.pointed')).toMatch(/#48[^]*↻ loop/);
      await page.getByRole('button', { name: 'List its calls' }).click();
      expect((await listed(page, 'description'))[0]).toContain('asked for search');
    });

    test('a run is chosen by the list, by its panel or by its id, without those whose ids begin alike', async () => {
      const ids = ['conv-1', 'conv-10', 'conv-11', 'conv-1'];
      const page = await open(trailOf(ids.map((run) => ({ tool: 'think', ok: true, run }))));
      await page.getByRole('combobox', { name: 'Runs' }).selectOption('conv-1');
      expect(await listed(page)).toEqual(['#1', '#4']);
      await page.click('#runs summary:has-text("conv-10")');
      await page.click('#runs [open] > button');
      expect(await listed(page)).toEqual(['#2']);
      await page.getByRole('combobox', { name: 'Runs' }).selectOption({ index: 0 });
      await page.getByRole('searchbox').fill('conv-1');
      expect(await listed(page)).toEqual(['#1', '#4']);
    });

    test.each(['click', 'Enter'])('after a page is turned by %s, Tab reaches its first row', async (how) => {
      const page = await open(longTrail(200));
      const next = page.locator('#lines button:has-text("next")');
      await (how === 'click' ? next.click() : next.press(how));
      await page.keyboard.press('Tab');
      expect([await page.innerText(':focus'), await isInSight(page, ':focus')]).toEqual(['#102', true]);
    });

    test.each(['en', 'ko'])('in %s, each link leads to its entry, and recorded text makes none', async (lang) => {
      const error = 'see entry 1, n 1 or 1번 항목';
      const events = [{ tool: 'a', ok: true }, ...Array(3).fill({ tool: 'pay', code: 'X', error })];
      events.push(...Array(3).fill({ tool: 'pay', ok: true }));
      const page = await open(trailOf(events), { lang });
      expect(await page.locator('#leads a').allInnerTexts()).toContain(lang === 'en' ? 'entry 5' : '5번 항목');
      expect(await page.innerText('#leads')).toContain(error);
      expect(await page.locator('a[href="#line-1"]').count()).toBe(0);
      for (const link of await page.locator('#summary a').all()) {
        await link.click();
        const n = /\d+/.exec(await link.innerText())[0];
        await page.locator(`.card:focus a[href="#line-${n}"], .pointed :focus:text-is("#${n}")`).waitFor();
      }
    });

    test("an entry's links to others can be followed from the dialog", async () => {
      const page = await open(KINDS.runs());
      await page.click('#lines tr:has-text("ended with this error")');
      await page.click('dialog a');
      await page.locator('.card a[href="#line-14"]').waitFor();
      expect(await page.locator('dialog[open]').count()).toBe(0);
    });

    test("a folder's page shows its source, and opens its other incidents and comes back", async () => {
      const page = await open(await pageOfFolder(await twoBugs()));
      expect(await page.innerText('#place mark')).toContain('order.total');
      await page.click('#folder li:has-text("2 times") a');
      await page.locator('h1:has-text("country")').waitFor();
      await page.click('#report a');
      await page.waitForURL(/#trail-1-line-\d+$/);
      await page.reload();
      expect([await page.innerText('.card'), await isInSight(page, '.card')]).toEqual([
        expect.stringMatching(/country/),
        true,
      ]);
      await page.click('#folder a');
      await page.locator('h1:has-text("total")').waitFor();
    });
  });

  describe('on a phone', () => {
    test('a tapped mark stays in sight with its incident, and so does Close in a long dialog', async () => {
      const args = Object.fromEntries(Array.from({ length: 80 }, (_, index) => [`key${index}`, index]));
      const calls = Array.from({ length: 300 }, (_, index) => [
        `tool${index % 15}`,
        index % 44 ? {} : args,
        index % 44 ? ok(5) : { code: 'X' },
      ]);
      const page = await open(callsTrail(calls), { viewport: PHONE });
      for (const mark of [page.locator('.incident-mark').first(), page.locator('.incident-mark').nth(5)]) {
        await mark.click();
        const { y, height } = await mark.boundingBox();
        expect([y >= -1, y + height <= PHONE.height, await isInSight(page, '.picked')]).toEqual([true, true, true]);
      }
      await page.click('.picked .bar button');
      await page.locator('dialog dd').last().scrollIntoViewIfNeeded();
      expect(await isInSight(page, 'dialog button')).toBe(true);
    });

    test.each(['en', 'ko'])('in %s, nothing is wider than the screen or cut off', async (lang) => {
      for (const trail of [hostileTrail(), agentTrail, KINDS.runs(), KINDS.loop(), KINDS.outOfMemory()]) {
        const page = await open(trail, { lang, viewport: PHONE });
        expect(await page.$eval('html', (root) => root.scrollWidth)).toBe(PHONE.width);
        const cut = (all) => all.filter((cell) => cell.scrollWidth > cell.clientWidth).map((cell) => cell.innerText);
        expect(await page.$$eval('td, .badge, #summary', cut)).toEqual([]);
      }
    });

    test('stepping keeps the card in sight, a new page opens at its top, and long names are told apart', async () => {
      const names = ['one', 'two'].map((end) => `${'a_very_long_tool_name_'.repeat(3)}${end}`);
      const calls = Array.from({ length: 120 }, (_, index) => [
        names[index % 2],
        {},
        index % 40 ? ok(5) : { code: 'X' },
      ]);
      const page = await open(callsTrail(calls), { viewport: PHONE });
      await page.click('#incident button:has-text("previous")', { force: true });
      expect(await isInSight(page, '.card')).toBe(true);
      await page.click('#lines button:has-text("next")');
      expect(await isInSight(page, '#lines tbody tr')).toBe(true);
      expect(await page.locator('.lanes .badge').allInnerTexts()).toEqual(names);
    });
  });

  test('markup and escapes in recorded text are shown, and never obeyed', async () => {
    const page = await open(hostileTrail());
    await page.keyboard.press('Enter');
    for (const place of ['#about', '.message', '#runs', '#tokens', '#lines .bar', 'dialog']) {
      expect(await page.innerText(place)).toContain(printable(HOSTILE));
    }
    expect(await page.title()).toContain('\\u001b]0;owned');
    expect([await page.locator('img').count(), await page.locator('script').count()]).toEqual([0, 2]);
    expect((await page.innerText('body')).replace(/[\n\t]/g, '')).not.toMatch(/[\p{Cc}\u202e]/u);
  });

  test("it follows the reader's colour scheme and time zone", async () => {
    const page = await open(agentTrail, { context: { timezoneId: 'Asia/Seoul', colorScheme: 'dark' } });
    const redOfPage = () => page.$eval('body', (body) => Number(/\d+/.exec(getComputedStyle(body).backgroundColor)));
    expect(await redOfPage()).toBeLessThan(50);
    await page.emulateMedia({ colorScheme: 'light' });
    expect(await redOfPage()).toBeGreaterThan(200);
    expect(await page.innerText('#about')).toContain('2026-12-26 01:57:23 UTC+09:00');
  });
});
