"""One interview with one person, whether in a terminal or through an agent."""

from dataclasses import dataclass, field
from datetime import date
from typing import Literal

from mkdocs_knowledge.career.changes import InvalidError, change_of, validated
from mkdocs_knowledge.career.graph import Graph
from mkdocs_knowledge.career.interviews.answers import Answer, Proposal, propose
from mkdocs_knowledge.career.interviews.progress import Progress, read_progress, write_progress
from mkdocs_knowledge.career.interviews.questions import Question, Questions, on_topic, weights
from mkdocs_knowledge.career.merging import Conflict
from mkdocs_knowledge.career.models import Person
from mkdocs_knowledge.career.store import Store
from mkdocs_knowledge.career.values import id_for
from mkdocs_knowledge.paths import VaultPath
from mkdocs_knowledge.problems import UsageError

Resolution = Literal["keep", "replace"]


@dataclass(frozen=True)
class Outcome:
    id: str
    status: Literal["saved", "unchanged", "skipped", "invalid", "conflict"]
    message: str = ""
    files: list[VaultPath] = field(default_factory=list)
    conflicts: list[Conflict] = field(default_factory=list)

    @property
    def is_settled(self) -> bool:
        return self.status not in ("invalid", "conflict")


def next_topic(questions: list[Question], progress: Progress) -> str:
    """That of an interview which was broken off, or else the one with the largest gaps."""
    return progress.unfinished or weights(questions).most_common(1)[0][0]


class Interview:
    def __init__(self, store: Store, person: str, topic: str | None = None) -> None:
        """`person` is an id or a name. If there is none such, the first answer creates one."""
        self.store, self.person = store, _person_id(store.graph, person)
        self._progress = read_progress(store.home).get(self.person, Progress())
        self._asking: tuple[Graph, Questions] | None = None
        self.topic = topic or next_topic(self.open_questions(), self._progress)

    @property
    def is_new(self) -> bool:
        return self.person not in self.store.graph.entities

    def open_questions(self) -> list[Question]:
        return self._questions().open(set(self._progress.skipped))

    def questions(self) -> list[Question]:
        return on_topic(self.open_questions(), self.topic)

    def answer(self, question_id: str, answer: Answer, resolution: Resolution | None) -> Outcome:
        """Save an answer at once. One that is invalid or in conflict changes nothing."""
        with self.store.writing():
            if not (question := self._questions().by_id().get(question_id)):
                return Outcome(question_id, "invalid", "There is no such question.")
            if self.is_new and (question.field != "name" or not _says_something(answer)):
                return Outcome(question_id, "invalid", "A new profile needs a name first.")
            if not _says_something(answer):
                return self._skip(question)
            try:
                return self._save(question, propose(question, answer, self.store.graph), resolution)
            except InvalidError as error:
                return Outcome(question_id, "invalid", str(error))

    def mark(self, *, finished: bool) -> None:
        self._progress.unfinished = None if finished else self.topic
        self._remember()

    def _questions(self) -> Questions:
        if not self._asking or self._asking[0] is not self.store.graph:
            self._asking = self.store.graph, Questions(self.store.graph, self.person, date.today())
        return self._asking[1]

    def _skip(self, question: Question) -> Outcome:
        self._progress.skipped = sorted({*self._progress.skipped, question.id})
        self._remember()
        return Outcome(question.id, "skipped")

    def _save(self, question: Question, proposal: Proposal, choice: Resolution | None) -> Outcome:
        store, count = self.store, len(self.store.written)
        conflicts = self._conflicts(proposal, overwrite=choice != "keep")
        if conflicts and not choice:
            return Outcome(question.id, "conflict", conflicts=conflicts)
        if not (proposal.conflicts and choice == "keep"):
            for entity in proposal.created:
                store.create(entity)
            for entity_id, changes in proposal.changed.items():
                store.update(entity_id, changes, overwrite=choice == "replace")
        if question.current and not conflicts:
            store.confirm(question.entity)
        files = list(dict.fromkeys(store.written[count:]))
        return Outcome(question.id, "saved" if files else "unchanged", files=files)

    def _conflicts(self, proposal: Proposal, *, overwrite: bool) -> list[Conflict]:
        """It also checks every change before the first is written."""
        found = []
        for entity_id, changes in proposal.changed.items():
            change = change_of(self.store.graph.entities[entity_id], changes, overwrite=overwrite)
            validated(change.new)
            found += change.conflicts
        return proposal.conflicts or found

    def _remember(self) -> None:
        if not self.is_new:
            write_progress(self.store.home, self.person, self._progress)


def _person_id(graph: Graph, typed: str) -> str:
    wish = id_for(typed)
    if person := graph.find(typed, Person) or graph.named(typed, Person):
        return person.id
    if wish in graph.records:
        return graph.get(wish, Person).id  # Or says why that file is no usable person.
    if not wish:
        raise UsageError(f"`{typed}` gives no id. Name the new profile in Latin letters.")
    return wish


def _says_something(answer: Answer) -> bool:
    return bool(answer.strip() if isinstance(answer, str) else answer)
