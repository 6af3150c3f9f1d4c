import type { Source } from '../recorder/tap/types.js';

export const http2: Source = { name: 'http2', install() {} };
