// Where sessions are kept: a ring folder each, under one root.
import { readFileSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { isAbsolute, join, resolve } from 'node:path';
import { sha256 } from '../../chain/hash.js';
import { quietly } from '../../errors.js';
import { FILE_MODE } from '../../ring/node-disk.js';

/** Holds the project's path. It also marks the folder as a session's, and nothing without it is ever pruned. */
const PROJECT_FILE = 'project';

const PLAIN_ID = /^[a-z0-9][\w-]{0,99}$/i;

export function sessionsRoot(): string {
  const { BLACKBOX_DIR, CLAUDE_PROJECT_DIR = '', XDG_STATE_HOME = '', LOCALAPPDATA } = process.env;
  // A hook's working folder follows the model's `cd`.
  if (BLACKBOX_DIR) return resolve(CLAUDE_PROJECT_DIR, BLACKBOX_DIR);
  const usual = (process.platform === 'win32' && LOCALAPPDATA) || join(homedir(), '.local', 'state');
  return join(isAbsolute(XDG_STATE_HOME) ? XDG_STATE_HOME : usual, 'blackbox', 'claude-code');
}

/** An id that is more than a plain name is replaced by its digest. */
export function sessionFolder(root: string, id: string): string {
  return join(root, PLAIN_ID.test(id) ? id : `_${sha256(id).slice(0, 32)}`);
}

export function projectOf(dir: string): string | undefined {
  let project: string | undefined;
  quietly(() => (project = readFileSync(join(dir, PROJECT_FILE), 'utf8')));
  return project;
}

export function storeProject(dir: string, project: string): void {
  if (!projectOf(dir)) writeFileSync(join(dir, PROJECT_FILE), project, { mode: FILE_MODE });
}
