// Marks the links to private notes. The server appends the call of `start`.
const SITE = new URL("../../", import.meta.url);
const STYLE = `.knowledge-lock { flex: none; margin-inline-start: .3em; font-size: .85em }
.knowledge-embed:has(> a > .knowledge-lock) { border-color: #ff9100 }`;

export function start(urls, label) {
  const paths = new Set(urls.map((url) => new URL(url, SITE).pathname));
  const markAll = () => {
    for (const link of document.querySelectorAll("a[href]:not(:has(.knowledge-lock))")) {
      const isWithinPage = link.hash && link.pathname === location.pathname;
      if (link.origin === location.origin && paths.has(link.pathname) && !isWithinPage) {
        const lock = document.createElement("span");
        Object.assign(lock, { className: "knowledge-lock", textContent: "🔒", role: "img" });
        lock.title = lock.ariaLabel = label;
        (link.querySelector("h1, h2, h3") ?? link).append(lock);
      }
    }
  };
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(STYLE);
  document.adoptedStyleSheets.push(sheet);
  new MutationObserver(markAll).observe(document.body, { childList: true, subtree: true });
  markAll();
}
