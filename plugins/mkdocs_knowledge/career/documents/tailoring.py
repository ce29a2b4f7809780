"""What a CV's template is given: one person's facts as plain values, with what matches first."""

import re
from collections.abc import Iterator, Sequence
from typing import Any, get_args

from mkdocs_knowledge.career.documents.wording import Wording
from mkdocs_knowledge.career.language.tongues import language_name
from mkdocs_knowledge.career.models import Certification, Education, Experience, Skill, Tandem, Work
from mkdocs_knowledge.career.postings.relevance import Relevance, ranked
from mkdocs_knowledge.career.profiles import Profile
from mkdocs_knowledge.career.reading.lines import BULLET
from mkdocs_knowledge.career.values import Category

Values = dict[str, Any]

_CATEGORIES = get_args(get_args(Category)[0])
_PARAGRAPH_BREAK = re.compile(r"\n\s*\n|\n(?=\s*[-*•] )")
_SCHEME = re.compile(r"(?i)^https?://(?:www\.)?")
_DOMAIN = re.compile(r"[\w-]+(?:\.[\w-]+)*\.[a-z]{2,}/\S*|(?:[\w-]+\.)+[a-z]{2,}")


class Tailor:
    def __init__(self, profile: Profile, relevance: Relevance, wording: Wording) -> None:
        self._profile, self._relevance, self._wording = profile, relevance, wording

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
        return {"name": skill.name, "proficiency": self._wording.proficiency(own)}

    def _groups(self, skills: Sequence[Skill]) -> list[Values]:
        labels = self._wording.labels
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
            "period": self._wording.period(work.start, work.end),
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
            "period": self._wording.period(education.start, education.end),
        }

    def _certification(self, certification: Certification) -> Values:
        wording, expires = self._wording, certification.expires
        state = wording.labels["expired" if self._profile.has_passed(expires) else "expires"]
        return {
            "name": certification.name,
            "issuer": certification.issuer or "",
            "date": wording.month(certification.date),
            "validity": f"{state} {wording.month(expires)}" if expires else "",
        }

    def _publications(self) -> list[Values]:
        latest = self._profile.publications
        return [
            {
                "title": each.title,
                "venue": each.venue or "",
                "date": self._wording.month(each.date),
                "url": _url(each.url or ""),
            }
            for each in ranked(latest, lambda each: self._relevance.of_text(each.title))
        ]

    def _languages(self) -> list[Values]:
        return [
            {
                "name": language_name(each.language, self._wording.language),
                "level": self._wording.fluency(each.level),
            }
            for each in self._profile.person.languages
        ]


def tandem_values(tandem: Tandem, partners: Sequence[Values]) -> Values:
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
