"""A mkdocs-gen-files recipe: a glossary of the terms that notes define in their frontmatter.

terms:
  vault: A folder of notes.
"""

from collections import defaultdict

import mkdocs_gen_files

from mkdocs_knowledge.api import shareable_notes

definitions: dict[str, list[str]] = defaultdict(list)
for note in shareable_notes():
    if isinstance(terms := note.properties.get("terms"), dict):
        for term, meaning in terms.items():
            definitions[term].append(f"{meaning} See [[{note.path}|{note.title}]].")

with mkdocs_gen_files.open("glossary.md", "w", encoding="utf-8") as page:
    page.write("---\ndescription: The words that these notes define.\n---\n# Glossary\n")
    for term in sorted(definitions, key=str.casefold):
        print("", f"## {term}", *definitions[term], sep="\n\n", file=page)
