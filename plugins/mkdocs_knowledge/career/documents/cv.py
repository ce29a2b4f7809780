"""`knowledge career cv`: tailors a profile to a posting, and writes the CVs and a report."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import date
from pathlib import Path
from typing import Any, NamedTuple, cast, get_args

from mkdocs_knowledge.career.documents.localization import CvLocale, all_labels
from mkdocs_knowledge.career.documents.output import PRIVATE_HEAD, output_folder, write_output
from mkdocs_knowledge.career.documents.templating import CareerTemplates
from mkdocs_knowledge.career.documents.typesetting import CvDocument, typeset
from mkdocs_knowledge.career.graph import CareerGraph
from mkdocs_knowledge.career.language.grammar import language_name
from mkdocs_knowledge.career.models import (
    Category,
    Certification,
    Education,
    Experience,
    Person,
    Skill,
    Tandem,
    Work,
)
from mkdocs_knowledge.career.postings.matching import PostingMatch, Relevance, lexicon_for, ranked
from mkdocs_knowledge.career.postings.parser import Posting, language_of, read_posting
from mkdocs_knowledge.career.profiles import Profile
from mkdocs_knowledge.career.reading.fetching import fetch
from mkdocs_knowledge.career.reading.lines import BULLET, DocumentLine, markdown_blocks
from mkdocs_knowledge.career.store import open_store
from mkdocs_knowledge.project.project import Project
from mkdocs_knowledge.storage.cache import digest
from mkdocs_knowledge.text.escaping import one_line
from mkdocs_knowledge.text.filenames import slug

Values = dict[str, Any]

_CATEGORIES = get_args(get_args(Category)[0])
_PARAGRAPH_BREAK = re.compile(r"\n\s*\n|\n(?=\s*[-*•] )")
_SCHEME = re.compile(r"(?i)^https?://(?:www\.)?")
_DOMAIN = re.compile(r"[\w-]+(?:\.[\w-]+)*\.[a-z]{2,}/\S*|(?:[\w-]+\.)+[a-z]{2,}")

REPORT = "report.md"
_KEYWORDS = 20
_LANGUAGE_NAMES = {"en": "English", "de": "German"}


class CvValues:
    """Builds a template's values for one person, with the most relevant facts first."""

    def __init__(self, profile: Profile, relevance: Relevance, locale: CvLocale) -> None:
        self._profile, self._relevance, self._locale = profile, relevance, locale

    def values(self) -> Values:
        profile, person = self._profile, self._profile.person
        roles = list(map(self._work, profile.roles))
        skills = ranked(profile.skills.values(), self._relevance.of)
        return {
            "id": person.id,
            "name": person.label,
            "headline": person.headline or "",
            "contact": list(self._contact()),
            "summary": paragraphs(person.summary),
            "key_skills": [self._skill(each) for each in skills if self._relevance.of(each)],
            "skill_groups": self._groups([each for each in skills if not self._relevance.of(each)]),
            "relevant_roles": [role for role in roles if role["relevant"]],
            "other_roles": [role for role in roles if not role["relevant"]],
            "roles": roles,
            "projects": list(map(self._work, ranked(profile.projects, self._relevance.of))),
            "education": list(map(self._education, sorted(person.education, key=_end)[::-1])),
            "certifications": [
                self._certification(each)
                for each in ranked(profile.certifications, self._relevance.of)
            ],
            "publications": self._publications(),
            "languages": self._languages(),
        }

    def _contact(self) -> Iterator[Values]:
        contact = self._profile.person.contact
        yield from ({"text": text, "url": ""} for text in (contact.location, contact.phone) if text)
        if contact.email:
            yield {"text": contact.email, "url": f"mailto:{contact.email}"}
        for address in filter(None, (contact.linkedin, contact.website)):
            yield {"text": _SCHEME.sub("", address).rstrip("/"), "url": _url(address)}

    def _skill(self, skill: Skill) -> Values:
        own = self._profile.proficiency(skill)
        return {"name": skill.name, "proficiency": self._locale.proficiency(own)}

    def _groups(self, skills: Sequence[Skill]) -> list[Values]:
        labels = self._locale.labels
        is_all = len(skills) == len(self._profile.skills)
        # A handful of skills under as many labels would look thin.
        is_sorted = len(skills) >= 2 * len({skill.category for skill in skills})
        groups: dict[str | None, list[Values]] = {each: [] for each in (*_CATEGORIES, None)}
        for skill in skills:
            groups[skill.category if is_sorted else None].append(self._skill(skill))
        rest = "" if is_all and len(groups[None]) == len(skills) else labels["other_skills"]
        return [
            {"label": labels[category] if category else rest, "skills": members}
            for category, members in groups.items()
            if members
        ]

    def _work(self, work: Work) -> Values:
        role = work if isinstance(work, Experience) else None
        described = paragraphs(work.description)
        listed = [text[found.end() :] for text in described if (found := BULLET.match(text))]
        achievements = [*listed, *role.achievements] if role else listed
        skills = ranked(self._profile.skills_in(work), self._relevance.of)
        return {
            "id": work.id,
            "title": work.label,
            "organization": self._profile.employer(work),
            "location": (role and role.location) or "",
            "period": self._locale.period(work.start, work.end),
            "description": [text for text in described if not BULLET.match(text)],
            "achievements": ranked(achievements, self._relevance.of_text),
            "skills": [skill.name for skill in skills],
            "relevant": bool(self._relevance.of(work)),
        }

    def _education(self, education: Education) -> Values:
        return {
            "degree": education.degree or "",
            "field": education.field or "",
            "institution": education.institution,
            "period": self._locale.period(education.start, education.end),
        }

    def _certification(self, certification: Certification) -> Values:
        locale, expires = self._locale, certification.expires
        state = locale.labels["expired" if self._profile.has_passed(expires) else "expires"]
        return {
            "name": certification.name,
            "issuer": certification.issuer or "",
            "date": locale.month(certification.date),
            "validity": f"{state} {locale.month(expires)}" if expires else "",
        }

    def _publications(self) -> list[Values]:
        latest = self._profile.publications
        return [
            {
                "title": each.title,
                "venue": each.venue or "",
                "date": self._locale.month(each.date),
                "url": _url(each.url or ""),
            }
            for each in ranked(latest, lambda each: self._relevance.of_text(each.title))
        ]

    def _languages(self) -> list[Values]:
        return [
            {
                "name": language_name(each.language, self._locale.language),
                "level": self._locale.fluency(each.level),
            }
            for each in self._profile.person.languages
        ]


def tandem_values(tandem: Tandem, partners: Sequence[Values]) -> Values:
    """Return a template's values for what two partners share."""
    shared = {project["id"] for project in partners[1]["projects"]}
    return {
        "name": " & ".join(partner["name"] for partner in partners),
        "narrative": paragraphs(tandem.combined_narrative),
        "shared_vision": tandem.shared_vision,
        "complementary_skills": tandem.complementary_skills,
        "collaboration_model": tandem.collaboration_model,
        "joint_competencies": list(tandem.joint_competencies),
        "projects": [project for project in partners[0]["projects"] if project["id"] in shared],
    }


def paragraphs(text: str | None) -> list[str]:
    parts = (" ".join(part.split()) for part in _PARAGRAPH_BREAK.split(text or ""))
    return list(filter(None, parts))


def _end(education: Education) -> str:
    return education.end or ("9999" if education.start else "")


def _url(address: str) -> str:
    if _SCHEME.match(address):
        return address
    return f"https://{address}" if _DOMAIN.fullmatch(address) else ""


class CvRequest(NamedTuple):
    """The options of `career cv`."""

    who: str
    posting: str | None = None
    language: str | None = None
    formats: Sequence[str] = ()
    paper: str = "a4"
    template: Path | None = None
    output: Path | None = None


class Cv(NamedTuple):
    """One CV as Markdown."""

    id: str
    name: str
    markdown: str
    keywords: list[str]


@dataclass
class CvResult:
    """The files that were written, and how the requirements were met."""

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


def generate_cv(project: Project, contexts: Sequence[str], request: CvRequest) -> CvResult:
    """Write the CVs, and a report if there is a posting, into a private folder."""
    store = open_store(project, contexts)
    who, profiles = applicants(store.graph, request.who)
    lexicon = lexicon_for(*profiles)
    posting = read_posting(fetch(request.posting), lexicon) if request.posting else Posting()
    own_language = _language_of(profiles)
    language = request.language or (posting.language if request.posting else own_language or "en")
    fit, templates = PostingMatch(posting, profiles, lexicon), CareerTemplates(store.context.root)
    cvs = write_cvs(who, profiles, fit, language, templates, request.template)

    gaps = list(dict.fromkeys(gap for profile in profiles for gap in profile.gaps()))
    warnings = [*templates.warnings, *gaps, *_untranslated(own_language, language)]
    result = CvResult(posting, language, fit.requirements, list(fit.summary()), warnings)
    files = _files(cvs, request, result)
    if request.posting or gaps:
        files[REPORT] = _stored(_report(result, profiles, gaps, templates))

    name = "-".join(filter(None, [who.id, slug(posting.title, only_ascii=True)]))
    purpose = digest(repr(posting), language)
    version = digest(request.paper, *(cv.markdown for cv in cvs))
    untracked = bool(store.ignored(path for profile in profiles for path in profile.files()))
    parent = output_folder(store.context, "cvs", request.output)
    folder = write_output(parent, name, purpose, files, version, untracked=untracked)
    result.files = [folder / file for file in files]
    return result


def applicants(graph: CareerGraph, typed: str) -> tuple[Person | Tandem, list[Profile]]:
    """Return the person or tandem that is named, with the profile of each person."""
    who = cast(Person | Tandem, graph.get(typed, Person, Tandem))
    people = graph.partners_of(who) if isinstance(who, Tandem) else [who]
    profiles = [Profile(graph, person, date.today()) for person in people]
    for profile in profiles:
        profile.require_facts("a CV")
    return who, profiles


def write_cvs(
    who: Person | Tandem,
    profiles: Sequence[Profile],
    fit: PostingMatch,
    language: str,
    templates: CareerTemplates,
    chosen: Path | None = None,
) -> list[Cv]:
    """Render a person's CV, or a tandem's joint CV and then each partner's."""
    locale = CvLocale(language, profiles[0].today)
    people = [CvValues(profile, fit.relevance(profile), locale).values() for profile in profiles]
    shared = {"labels": locale.labels, "language": language}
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


def _files(cvs: Sequence[Cv], request: CvRequest, result: CvResult) -> dict[str, bytes]:
    label = all_labels()[result.language]["cv"]
    documents = {
        f"{cv.id}-cv": CvDocument(
            markdown_blocks(cv.markdown),
            f"{one_line(cv.name)} – {label}",
            one_line(cv.name),
            result.language,
            request.paper,
            list(map(one_line, cv.keywords)),
        )
        for cv in cvs
    }
    printed = typeset(documents, request.formats)
    result.warnings += printed.warnings
    result.failures += printed.failures
    wants_markdown = "md" in request.formats or not request.formats
    texts = {f"{cv.id}-cv.md": _stored(cv.markdown) for cv in cvs if wants_markdown}
    return texts | printed.files


def _report(
    result: CvResult, profiles: Sequence[Profile], gaps: list[str], templates: CareerTemplates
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
    lines = [DocumentLine(text) for text in texts if text]
    return language_of(lines) if lines else None


def _untranslated(own: str | None, language: str) -> Iterator[str]:
    if own and own != language:
        yield (
            f"Headings and dates are {_LANGUAGE_NAMES[language]}, but the profile's own text is "
            f"{_LANGUAGE_NAMES[own]} and is not translated. `--language {own}` makes them agree."
        )
