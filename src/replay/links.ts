// The addresses inside the page. The page's own trail is number 0, and the others that it holds follow.

export interface Target {
  trail: number;
  n?: number;
}

/** `#line-22` in the page's first trail, or `#trail-2`, or `#trail-2-line-22`. */
export function linkTo({ trail, n }: Target): string {
  if (n === undefined) return `#trail-${trail}`;
  return trail === 0 ? `#line-${n}` : `#trail-${trail}-line-${n}`;
}

export function targetOf(link: string): Target {
  const [, trail = 0, n] = /^#(?:trail-(\d+)-?)?(?:line-(\d+))?$/.exec(link) ?? [];
  return { trail: Number(trail), n: n === undefined ? undefined : Number(n) };
}
