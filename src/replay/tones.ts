export type BadgeTone = 'orange' | 'blue' | 'grey' | 'teal' | 'purple';
export type Tone = BadgeTone | 'red' | 'yellow' | 'green' | 'dim';

/**
 * Each tone among xterm's 256 colours. Red, yellow and green are the terminal theme's own, which suit its background.
 * Every `hex` is a mid shade, for light and dark alike.
 */
export const PALETTE: Record<Tone, { xterm: number; hex: string }> = {
  orange: { xterm: 166, hex: '#d75f00' },
  blue: { xterm: 26, hex: '#005fd7' },
  grey: { xterm: 241, hex: '#626262' },
  teal: { xterm: 30, hex: '#008787' },
  purple: { xterm: 97, hex: '#875faf' },
  red: { xterm: 1, hex: '#d75f5f' },
  yellow: { xterm: 3, hex: '#d7af00' },
  green: { xterm: 2, hex: '#5faf5f' },
  dim: { xterm: 244, hex: '#808080' },
};

/** A run of printable text in one style. */
export interface Span {
  text: string;
  tone?: Tone;
  bold?: boolean;
  /** White text on the tone, as on a badge. */
  filled?: boolean;
}
