// A bundle must carry the licences of the packages inside it.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

function noticeOf(folder) {
  const { name, version } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
  const licence = readdirSync(folder).find((file) => /^licen[cs]e/i.test(file));
  if (!licence) throw new Error(`${name} has no licence file to bundle.`);
  return `${name} ${version}\n\n${readFileSync(join(folder, licence), 'utf8').replaceAll('\r', '').replaceAll('©', '(c)').trim()}`;
}

/** A comment with the licence of the package in each of `folders`. */
export function notices(folders) {
  return `/*! Licences\n\n${folders.map(noticeOf).join('\n\n---\n\n')}\n*/\n`;
}

/** The folders of the packages that gave code to an esbuild output. */
export function bundledPackages({ inputs }) {
  const used = Object.keys(inputs).filter((path) => inputs[path].bytesInOutput > 0);
  const paths = used.map((path) => (path.endsWith('xxhash-binary.ts') ? 'node_modules/xxhash-wasm' : path));
  return [...new Set(paths.flatMap((path) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? []))].sort();
}
