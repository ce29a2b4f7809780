"""Every question that an interview can ask, with how much its answer adds to a CV."""

from typing import Literal, NamedTuple

DATES = "dates are YYYY or YYYY-MM"


class Prompt(NamedTuple):
    topic: str
    weight: int
    text: str
    """`{}` stands for what the question is about."""
    hint: str = "One line of text"
    shape: Literal["text", "items", "skills", "record", "entity"] = "text"
    parts: tuple[str, ...] = ()
    """The keys that an answer's parts are for. Those with `?` may be left out."""

    @property
    def format(self) -> str:
        parts = (f"[{part[:-1]}]" if part[-1] == "?" else part for part in self.parts)
        return f"{' | '.join(parts)}  ({self.hint})" if self.parts else self.hint


def _adding(topic: str, weight: int, text: str, parts: str, hint: str = DATES) -> Prompt:
    return Prompt(topic, weight, text, hint, "entity", tuple(parts.split()))


def _listing(topic: str, weight: int, text: str, parts: str, hint: str = DATES) -> Prompt:
    return _adding(topic, weight, text, parts, hint)._replace(shape="record")


_NAMES = "Names of skills, with commas between them"
_ITEMS = "One or more, with | between them"
_SENTENCES = "Two or three sentences, on one line"
_ADDRESS = "An address, such as https://example.org/you"

LEVEL = _listing(
    "skills",
    6,
    "How well do you know {}, and for how many years?",
    "level years?",
    "a level is beginner, intermediate, advanced or expert",
)
PROMPTS = {
    "person": {
        "name": _listing("profile", 100, "What is your name?", "first last?", "or the whole name"),
        "headline": Prompt("profile", 8, "How would you put what you do in one line?"),
        "summary": Prompt("profile", 9, "How would you sum up your career?", _SENTENCES),
        "contact.email": Prompt("profile", 8, "What is your email address?", "name@example.org"),
        "contact.phone": Prompt("profile", 4, "What is your phone number?"),
        "contact.location": Prompt("profile", 4, "Where do you live?"),
        "contact.linkedin": Prompt("profile", 2, "Where is your LinkedIn profile?", _ADDRESS),
        "contact.website": Prompt("profile", 1, "Where is your own website?", _ADDRESS),
        "languages": _listing(
            "profile",
            5,
            "Which {}language do you speak?",
            "language level?",
            "such as German | fluent",
        ),
        "experiences": _adding(
            "experience",
            50,
            "Which {}position have you held?",
            "title organization start end",
            f"{DATES}, and the end may be `present`",
        ),
        "skills": Prompt("skills", 25, "Which {}skills do you have?", _NAMES, "skills"),
        "education": _listing(
            "education",
            10,
            "Which {}degree or training do you have?",
            "institution degree? field? start? end?",
        ),
        "publications": _listing(
            "education", 1, "Which {}work have you published?", "title venue? date? url?"
        ),
        "projects": _adding(
            "projects", 5, "Which {}project have you worked on?", "name organization? start? end?"
        ),
        "certifications": _adding(
            "certifications",
            2,
            "Which {}certification do you hold?",
            "name issuer? date? expires?",
        ),
        "tandems": _adding(
            "tandem",
            0,
            "With whom would you share a job, and how?",
            "partner shared-vision complementary-skills collaboration-model",
            "the partner needs a profile",
        ),
    },
    "experience": {
        "description": Prompt("experience", 8, "What were you responsible for as {}?", _SENTENCES),
        "achievements": Prompt("experience", 8, "What did you achieve as {}?", _ITEMS, "items"),
        "skills-used": Prompt("experience", 9, "Which skills did you use as {}?", _NAMES, "skills"),
        "location": Prompt("experience", 1, "Where did you work as {}?"),
        "end": Prompt("experience", 7, "Has your time as {} ended?", "YYYY-MM, or `present`"),
    },
    "skill": {
        "category": Prompt(
            "skills",
            2,
            "What kind of skill is {}?",
            "programming-language, framework, tool, methodology, soft-skill or domain",
        ),
        "context": Prompt("skills", 1, "Where did you learn and use {}?"),
    },
    "organization": {
        "industry": Prompt("experience", 1, "Which industry is {} in?"),
        "website": Prompt("experience", 1, "Where is the website of {}?", _ADDRESS),
    },
    "project": {
        "description": Prompt("projects", 7, "What was {} about?", _SENTENCES),
        "skills-used": Prompt("projects", 7, "Which skills did {} take?", _NAMES, "skills"),
        "organization": Prompt("projects", 3, "Which organization was {} for?", "Its name"),
        "start": Prompt("projects", 4, "When did {} start?", "YYYY or YYYY-MM"),
    },
    "certification": {
        "issuer": Prompt("certifications", 4, "Who issued {}?"),
        "date": Prompt("certifications", 4, "When did you earn {}?", "YYYY or YYYY-MM"),
    },
    "tandem": {
        "combined-narrative": Prompt("tandem", 7, "What is the story of {}?", _SENTENCES),
        "joint-competencies": Prompt("tandem", 7, "What can {} do together?", _ITEMS, "items"),
    },
}
CHANGING = {"person": ("headline", "summary"), "experience": ("end",)}
"""What is asked again about an entity that has gone stale."""
