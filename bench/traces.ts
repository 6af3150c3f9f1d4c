import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

/** The runs in a folder of JSON Lines files: `{ id, source, calls: [{ tool, args, ok, error, ms, result }], label }`. */
export function readRuns(folder) {
  return readdirSync(folder)
    .filter((name) => name.endsWith('.jsonl'))
    .flatMap((name) => readFileSync(join(folder, name), 'utf8').trim().split('\n'))
    .map((line) => JSON.parse(line));
}
