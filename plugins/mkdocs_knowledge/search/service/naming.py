"""The note that a person or an agent means by a name."""

from typing import TYPE_CHECKING

from mkdocs_knowledge.problems import UsageError

if TYPE_CHECKING:
    from mkdocs_knowledge.wiki.articles import Article
    from mkdocs_knowledge.workspace import Workspace


def article_named(name: str, workspace: "Workspace") -> "Article":
    """Only the workspace's notes exist: no name is looked for on disk."""
    bare = name.strip().removeprefix("[[").removesuffix("]]").replace("\\", "/")
    if article := workspace.wiki.article_named(bare):
        return article
    raise UsageError(f"There is no note `{name}`. Search for it, and give its path.")
