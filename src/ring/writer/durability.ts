/** What a line survives once it is written. */
export type Durability = 'disk' | 'background' | 'process' | 'memory';
