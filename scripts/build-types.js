// Writes the entry points' types to `dist`. This is the slow part of a build, so it runs once for both module systems.
import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { build } from 'tsup';
import { LIBRARY, REGISTER, TYPES } from './entry-points.js';

const typeFiles = () => readdirSync('dist').filter((name) => TYPES.test(name));

for (const name of typeFiles()) rmSync(`dist/${name}`);
await build({ config: false, silent: true, format: 'esm', entry: { ...LIBRARY, ...REGISTER }, dts: { only: true } });
for (const name of typeFiles()) {
  const text = readFileSync(`dist/${name}`, 'utf8').replaceAll(/'(\.\/[\w-]+)\.js'/g, "'$1.cjs'");
  writeFileSync(`dist/${name.replace(/ts$/, 'cts')}`, text);
}
