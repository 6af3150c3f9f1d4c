// xxhash-wasm's own loader is asynchronous, so its WebAssembly is taken as bytes. The build puts them in this file.
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';

const loader = createRequire(import.meta.url).resolve('xxhash-wasm');

export default readFileSync(join(loader, '../../workerd/xxhash.wasm')) as Uint8Array;
