"""What other code a site runs. Short cuts are taken only where none of it could notice."""

from pathlib import Path

from mkdocs.config.defaults import MkDocsConfig

# These come before or after a build, and show nothing of it.
_OUTER_EVENTS = frozenset({"startup", "shutdown", "serve", "config"})


def has_listeners(config: MkDocsConfig, *events: str) -> bool:
    """Whether another plugin or a hook listens to one of these events, or to any within a build."""
    ours = config.plugins.get("knowledge")
    names = events or config.plugins.events.keys() - _OUTER_EVENTS
    handlers = (handler for name in names for handler in config.plugins.events[name])
    return any(getattr(handler, "__self__", None) is not ours for handler in handlers)


def has_templates(config: MkDocsConfig) -> bool:
    """Whether the site has templates of its own, which may look at any page."""
    folder = config.theme.custom_dir
    overrides = folder and any(file.suffix in (".html", ".xml") for file in Path(folder).rglob("*"))
    stock_theme = config.theme.name in ("material", "materialx")
    extra = config.extra_templates or config.theme.static_templates - {"404.html", "sitemap.xml"}
    return bool(overrides or extra or not stock_theme)


def restyles_pages(config: MkDocsConfig) -> bool:
    """Whether the table of contents, or any other part of a page, may differ from Material's."""
    return has_templates(config) or any(name.endswith("/typeset") for name in config.plugins)
