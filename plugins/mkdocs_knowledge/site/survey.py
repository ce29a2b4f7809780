"""What a build would publish, for the commands that report on it rather than write it."""

from collections.abc import Callable, Iterable, Mapping, Set
from dataclasses import dataclass, field

from mkdocs.config.defaults import MkDocsConfig

from mkdocs_knowledge.paths import VaultPath
from mkdocs_knowledge.problems import Problem, UsageError, log_problems
from mkdocs_knowledge.project.options import Options
from mkdocs_knowledge.site.context import BuildContext
from mkdocs_knowledge.vault.notes import Vault
from mkdocs_knowledge.vault.reader import VaultReader
from mkdocs_knowledge.wiki.flavors import Engines
from mkdocs_knowledge.wiki.urls import Url
from mkdocs_knowledge.wiki.wiki import Wiki


@dataclass(frozen=True)
class Survey:
    setup: BuildContext
    config: MkDocsConfig
    options: Options
    reader: VaultReader
    engines: Engines
    vault: Vault
    wiki: Wiki
    attachments: Mapping[VaultPath, Url]
    """Those that are published."""
    wanted_by_site: Set[VaultPath]
    """Those of them that are published whether or not a note uses them."""
    problems: tuple[Problem, ...]
    rewritten: Mapping[VaultPath, str] = field(default_factory=dict)
    """The Markdown of the notes that a hook or another plugin has changed, as it left them."""
    generated: Mapping[VaultPath, bytes] = field(default_factory=dict)
    """The attachments that another plugin has added or replaced."""
    leaks: Callable[[], list[Problem]] = list
    """Looks for private text in what other code has added."""
    again: "Callable[[], Survey] | None" = None
    """Gives that of the vault as it is then, and reads only the notes that have changed."""

    def refuse_leaks(self) -> None:
        """For whatever hands the notes on. The error names nothing private."""
        if leaks := self.leaks():
            log_problems(leaks)
            raise UsageError("A hook or a plugin has added private text, so nothing is shared.")


def survey(
    setup: BuildContext,
    reader: VaultReader,
    engines: Engines,
    vault: Vault,
    wiki: Wiki,
    wanted: Mapping[VaultPath, Url],
    problems: Iterable[Problem],
) -> Survey:
    used = {attachment.path: attachment.url for attachment in wiki.used_attachments()}
    return Survey(
        setup=setup,
        config=setup.config,
        options=setup.options,
        reader=reader,
        engines=engines,
        vault=vault,
        wiki=wiki,
        attachments={**used, **wanted},
        wanted_by_site=wanted.keys(),
        problems=tuple(problems),
    )


class SurveyedError(Exception):
    """Ends a build before it writes anything. MkDocs has no other way to stop one."""

    def __init__(self, survey: Survey) -> None:
        super().__init__()
        self.survey = survey
