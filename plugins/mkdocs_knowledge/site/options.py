"""The plugin's options. Their docstrings are the manual's reference."""

from pathlib import Path

from mkdocs.config import config_options as c
from mkdocs.config.base import Config
from mkdocs.config.defaults import MkDocsConfig
from pathspec import GitIgnoreSpec

from mkdocs_knowledge.site.contexts import context_folders
from mkdocs_knowledge.site.invocation import Invocation
from mkdocs_knowledge.vault.scope import EXCLUDED_BY_MKDOCS, Scope


class Options(Config):
    default = c.Choice(("shareable", "private"), default="shareable")
    """What a note without a marker is: `shareable` or `private`."""

    include = c.ListOfItems(c.Type(str), default=[])
    """Patterns, as in `.gitignore`, for files to publish although no note uses them. A dot-file,
    or a symbolic link that leaves the vault, is read only if a pattern spells out its name."""

    contexts = c.DictOfItems(c.Type(str), default={})
    """The vault's contexts, as names with their folders."""

    context = c.Optional(c.Type((str, list)))
    """The context, or the list of contexts, that this site publishes."""

    flavor = c.Optional(c.Choice(("obsidian", "mkdocs")))
    """The Markdown flavour: `obsidian` or `mkdocs`. Without it, a site that lists
    `markdown_extensions` gets `mkdocs`, and any other `obsidian`."""

    line_breaks = c.Optional(c.Type(bool))
    """Whether a single newline is a line break in the `obsidian` flavour. Without it, the vault's
    `.obsidian/app.json` decides, and if there is none it is not."""

    trust_html = c.Type(bool, default=False)
    """Keep scripts and all other raw HTML in the `obsidian` flavour."""

    slugify_urls = c.Type(bool, default=True)
    """Turn spaces and punctuation in a note's path into `-` in its URL."""

    preview = c.Type(bool, default=False)
    """Mark every page as a preview: `noindex`, and a banner. A `site_url` that ends in
    `/pr-preview/pr-N/` does so by itself."""

    leak_check = c.Type(bool, default=True)
    """Fail the build if other code has put text from a private note into the site."""

    poll = c.Type(bool, default=False)
    """Have `serve` look for changes twice a second, where the file system announces none, as on
    some network drives and in some containers."""

    properties = c.ListOfItems(c.Type(str), default=[])
    """More frontmatter keys to show on a note's page."""

    without = c.ListOfItems(c.Choice(("graph", "related", "previews", "feed", "llms")), default=[])
    """What to leave out of the site: any of `graph`, `related`, `previews`, `feed` and `llms`."""

    repo_facts = c.Type(bool, default=False)
    """Show the stars, forks and version of `repo_url`, for which each reader's browser asks GitHub
    or GitLab."""

    embedding = c.Type(dict, default={})
    """The model with which commands [[meaning#Models|search by meaning]]. A build uses none."""


def scope_of(config: MkDocsConfig, options: Options, invocation: Invocation) -> Scope:
    by_default = GitIgnoreSpec.from_lines([EXCLUDED_BY_MKDOCS])
    exclusions = {
        "exclude_docs": by_default + config.exclude_docs if config.exclude_docs else by_default,
        "draft_docs": config.draft_docs,
    }
    chosen = invocation.contexts or options.context or ()
    return Scope(
        private_by_default=options.default == "private",
        contexts=context_folders(options.contexts, Path(config.docs_dir)),
        chosen=frozenset([chosen] if isinstance(chosen, str) else map(str, chosen)),
        within=invocation.within,
        exclusions={name: patterns for name, patterns in exclusions.items() if patterns},
        include=tuple(options.include),
    )
