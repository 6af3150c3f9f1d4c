import { readFileSync } from 'node:fs';

const BINARY = new URL('../node_modules/xxhash-wasm/workerd/xxhash.wasm', import.meta.url);

/** An esbuild plugin, for every bundle that hashes. It puts the bytes in the place of the file that reads them. */
export const inlineXxhash = {
  name: 'inline-xxhash',
  setup(build) {
    build.onLoad({ filter: /xxhash-binary\.ts$/ }, () => ({
      contents: `export default Buffer.from('${readFileSync(BINARY, 'base64')}', 'base64');`,
    }));
  },
};
