import type { Source } from '../../recorder/tap/types.js';

export const postgres: Source = { name: 'postgres', install() {} };
