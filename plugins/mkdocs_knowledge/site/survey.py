"""What a build would publish, for the commands that report on it rather than write it."""

from collections.abc import Mapping, Set
from dataclasses import dataclass

from mkdocs.config.defaults import MkDocsConfig

from mkdocs_knowledge.site.flavors import Engines
from mkdocs_knowledge.site.options import Options
from mkdocs_knowledge.vault.notes import Vault
from mkdocs_knowledge.vault.paths import VaultPath
from mkdocs_knowledge.vault.problems import Problem
from mkdocs_knowledge.vault.reader import Reader
from mkdocs_knowledge.wiki.graph import Wiki
from mkdocs_knowledge.wiki.urls import Url


@dataclass(frozen=True)
class Survey:
    config: MkDocsConfig
    options: Options
    reader: Reader
    engines: Engines
    vault: Vault
    wiki: Wiki
    attachments: Mapping[VaultPath, Url]
    """Those that are published."""
    wanted_by_site: Set[VaultPath]
    """Those of them that are published whether or not a note uses them."""
    problems: tuple[Problem, ...]


class SurveyedError(Exception):
    """Ends a build before it writes anything. MkDocs has no other way to stop one."""

    def __init__(self, survey: Survey) -> None:
        super().__init__()
        self.survey = survey
