import fs from 'node:fs';
import { join } from 'node:path';

export const SHIP_TO_FILE = `printf '%s\\n' "$BLACKBOX_VERDICT" >> shipped.txt`;

/** The verdict of each snapshot that `SHIP_TO_FILE` was given. */
export function shippedIn(cwd) {
  const path = join(cwd, 'shipped.txt');
  return fs.existsSync(path) ? fs.readFileSync(path, 'utf8').split('\n').slice(0, -1) : [];
}

/** As if all that was told had been told 61 minutes earlier. */
export function ageTellings(dir) {
  const path = join(dir, 'told');
  const earlier = (row) => ({ ...row, at: new Date(Date.parse(row.at) - 61 * 60_000).toISOString() });
  fs.writeFileSync(`${path}.aged`, JSON.stringify(JSON.parse(fs.readFileSync(path, 'utf8')).map(earlier)));
  fs.renameSync(`${path}.aged`, path);
}
