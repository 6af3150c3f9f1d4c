// The trails that the incidents left when they were last recorded: one file for each batch, by the incident's name.
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { gunzipSync, gzipSync } from 'node:zlib';

const fileOf = (batch) => new URL(`trails/batch-${batch}.json.gz`, import.meta.url);

export function readTrails(batch) {
  return existsSync(fileOf(batch)) ? JSON.parse(gunzipSync(readFileSync(fileOf(batch)))) : {};
}

export function writeTrails(batch, trails) {
  writeFileSync(fileOf(batch), gzipSync(JSON.stringify(trails)));
}
