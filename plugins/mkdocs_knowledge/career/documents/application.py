"""`knowledge career cv`: from a posting and the graph to a folder of documents."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import date
from pathlib import Path
from typing import Any, NamedTuple, cast

from mkdocs_knowledge.career.documents.folders import PRIVATE_HEAD, deliver, output_folder
from mkdocs_knowledge.career.documents.sheets import Sheet
from mkdocs_knowledge.career.documents.tailoring import Tailor, Values, tandem_values
from mkdocs_knowledge.career.documents.templating import Templates
from mkdocs_knowledge.career.documents.typesetting import typeset
from mkdocs_knowledge.career.documents.wording import Wording, all_labels
from mkdocs_knowledge.career.graph import Graph
from mkdocs_knowledge.career.models import Person, Tandem
from mkdocs_knowledge.career.postings.evidence import lexicon_for
from mkdocs_knowledge.career.postings.fit import Fit
from mkdocs_knowledge.career.postings.posting import Posting, language_of, read_posting
from mkdocs_knowledge.career.profiles import Profile
from mkdocs_knowledge.career.reading.blocks import markdown_blocks
from mkdocs_knowledge.career.reading.fetching import fetch
from mkdocs_knowledge.career.reading.lines import Line
from mkdocs_knowledge.career.store import open_store
from mkdocs_knowledge.convert.escaping import one_line
from mkdocs_knowledge.project.project import Project
from mkdocs_knowledge.storage.cache import digest
from mkdocs_knowledge.text.filenames import slug

REPORT = "report.md"
_KEYWORDS = 20
_LANGUAGE_NAMES = {"en": "English", "de": "German"}


class Order(NamedTuple):
    who: str
    posting: str | None = None
    language: str | None = None
    formats: Sequence[str] = ()
    paper: str = "a4"
    template: Path | None = None
    output: Path | None = None


class Cv(NamedTuple):
    id: str
    name: str
    markdown: str
    keywords: list[str]


@dataclass
class Result:
    posting: Posting
    language: str
    requirements: list[dict[str, Any]]
    summary: list[str]
    warnings: list[str]
    failures: list[str] = field(default_factory=list)
    files: list[Path] = field(default_factory=list)

    def as_json(self) -> dict[str, object]:
        return {
            "posting": self.posting.title,
            "language": self.language,
            "documents": [str(file) for file in self.files if file.name != REPORT],
            "report": next((str(file) for file in self.files if file.name == REPORT), None),
            "requirements": self.requirements,
            "warnings": self.warnings + self.failures,
        }


def apply(project: Project, contexts: Sequence[str], order: Order) -> Result:
    store = open_store(project, contexts)
    who, profiles = applicants(store.graph, order.who)
    lexicon = lexicon_for(*profiles)
    posting = read_posting(fetch(order.posting), lexicon) if order.posting else Posting()
    own_language = _language_of(profiles)
    language = order.language or (posting.language if order.posting else own_language or "en")
    fit, templates = Fit(posting, profiles, lexicon), Templates(store.home.root)
    cvs = write_cvs(who, profiles, fit, language, templates, order.template)

    gaps = list(dict.fromkeys(gap for profile in profiles for gap in profile.gaps()))
    warnings = [*templates.warnings, *gaps, *_untranslated(own_language, language)]
    result = Result(posting, language, fit.requirements, list(fit.summary()), warnings)
    files = _files(cvs, order, result)
    if order.posting or gaps:
        files[REPORT] = _stored(_report(result, profiles, gaps, templates))

    name = "-".join(filter(None, [who.id, slug(posting.title, only_ascii=True)]))
    purpose = digest(repr(posting), language)
    version = digest(order.paper, *(cv.markdown for cv in cvs))
    folder = deliver(output_folder(store.home, "cvs", order.output), name, purpose, files, version)
    result.files = [folder / file for file in files]
    return result


def applicants(graph: Graph, typed: str) -> tuple[Person | Tandem, list[Profile]]:
    who = cast(Person | Tandem, graph.get(typed, Person, Tandem))
    people = graph.partners_of(who) if isinstance(who, Tandem) else [who]
    profiles = [Profile(graph, person, date.today()) for person in people]
    for profile in profiles:
        profile.require_facts("a CV")
    return who, profiles


def write_cvs(
    who: Person | Tandem,
    profiles: Sequence[Profile],
    fit: Fit,
    language: str,
    templates: Templates,
    chosen: Path | None = None,
) -> list[Cv]:
    """One for a person. For a tandem, the joint one and then each partner's."""
    wording = Wording(language, profiles[0].today)
    people = [Tailor(profile, fit.relevance(profile), wording).values() for profile in profiles]
    shared = {"labels": wording.labels, "language": language}
    cvs = []
    if isinstance(who, Tandem):
        tandem = tandem_values(who, people)
        values = shared | {"tandem": tandem, "partners": people}
        markdown = templates.render("cv-tandem.md", values, chosen)
        cvs.append(Cv(who.id, tandem["name"], markdown, _keywords(people)))
        chosen = None
    for person in people:
        markdown = templates.render("cv-individual.md", shared | {"person": person}, chosen)
        cvs.append(Cv(person["id"], person["name"], markdown, _keywords([person])))
    return cvs


def _keywords(people: Sequence[Values]) -> list[str]:
    names = (skill["name"] for person in people for skill in person["key_skills"])
    return list(dict.fromkeys(names))[:_KEYWORDS]


def _files(cvs: Sequence[Cv], order: Order, result: Result) -> dict[str, bytes]:
    label = all_labels()[result.language]["cv"]
    sheets = {
        f"{cv.id}-cv": Sheet(
            markdown_blocks(cv.markdown),
            f"{one_line(cv.name)} – {label}",
            one_line(cv.name),
            result.language,
            order.paper,
            list(map(one_line, cv.keywords)),
        )
        for cv in cvs
    }
    printed = typeset(sheets, order.formats)
    result.warnings += printed.warnings
    result.failures += printed.failures
    wants_markdown = "md" in order.formats or not order.formats
    texts = {f"{cv.id}-cv.md": _stored(cv.markdown) for cv in cvs if wants_markdown}
    return texts | printed.files


def _report(
    result: Result, profiles: Sequence[Profile], gaps: list[str], templates: Templates
) -> str:
    values = {
        "title": result.posting.title,
        "names": {profile.person.id: profile.person.label for profile in profiles},
        "summary": result.summary,
        "requirements": result.requirements,
        "gaps": gaps,
    }
    return templates.render("cv-report.md", values)


def _stored(markdown: str) -> bytes:
    return (PRIVATE_HEAD + markdown).encode()


def _language_of(profiles: Sequence[Profile]) -> str | None:
    texts = [profile.person.summary for profile in profiles]
    texts += [role.description for profile in profiles for role in profile.roles[:5]]
    lines = [Line(text) for text in texts if text]
    return language_of(lines) if lines else None


def _untranslated(own: str | None, language: str) -> Iterator[str]:
    if own and own != language:
        yield (
            f"Headings and dates are {_LANGUAGE_NAMES[language]}, but the profile's own text is "
            f"{_LANGUAGE_NAMES[own]} and is not translated. `--language {own}` makes them agree."
        )
