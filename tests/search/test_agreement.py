"""The browser and Python give the same results from the same files."""

import random
from urllib.parse import unquote

from mkdocs_knowledge.search.index import build_index
from mkdocs_knowledge.search.searcher import Searcher
from search.corpus import made_up_entries
from sites import Site, write

ODD = ["", '"', "-", "tag:", "<b>", "constructor", "__proto__", "*", "path:/", "tag:red", "图", "c"]
IN_BROWSER = """async ([queries, limit]) => {
  const { search } = await import("./assets/knowledge/search.js");
  const results = [];
  for (const query of queries) results.push(await search(query, { limit }));
  return results;
}"""


def queries_about(note, chance):
    text = note.sections[-1].text.split()
    start = chance.randrange(len(text) - 2)
    one, two, three = text[start : start + 3]
    slip = chance.randrange(len(note.title))
    return [
        note.title,
        note.title[: slip + 1],
        note.title[:slip] + note.title[slip + 1 :],
        f"{one} {two} {three}",
        f"{one}ly {two}Zq {three[::-1]}",
        f'"{one} {two}"',
        f'{one} -{three} -"{one} {two}"',
        f"{two} tag:{note.tags[0]} -path:inner",
        f"{one} path:{note.path[:-4]}",
    ]


def test_the_same_results(tmp_path, host, page):
    entries = made_up_entries(300)
    files = build_index(entries, "en")
    write(tmp_path / "assets/knowledge", files)
    base = host(Site(write(tmp_path, {"index.html": "<title>Empty</title>", "404.html": ""})))
    chance = random.Random(2)
    queries = ODD + [query for note in entries[:25] for query in queries_about(note, chance)]
    notes = Searcher(files.__getitem__)
    page.goto(base)

    for asked, limit in ((queries, 10), (queries[:30], 25)):
        answers = page.evaluate(IN_BROWSER, [asked, limit])
        assert sum(map(bool, answers)) > len(asked) / 2
        for query, hits in zip(asked, answers, strict=True):
            got = [(unquote(h["url"]), h["title"], h["score"], h["snippet"]) for h in hits]
            expected = notes.search(query, limit)
            assert got == [(base + h.url, h.title, h.score, h.snippet) for h in expected], query
