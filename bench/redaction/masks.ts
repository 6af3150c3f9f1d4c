// npx tsx bench/redaction/masks.ts <file>...
// Prints each line of the files that gets a mask, before and after, so that false masks can be counted.
import { readFileSync } from 'node:fs';
import { createRedactor } from '../../src/fields/redactor.js';

// About what an agent reads of a file in one call.
const PAGE = /[^]{1,3500}(?:\n|$)|[^]{1,3500}/g;

const redactor = createRedactor({ key: new Uint8Array(32), env: {}, argv: [] });
let [pages, masks] = [0, 0];
for (const path of process.argv.slice(2)) {
  for (const page of readFileSync(path, 'utf8').match(PAGE) ?? []) {
    const masked = JSON.parse(redactor.event({ args: page }).args);
    const [before, after] = [page, masked].map((text) => new Set(text.split('\n')));
    for (const line of before) if (!after.has(line)) console.log(`${path}: - ${line.trim().slice(0, 200)}`);
    for (const line of after) if (!before.has(line)) console.log(`${path}: + ${line.trim().slice(0, 200)}`);
    masks += masked.split('•••').length - 1;
    pages++;
  }
}
console.log(`${masks} masks in ${pages} pages`);
