"""One vault with every way of being private. Each private word starts with `HUSH`."""

import json

from sites import SVG

TASK = "- [ ] Call about {0}\n\n{0} apples, as in [[Open]]. #fruit"
LESSON = "## {0}\n\n**Problem:** {0} broke the apples.\n\n**Solution:** Mend {0}.\n"

HEADS = {
    "marker": "---\nshareable: false\n---\n",
    "synonym": "---\nvisibility: internal\n---\n",
    "password": "---\npassword: pear\n---\n",
    "tag": "---\ntags: [private/health]\n---\n",
    "inlinetag": "#private\n\n",
    "field": "private:: true\n\n",
    "slipped": "# A title\n\n---\npublish: false\n---\n",
    "json": '{\n  "private": true\n}\n',
}
PLACES = {
    "folder": "Work/01 Private/{}.md",
    "meta": "sealed/{}.md",
    "misnamed": "notepad/{}.md",
    "inbox": "inbox/{}.md",
    "excluded": "kept/{}.md",
    "draftdocs": "later/{}.md",
    "obsidian": "Journal/{}.md",
    "publish": "Letters/{}.md",
    "template": "Forms/{}.md",
    "ignored": "local/{}.md",
    "bin": "#recycle/{}.md",
    "conflict": "Open ({}'s conflicted copy 2024-01-02).md",
    "lessons": "Private/{}/lessons-learned.md",
    "pattern": "patterns/private/{}.md",
}
SECRET = [
    *HEADS,
    "folder",
    "meta",
    "misnamed",
    "inbox",
    "excluded",
    "obsidian",
    "publish",
    "ignored",
]

SETTINGS = """
site_name: T
site_url: https://wiki.invalid/
exclude_docs: kept/
draft_docs: later/
plugins: [knowledge]
"""
RULES = {
    ".obsidian/app.json": json.dumps({"userIgnoreFilters": ["Journal/"]}),
    ".obsidian/publish.json": json.dumps({"excluded": ["Letters"]}),
    ".obsidian/templates.json": json.dumps({"folder": "Forms"}),
    ".gitignore": "local/\n",
    "sealed/.meta.yml": "shareable: false",
    "notepad/.meta.yml.txt": "shareable: false",
}


def word(way):
    return f"HUSH{way}"


def private_files():
    files = {f"{word(way)}.md": head + TASK.format(word(way)) for way, head in HEADS.items()}
    for way, place in PLACES.items():
        files[place.format(word(way))] = f"{TASK}\n\n{LESSON}".format(word(way))
    scan = {"Health/HUSHvisit.md": "#private ![[scan.svg]]", "Health/scan.svg": SVG.format("HUSH")}
    twin = {"inbox/HUSHtwin.md": files["HUSHmarker.md"]}
    return files | scan | twin


def public_files():
    links = " ".join(f"[[{word(way)}]]" for way in SECRET)
    return {
        "Open.md": f"- [ ] Pick apples with {links}\n\n## On [[{word('marker')}]]\n\n![[scan.svg]]",
        "Other.md": f"---\ndescription: After [[{word('tag')}]]\n---\nApples: [[Open]]. #fruit",
        "lessons-learned.md": LESSON.format("Frost"),
    }
