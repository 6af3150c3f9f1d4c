/** The key of a field that Node keeps under a symbol of its own. */
export function symbolOf(object: object, name: string): symbol | undefined {
  return Object.getOwnPropertySymbols(object).find(({ description }) => description === name);
}

export function underSymbol<Value = object>(object: object, name: string): Value | undefined {
  const key = symbolOf(object, name);
  return key && (Reflect.get(object, key) as Value);
}
