"""Gets a workspace its site's settings, with as little of MkDocs as the project allows."""

from mkdocs_knowledge.project.config import plugin_names, read_config_file
from mkdocs_knowledge.site.theme.files import material_folder, static_files
from mkdocs_knowledge.wiki.config import SiteConfig
from mkdocs_knowledge.wiki.flavors import Engines
from mkdocs_knowledge.workspace import Workspace


def plain_config(workspace: Workspace) -> SiteConfig | None:
    """Return None if the site runs code that may add or change notes, and so needs a build."""
    root, file = workspace.root, workspace.project.settings
    if not file:
        theme_files = static_files([material_folder()], ["sitemap.xml"])
        return SiteConfig(root, root.name or "Wiki", theme_files=theme_files)
    written = read_config_file(file)
    if written.get("hooks") or not {"knowledge", "search"}.issuperset(plugin_names(written)):
        return None
    from mkdocs_knowledge.site.mkdocs.run import load_site_config

    config = load_site_config(workspace)
    return config if Engines(config).all_pure else None
