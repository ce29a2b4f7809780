/**
 * lunr's source files add themselves to a global `lunr`, and the bundler gives them this one. So
 * the engine carries only the parts of lunr that it uses.
 */
export const lunr = /** @type {any} */ ({});
