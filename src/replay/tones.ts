export type BadgeTone = 'orange' | 'blue' | 'grey' | 'teal' | 'purple';
export type Tone = BadgeTone | 'red' | 'yellow' | 'green' | 'dim';

/** Each tone in xterm's 256 colours: mid shades, which show on light and dark backgrounds alike. */
export const PALETTE: Record<Tone, { xterm: number; hex: string }> = {
  orange: { xterm: 166, hex: '#d75f00' },
  blue: { xterm: 26, hex: '#005fd7' },
  grey: { xterm: 241, hex: '#626262' },
  teal: { xterm: 30, hex: '#008787' },
  purple: { xterm: 97, hex: '#875faf' },
  red: { xterm: 167, hex: '#d75f5f' },
  yellow: { xterm: 178, hex: '#d7af00' },
  green: { xterm: 71, hex: '#5faf5f' },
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
