// Makes docs/replay.png: runs the example bot, opens its snapshot in tmux, and photographs that screen.
// Needs `npm run build`, tmux and chromium.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { chromium } from 'playwright-core';
import stringWidth from 'string-width';

const [COLUMNS, ROWS] = [104, 24];
// eslint-disable-next-line no-control-regex
const STYLE_SEQUENCE = /\x1b\[([\d;]*)m/;
const THEME = { 1: '#ff7b72', 2: '#62c982', 3: '#e8bd4a' };
const STYLE = `
  body { margin: 0; font: 15px/22px 'DejaVu Sans Mono', monospace; color: #e6e9ef }
  main { width: ${COLUMNS}ch; padding: 0 16px 14px; background: #14171d; border-radius: 10px }
  p { margin: 0; height: 22px; white-space: pre }
  span { display: inline-block; vertical-align: top }
  .rule { transform: scaleY(1.26) }
  .badge { height: 20px; margin: 1px 0; line-height: 20px; border-radius: 3px }`;

/** The CSS colour of one of xterm's 256. */
function colorOf(index) {
  if (index < 16) return THEME[index];
  if (index >= 232) return `rgb(${Array(3).fill(8 + 10 * (index - 232))})`;
  const levels = [36, 6, 1].map((place) => Math.floor((index - 16) / place) % 6);
  return `rgb(${levels.map((level) => level && 55 + 40 * level)})`;
}

/** `pen`, after the codes of one style sequence. */
function restyled(pen, [code, ...rest]) {
  if (code === undefined) return pen;
  if (code === 38 || code === 48) return restyled({ ...pen, [code]: colorOf(rest[1]) }, rest.slice(2));
  if (code === 0) return restyled({}, rest);
  if (code === 1) return restyled({ ...pen, bold: true }, rest);
  return restyled({ ...pen, [code < 40 ? 38 : 48]: THEME[code % 10] }, rest);
}

/** The output of `capture-pane -e`, as HTML. */
function screenHtml(capture) {
  let pen = {};
  const spanOf = (piece, index) => {
    if (index % 2 === 1) pen = restyled(pen, piece.split(';').map(Number));
    if (index % 2 === 1 || piece === '') return '';
    const look = `color: ${pen[38] ?? 'inherit'}; background: ${pen[48] ?? 'none'}; font-weight: ${pen.bold ? 700 : 400}`;
    const text = piece
      .replace(/[&<]/g, (char) => `&#${char.charCodeAt(0)};`)
      .replace(/[╭╮╰╯│─]+/g, '<span class="rule">$&</span>');
    return `<span class="${pen[48] ? 'badge' : ''}" style="${look}; width: ${stringWidth(piece)}ch">${text}</span>`;
  };
  const lines = capture
    .trimEnd()
    .split('\n')
    .map((line) => line.split(STYLE_SEQUENCE).map(spanOf).join(''));
  return `<style>${STYLE}</style><main>${lines.map((line) => `<p>${line}</p>`).join('')}</main>`;
}

/** The viewer's screen, stepped back to the root. */
async function captureRoot(dir) {
  const env = { PATH: process.env.PATH, LC_ALL: 'C.UTF-8', BLACKBOX_DIR: dir };
  const tmux = (...args) =>
    execFileSync('tmux', ['-u', '-f', '/dev/null', '-S', join(dir, 'tmux'), ...args], { env, encoding: 'utf8' });
  async function screenWith(pattern) {
    for (let tries = 0; !pattern.test(tmux('capture-pane', '-p')); tries++) {
      if (tries === 200) throw new Error(`The viewer never showed ${pattern}.`);
      await sleep(50);
    }
    return tmux('capture-pane', '-p', '-e');
  }

  execFileSync(process.execPath, ['examples/arena-bot.js'], { env, stdio: 'pipe' });
  const [snapshot] = readdirSync(join(dir, 'snapshots'));
  const viewer = [process.execPath, 'dist/bin.cjs', 'replay', join(dir, 'snapshots', snapshot)];
  tmux('new-session', '-d', '-x', String(COLUMNS), '-y', String(ROWS), ...viewer);
  try {
    await screenWith(/q quit/);
    tmux('send-keys', 'Home');
    return await screenWith(/╭.*ROOT[^]*q quit/);
  } finally {
    tmux('kill-server');
  }
}

const dir = mkdtempSync(join(tmpdir(), 'blackbox-picture-'));
const executablePath = execFileSync('which', ['chromium'], { encoding: 'utf8' }).trim();
const browser = await chromium.launch({ executablePath });
try {
  const page = await browser.newPage({ deviceScaleFactor: 1.25 });
  await page.setContent(screenHtml(await captureRoot(dir)));
  await page.locator('main').screenshot({ path: 'docs/replay.png', omitBackground: true });
} finally {
  await browser.close();
  rmSync(dir, { recursive: true });
}
