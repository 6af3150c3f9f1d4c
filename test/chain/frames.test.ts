import { expect, test } from 'vitest';
import { framesOf, ownFrame, packageOf, withoutQuotedSource } from '../../src/chain/frames.js';

test.for([
  ['save (/app/bot.js:12:3)', '/app/bot.js:12:3'],
  ['async file:///app/my%20bot.mjs?v=2:12:3', '/app/my bot.mjs:12:3'],
  ['async Job.run [as start] (/app/old (2)/bot.js:1:9)', '/app/old (2)/bot.js:1:9'],
  ['/app/old (2)/bot.js:1:9', '/app/old (2)/bot.js:1:9'],
  ['new Bot (C:\\bots\\bot.js:4:5)', 'C:\\bots\\bot.js:4:5'],
  ['file:///C:/bots/100%.mjs:4:5', 'C:/bots/100%.mjs:4:5'],
  ['/app/node_modules_old/bot.js:1:1', '/app/node_modules_old/bot.js:1:1'],
  ['Array.map (<anonymous>)', undefined],
  ['async Promise.all (index 0)', undefined],
  ['eval (eval at run (/app/bot.js:1:1), <anonymous>:3:4)', undefined],
  ['listOnTimeout (node:internal/timers:581:17)', undefined],
  ['run (data:text/javascript,const run=()=>go():1:14)', undefined],
  ['run (native.ts:3:4)', 'native.ts:3:4'],
  ['tick (ext:core/01_core.js:175:7)', undefined],
  ['get (C:\\bots\\node_modules\\got\\index.js:1:1)', undefined],
])('the site of the frame %s is %s', ([frame, site]) => {
  expect(ownFrame(`Error: no\r\n    at ${frame}\r\n`)?.site).toBe(site);
});

test("a frame's package is the innermost", () => {
  const [{ file }] = framesOf('at get (/app/node_modules/.pnpm/a@1/node_modules/@scope/name/lib/x.js:1:1)');
  expect(packageOf(file)).toBe('@scope/name');
});

test.each([
  'Job failed at 12:30:45\nreason: card declined\n\nError: refused\n    at pay (/app/pay.js:3:1)',
  'Cannot reach db: 127.0.0.1:5432\nretrying\n\nError: refused',
  'Error: a\n    at /app/main.js:20:5\n    at /app/main.js:30:5\n\nError: b',
])('no source is quoted in %j', (text) => expect(withoutQuotedSource(text)).toBe(text));

test.each([
  ['/my app/a.js:1', '      '],
  ['settings.js:1', '      '],
  ['Function node:a1:1', '     ^'],
])('the source under %s is left out', (place, mark) => {
  expect(withoutQuotedSource(`${place}\nf('plum'\n${mark}\n\nSyntaxError: no`)).toMatch(
    /^SyntaxError: no\n {4}at .*:1:\d$/,
  );
});
