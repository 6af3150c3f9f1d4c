import type { Source } from '../../recorder/tap/types.js';

export const loggedErrors: Source = { name: 'log', install() {} };
