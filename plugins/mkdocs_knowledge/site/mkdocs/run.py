"""Runs MkDocs with the plugin, for a vault that may have no settings of its own."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from html import escape
from pathlib import Path
from typing import Any

import yaml
from mkdocs.commands.build import build
from mkdocs.config import load_config
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import Abort, ConfigurationError
from mkdocs.plugins import BasePlugin
from mkdocs.utils.yaml import get_yaml_loader, yaml_load

from mkdocs_knowledge import compat
from mkdocs_knowledge.problems import UsageError, log
from mkdocs_knowledge.project.config import plugin_names, read_config_file
from mkdocs_knowledge.project.project import Project
from mkdocs_knowledge.site.context import BuildContext
from mkdocs_knowledge.site.invocation import INVOCATION, DryRunFinishedError, Invocation
from mkdocs_knowledge.site.mkdocs.plugin import KnowledgePlugin
from mkdocs_knowledge.site.output import check_output
from mkdocs_knowledge.site.report import Summary
from mkdocs_knowledge.text.addresses import is_loopback
from mkdocs_knowledge.wiki.config import SiteConfig
from mkdocs_knowledge.wiki.publication import Publication
from mkdocs_knowledge.workspace import Workspace

_SET_BY_MATERIAL = "NO_MKDOCS_2_WARNING"
"""Importing Material sets this variable, in a process that may not be ours."""


def build_site(
    project: Project, invocation: Invocation, site: Path | None, site_url: str | None, strict: bool
) -> tuple[Summary | None, Path, bool]:
    """The summary, the output folder, and whether the build passed."""
    site = site or _default_output(project)
    if site:
        check_output(site, project.docs)
    with _running(project, invocation) as settings:
        site_dir = str(site.absolute()) if site else None
        config = _load(settings | {"site_dir": site_dir, "site_url": site_url})
        config.strict = config.strict or strict
        passed = _run(config)
    return _plugin(config).summary, Path(config.site_dir), passed


def load_site_config(workspace: Workspace) -> SiteConfig:
    with _loaded(workspace) as config:
        return BuildContext(config, _plugin(config).options, INVOCATION.get()).site


def dry_run(workspace: Workspace) -> Publication:
    """Run a build, with the site's own plugins and scripts, as far as the linked wiki."""
    compat.forget_hooks()  # The MCP server outlives edits of a hook.
    with _loaded(workspace) as config:
        if "i18n" in config.plugins:  # Its first build has one language, and commands need all.
            compat.replace_plugin(config, "i18n", BasePlugin())
        try:
            _run(config)
        except DryRunFinishedError as stop:
            return stop.publication
    raise UsageError("The site does not build; the messages above say why.")


@contextmanager
def _loaded(workspace: Workspace) -> Iterator[MkDocsConfig]:
    asked = Invocation(
        contexts=workspace.contexts,
        audience=workspace.audience,
        dry_run=True,
        copy_of=workspace.copy_of,
    )
    with _running(workspace.project, asked) as settings, tempfile.TemporaryDirectory() as site:
        yield _load(settings | {"site_dir": site, "strict": False})


def build_for_server(
    project: Project, invocation: Invocation, overrides: dict[str, Any], serve_url: str | None
) -> bool:
    """Build as a running server does, in its output folder, and say whether that passed."""
    with _running(project, replace(invocation, live=False)) as settings:
        return _run(_load(settings | overrides), serve_url)


def _run(config: MkDocsConfig, serve_url: str | None = None) -> bool:
    config.plugins.on_startup(command="serve" if serve_url else "build", dirty=False)
    try:
        build(config, serve_url=serve_url)
    except Abort as stop:
        log.error("%s", stop.message.removeprefix("Error: "))
        return False
    finally:
        config.plugins.on_shutdown()
    return True


def serve_site(project: Project, invocation: Invocation, address: str | None) -> None:
    from mkdocs.commands.serve import serve

    with _running(project, replace(invocation, live=True)) as settings:
        with tempfile.TemporaryDirectory() as site:
            host, port = _load(settings | {"dev_addr": address, "site_dir": site}).dev_addr
        if invocation.private and not is_loopback(host):
            raise UsageError(f"`--private` serves only this machine, not {host}. Use 127.0.0.1.")
        serve(**settings, dev_addr=f"{host}:{port}")


@contextmanager
def _running(project: Project, invocation: Invocation) -> Iterator[dict[str, Any]]:
    """The arguments for `load_config`, while the invocation is in force."""
    project.scope(invocation.contexts)  # Our messages name the line of a mistake.
    with ExitStack() as stack:
        if _SET_BY_MATERIAL not in os.environ:
            stack.callback(os.environ.pop, _SET_BY_MATERIAL, None)
        asked = replace(
            invocation,
            within=project.within,
            default=project.default,
            is_ours=True,
            is_bare=not project.settings,
        )
        stack.callback(INVOCATION.reset, INVOCATION.set(asked))
        if project.settings:
            settings = {"config_file": str(project.settings), "plugins": _plugins(project.settings)}
        else:
            file = Path(stack.enter_context(tempfile.TemporaryDirectory()), "mkdocs.yml")
            file.write_text(yaml.safe_dump(_default_settings(project.docs)), encoding="utf-8")
            settings = {"config_file": str(file)}
        try:
            yield settings
        except ConfigurationError as error:
            raise UsageError(error.message) from None


def _default_settings(vault: Path) -> dict[str, Any]:
    return {
        "site_name": escape(vault.name or "Wiki"),
        "docs_dir": str(vault),
        "plugins": ["knowledge"],
    }


def _plugins(settings: Path) -> dict[str, Any] | None:
    """The site's plugins with ours, or None if it is among them already."""
    listed = read_config_file(settings).get("plugins") or []
    if not isinstance(listed, list | dict):
        raise UsageError(f"{settings}: `plugins` must be a list, such as `[knowledge]`.")
    if "knowledge" in plugin_names({"plugins": listed}):
        return None
    with settings.open("rb") as stream:
        listed = (
            yaml_load(stream, get_yaml_loader(config=MkDocsConfig(str(settings)))).get("plugins")
            or []
        )
    entries = [listed] if isinstance(listed, dict) else listed
    named = [entry if isinstance(entry, dict) else {entry: {}} for entry in entries]
    return {name: options for entry in named for name, options in entry.items()} | {"knowledge": {}}


def _default_output(project: Project) -> Path | None:
    """None leaves it to the site's settings."""
    if project.settings:
        return None
    site = Path("site").resolve()
    inside = site.is_relative_to(project.docs)
    return project.docs.with_name(f"{project.docs.name}-site") if inside else site


def _load(settings: dict[str, Any]) -> MkDocsConfig:
    try:
        config = load_config(**settings)
    except Abort:
        raise UsageError("The settings are not valid; the messages above say why.") from None
    _plugin(config)
    return config


def _plugin(config: MkDocsConfig) -> KnowledgePlugin:
    if not isinstance(plugin := config.plugins.get("knowledge"), KnowledgePlugin):
        raise UsageError(f"{config.config_file_path} switches the `knowledge` plugin off.")
    return plugin
