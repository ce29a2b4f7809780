"""`knowledge career intro`: from the graph to a speaker's introductions."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import NamedTuple

from mkdocs_knowledge.career.documents.folders import PRIVATE_HEAD, deliver, output_folder
from mkdocs_knowledge.career.documents.introductions import introductions
from mkdocs_knowledge.career.documents.story import Story
from mkdocs_knowledge.career.documents.templating import Templates
from mkdocs_knowledge.career.models import Person
from mkdocs_knowledge.career.profiles import Profile
from mkdocs_knowledge.career.store import open_store
from mkdocs_knowledge.convert.escaping import one_line
from mkdocs_knowledge.problems import UsageError
from mkdocs_knowledge.project.project import Project
from mkdocs_knowledge.storage.cache import digest
from mkdocs_knowledge.text.filenames import slug

TOPIC_CHARACTERS = 1_000


class Talk(NamedTuple):
    person: str
    topic: str = ""
    tone: str = "technical"
    template: Path | None = None
    output: Path | None = None


@dataclass(frozen=True)
class Result:
    versions: dict[str, str]
    file: Path
    warnings: list[str]

    def as_json(self) -> dict[str, object]:
        return {**self.versions, "file": str(self.file), "warnings": self.warnings}

    def as_text(self) -> str:
        return "\n\n".join(f"{name.title()}:\n{text}" for name, text in self.versions.items())


def introduce(project: Project, contexts: Sequence[str], talk: Talk) -> Result:
    if len(topic := one_line(talk.topic)) > TOPIC_CHARACTERS:
        raise UsageError(
            f"The topic has more than {TOPIC_CHARACTERS:,} characters. Give its title."
        )
    store = open_store(project, contexts)
    person = store.graph.get(talk.person, Person)
    profile = Profile(store.graph, person, date.today())
    if not (person.headline or person.summary or person.publications):
        profile.require_facts("an introduction")
    story, templates = Story(profile, topic), Templates(store.home.root)
    versions = introductions(story, topic, talk.tone)

    values = {"name": person.label, "topic": topic, "tone": talk.tone}
    paragraphs = {length: text.split("\n\n") for length, text in versions.items()}
    markdown = templates.render("intro-speaker.md", values | paragraphs, talk.template)
    name = "-".join(filter(None, [person.id, slug(topic, only_ascii=True), talk.tone]))
    file, parent = f"{person.id}-intro.md", output_folder(store.home, "intros", talk.output)
    folder = deliver(parent, name, digest(topic), {file: (PRIVATE_HEAD + markdown).encode()})

    warnings = [*templates.warnings, *profile.gaps()]
    if topic and not story.is_on_topic:
        warnings.append(f"Nothing in the profile bears on “{topic}”. Try the names of its skills.")
    return Result(versions, folder / file, warnings)
