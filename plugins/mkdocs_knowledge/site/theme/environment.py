"""The Jinja environments of the theme and of our own templates."""

from functools import cache, partial
from typing import Any

from jinja2 import Environment, FileSystemLoader
from markupsafe import Markup

from mkdocs_knowledge import compat
from mkdocs_knowledge.markup.plaintext import as_html
from mkdocs_knowledge.site.context import BuildContext
from mkdocs_knowledge.site.theme.config import has_our_search, restyles_pages
from mkdocs_knowledge.site.theme.files import ASSETS_URL, TEMPLATES
from mkdocs_knowledge.site.theme.toc import toc_html


class TemplateEnvironment:
    """MkDocs' environment, which escapes nothing, and ours beside it, which escapes all."""

    def __init__(self, env: Environment, context: BuildContext) -> None:
        self.env, config = env, context.config
        self.ours = env.overlay(
            autoescape=True, trim_blocks=True, lstrip_blocks=True, cache_size=50
        )
        self.ours.filters = env.filters | {"prose": lambda text: Markup(as_html(text))}
        compat.share_globals(self.ours, env)
        words: Any = env.get_template("partials/language.html").make_module({"config": config})
        self.contents_title = str(config.mdx_configs.get("toc", {}).get("title") or words.t("toc"))
        _with_globals(env, context).globals |= {
            "knowledge_contents": None if restyles_pages(config) else toc_html,
            "knowledge_contents_title": self.contents_title,
        }
        # Plugins that render pages of their own ask the theme for a new environment.
        new = partial(type(config.theme).get_env, config.theme)
        compat.replace_method(config.theme, "get_env", lambda: _with_globals(new(), context))


def _with_globals(env: Environment, context: BuildContext) -> Environment:
    folders = context.config.theme.dirs
    theme = FileSystemLoader(folders[folders.index(str(TEMPLATES)) + 1 :])
    env.globals |= {
        "knowledge_labels": context.site.labels,
        "knowledge_repo_facts": context.options.repo_facts,
        "knowledge_assets": context.prefix + ASSETS_URL,
        "knowledge_search": has_our_search(context.config),
        # The theme's own template, where ours has taken its name.
        "knowledge_theme_template": cache(partial(theme.load, env, globals=env.make_globals(None))),
    }
    return env
