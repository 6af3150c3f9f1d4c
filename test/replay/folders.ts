// Folders that real bots have written.
import { execFile } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { command, freshFolder } from '../cli/concurrent.js';

const REGISTER = resolve('dist/register.cjs');

/** Runs a CommonJS bot under `register`, however it ends. It finds the recorder in `recorder`. */
export function runBot(dir, code) {
  const file = join(freshFolder(), 'bot.cjs');
  writeFileSync(file, `const { recorder } = require(${JSON.stringify(REGISTER)});\n${code}\n`);
  const env = { ...process.env, BLACKBOX_DIR: dir };
  return new Promise((done) => execFile(process.execPath, ['--require', REGISTER, file], { env }, done));
}

/** One bug twice, another once, and then a healthy restart. */
export async function twoBugs(dir = freshFolder()) {
  const work = `recorder.record({ tool: 'load', ok: true });\nconst [user, order] = [];\n`;
  for (const bug of ['user.country', 'user.country', 'order.total', '']) await runBot(dir, work + bug);
  return dir;
}

export async function pageOfFolder(dir, ...flags) {
  const file = join(freshFolder(), 'page.html');
  await command(['replay', dir, '--html', file, ...flags]);
  return readFileSync(file, 'utf8');
}
