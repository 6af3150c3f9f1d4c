import type { Source } from '../../recorder/tap/types.js';

export const redis: Source = { name: 'redis', install() {} };
