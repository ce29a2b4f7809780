"""From a provider's guesses to what may be written into a note."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from datetime import date

from mkdocs_knowledge.convert.items import SourceError
from mkdocs_knowledge.ingest.actions import Action, boxes_in
from mkdocs_knowledge.ingest.artifacts import FOLDERS
from mkdocs_knowledge.ingest.enrichment.analysis import Analysis, Guess, Material, Provider
from mkdocs_knowledge.ingest.enrichment.models import BadAnswerError
from mkdocs_knowledge.ingest.enrichment.vocabulary import Vocabulary, words_of
from mkdocs_knowledge.text.cleaning import as_tags, one_line
from mkdocs_knowledge.vault.notes import INBOX

_MOST_TAGS, _MOST_NAMES, _MOST_ACTIONS = 8, 30, 50
_PATIENCE = 3  # Failures in a row, after which a run stops waiting for a model.
_SAME_ACTION = 0.8  # The share of a check box's words.


@dataclass(frozen=True)
class Enrichment:
    title: str = ""
    category: str = INBOX
    summary: str = ""
    tags: tuple[str, ...] = ()
    people: tuple[str, ...] = ()
    """Wiki-links, like the projects."""
    projects: tuple[str, ...] = ()
    actions: tuple[Action, ...] = ()
    """Those for which the text has no check box yet."""
    pending: SourceError | None = None
    """Why the provider gave no answer."""


class Enricher:
    def __init__(self, provider: Provider | None, vocabulary: Vocabulary, threshold: float) -> None:
        self.vocabulary = vocabulary
        self._provider, self._threshold = provider, threshold
        self._failures: list[SourceError] = []

    def enrich(self, material: Material) -> Enrichment:
        if not self._provider or not material.markdown.strip():
            return Enrichment()
        if len(self._failures) >= _PATIENCE:
            return Enrichment(pending=self._failures[-1])
        try:
            analysis = self._provider(material)
        except BadAnswerError as error:
            return Enrichment(pending=error)
        except SourceError as error:
            self._failures.append(error)
            return Enrichment(pending=error)
        self._failures.clear()
        return self._accepted(analysis, material)

    def _accepted(self, analysis: Analysis, material: Material) -> Enrichment:
        categories = (name.lower() for name in self._sure([analysis.category]))
        return Enrichment(
            title=one_line(analysis.title),
            category=next((name for name in categories if name in FOLDERS), INBOX),
            summary=one_line(analysis.summary),
            tags=tuple(as_tags(self._sure(analysis.tags))[:_MOST_TAGS]),
            people=self._links(analysis.people, self.vocabulary.person_link),
            projects=self._links(analysis.projects, self.vocabulary.project_link),
            actions=tuple(dict.fromkeys(self._actions(analysis, material)))[:_MOST_ACTIONS],
        )

    def _sure(self, guesses: Iterable[Guess]) -> Iterator[str]:
        return (guess.name for guess in guesses if guess.confidence >= self._threshold)

    def _links(self, guesses: Iterable[Guess], link: Callable[[str], str]) -> tuple[str, ...]:
        names = dict.fromkeys(self._sure(guesses))
        return tuple(dict.fromkeys(filter(None, map(link, names))))[:_MOST_NAMES]

    def _actions(self, analysis: Analysis, material: Material) -> Iterator[Action]:
        sure = [guess for guess in analysis.action_items if guess.confidence >= self._threshold]
        boxes = [_words(box.action.description) for box in boxes_in(material.markdown)]
        for guess in sure[: _MOST_ACTIONS + len(boxes)]:
            words = _words(guess.description)
            if words and not any(len(box & words) >= len(box) * _SAME_ACTION > 0 for box in boxes):
                yield Action(
                    one_line(guess.description), guess.assignee or "", _day(guess.deadline)
                )


def _words(text: str) -> set[str]:
    return set(words_of(text.lower()))


def _day(typed: str | None) -> str:
    try:
        return date.fromisoformat((typed or "")[:10]).isoformat()
    except ValueError:
        return ""
