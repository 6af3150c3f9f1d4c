// What the bundles do to start sooner. docs/performance.md says where a start's time goes.

/**
 * An esbuild plugin. Importing one of Node's modules reads every lazy property that it has, and so loads
 * streams, Web Crypto and more. `process.getBuiltinModule` loads only what is then used.
 */
export const leanBuiltins = {
  name: 'lean-builtins',
  setup(build) {
    build.onResolve({ filter: /^node:/ }, ({ path }) => ({ path, namespace: 'builtin' }));
    build.onLoad({ filter: /./, namespace: 'builtin' }, ({ path }) => {
      const names = Object.keys(process.getBuiltinModule(path));
      const named = names.map((name) => `export const ${name} = /* @__PURE__ */ (() => builtin.${name})();`);
      return {
        contents: `const builtin = process.getBuiltinModule('${path}'); export default builtin; ${named.join('')}`,
      };
    });
  },
};

/** One character beyond ASCII makes Node decode a whole file the slow way, and esbuild leaves those in patterns. */
export function asciiOnly(code) {
  return code.replace(/[\u0080-\uffff]/g, (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`);
}
