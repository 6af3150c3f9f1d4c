/** The stack of an error that the language throws for a mistake in the code. */
export const BUG_STACK = /^(?:Type|Reference|Range|Syntax)Error\b/;
