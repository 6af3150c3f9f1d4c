import type { Source } from '../../recorder/tap/types.js';

export const connections: Source = { name: 'connection', install() {} };
