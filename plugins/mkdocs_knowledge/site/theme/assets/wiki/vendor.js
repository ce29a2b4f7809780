/** Loads the third-party libraries that are published with the site. */

/** @type {Map<string, Promise<unknown>>} */
const scripts = new Map();

/** @param {string} path */
const vendorUrl = (path) => new URL(`../vendor/${path}`, import.meta.url).href;

/**
 * @param {string} path
 * @param {string} name The global that the script defines.
 * @returns {Promise<any>}
 */
export async function loadScript(path, name) {
  if (!scripts.has(path)) {
    const script = Object.assign(document.createElement("script"), { src: vendorUrl(path) });
    scripts.set(
      path,
      new Promise((onload, onerror) => {
        document.body.append(Object.assign(script, { onload, onerror }));
      }),
    );
  }
  await scripts.get(path);
  return Reflect.get(window, name);
}
