"""An entity is exported as the Markdown of its page, and so under another name."""

import re

from mkdocs_knowledge.markup.spans import LinkForm, find_links
from mkdocs_knowledge.paths import VaultPath, entity_type
from mkdocs_knowledge.text.edits import Edit, apply_edits
from mkdocs_knowledge.wiki.articles import Article
from mkdocs_knowledge.wiki.resolver import Target
from mkdocs_knowledge.wiki.wiki import Wiki

_SUFFIX = re.compile(r"\.ya?ml(?![\w./-])", re.IGNORECASE)


def exported_path(article: Article, wiki: Wiki) -> VaultPath:
    if not entity_type(article.path):
        return article.path
    stem = article.path.rpartition(".")[0]
    rivals = (f"{stem}.{suffix}" for suffix in ("md", "yaml"))
    is_taken = any(path != article.path and path in wiki.articles for path in rivals)
    return VaultPath(f"{article.path if is_taken else stem}.md")


def respelt(typed: str, target: Target | None, wiki: Wiki) -> str:
    """A reference that names an entity's file, with the name that the export gives that file."""
    if not (isinstance(target, Article) and entity_type(target.path)):
        return typed
    ending = exported_path(target, wiki)[target.path.rindex(".") :]
    return _SUFFIX.sub(ending, typed, count=1)


def with_exported_names(text: str, article: Article, wiki: Wiki) -> str:
    edits = []
    for source in find_links(text) if _SUFFIX.search(text) else ():
        if source.reference and _SUFFIX.search(source.reference.target):
            start, end = source.markup[0] if source.form is LinkForm.WIKI else source.address
            target = wiki.resolve(source.reference, article)
            edits.append(Edit(start, end, respelt(text[start:end], target, wiki)))
    return apply_edits(text, edits)
