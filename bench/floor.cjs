// The least that a recorder of this design does for a fetch: it takes the caller's stack, and writes a hash-linked line
// into reserved space before the call and another after it. It redacts nothing, follows no body, and never syncs.
const { hash } = require('node:crypto');
const { openSync, writeSync } = require('node:fs');

const FILE_BYTES = 2 ** 22;
const file = openSync('floor.jsonl', 'w');
writeSync(file, Buffer.alloc(FILE_BYTES));
let [position, prev] = [0, ''];

function writeLine(url, ok) {
  const line = `${JSON.stringify({ at: new Date(), tool: 'GET', args: { url }, ok, prev })}\n`;
  prev = hash('sha256', line);
  position = (position + writeSync(file, line, position)) % FILE_BYTES;
}

const send = fetch;
globalThis.fetch = function recorded(url) {
  Error.captureStackTrace({}, recorded);
  writeLine(url, null);
  return send(url).then((response) => (writeLine(url, response.ok), response));
};
