/** The types of search.js, which each build writes: the engine, joined to that site's manifest. */
export const search: import("./search/engine/searcher.js").Search;
export const suggest: (query: string) => Promise<import("./search/engine/filters.js").Suggestion[]>;
