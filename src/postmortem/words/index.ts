import { en, type Phrases } from './en.js';
import { ko } from './ko.js';

export const LANGS = ['en', 'ko'] as const;
export type Lang = (typeof LANGS)[number];

export const PHRASES: Record<Lang, Phrases> = { en, ko };

/** A text that is yet to be given a language. */
export type Words = (say: Phrases) => string;
