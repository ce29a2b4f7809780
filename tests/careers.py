"""An invented career to test with, and a strategy for random valid ones."""

from pathlib import Path

from hypothesis import strategies as st

from mkdocs_knowledge.career.changes import validated
from mkdocs_knowledge.career.graph import CareerGraph
from mkdocs_knowledge.career.records import entity_path, read_record
from mkdocs_knowledge.career.store import entity_text
from sites import snapshot, write

SAMPLE = snapshot(Path(__file__).parent / "career" / "sample")
"""Maren Oduya, Tobias Lindqvist and their tandem, as `kb/...` paths with their bytes."""

AWKWARD = [
    "No", "2023", "null", "1.10", "C#", "C++", ".NET", "a: b", "- x", "#1 # two", "it's", '"q"',
    "*star* _line_", "[[link]]", "[a](b)", "<b>bold</b>", "{{ x }}", "50%% off", "$5 and $6",
    "a | b", "Größe", "日本語", "back\\slash", "`code`", "&amp;",
]  # fmt: skip
LEVELS = ["beginner", "intermediate", "advanced", "expert"]
CATEGORIES = ["programming-language", "framework", "tool", "methodology", "soft-skill", "domain"]

words = st.sampled_from("rail data team cloud plan signal depot audit model river".split())
phrases = st.lists(words | st.sampled_from(AWKWARD), min_size=1, max_size=3).map(" ".join)
paragraphs = st.lists(phrases, min_size=1, max_size=3).map("\n".join)
dates = st.builds(
    lambda year, rest: f"{year}{rest}",
    st.integers(1990, 2025),
    st.sampled_from(["", "-01", "-06", "-12", "-02-28", "-06-15"]),
)


def sample_vault(root):
    return write(root, SAMPLE)


def files_of(entities):
    return {entity_path(e.type, e.id): entity_text(e).encode() for e in entities}


def graph_of(files):
    """The graph of files that exist only in memory."""
    return CareerGraph(read_record(path, data) for path, data in files.items())


def _filled(required, **optional):
    return st.fixed_dictionaries(
        required, optional={k.replace("_", "-"): v for k, v in optional.items()}
    )


def _some(ids):
    return st.lists(st.sampled_from(ids), max_size=4, unique=True) if ids else st.just([])


def _few(items):
    return st.lists(items, max_size=2)


@st.composite
def _in_order(draw, values):
    found = draw(values)
    for first, last in (("start", "end"), ("date", "expires"), ("created", "modified")):
        if first in found and last in found:
            found[first], found[last] = sorted([found[first], found[last]])
    return found


def _shapes(ids):
    person, organization = st.sampled_from(ids["person"]), st.sampled_from(ids["organization"])
    skills, level, years = _some(ids["skill"]), st.sampled_from(LEVELS), st.integers(1, 30)
    period = {"start": dates, "end": dates}
    return {
        "person": _filled(
            {"name": _filled({"display": phrases}, first=words, last=words)},
            headline=phrases,
            contact=_filled(
                {},
                email=words.map("{}@example.org".format),
                phone=st.just("+49 30 5550 100"),
                location=phrases,
                linkedin=words.map("https://example.org/in/{}".format),
            ),
            summary=paragraphs,
            languages=_few(_filled({"language": words}, level=words)),
            education=_few(_in_order(_filled({"institution": phrases}, degree=phrases, **period))),
            skills=skills,
            skill_levels=st.dictionaries(
                st.sampled_from(ids["skill"]), _filled({"level": level}, years=years), max_size=2
            ),
            experiences=_some(ids["experience"]),
            certifications=_some(ids["certification"]),
            publications=_few(_filled({"title": phrases}, date=dates)),
        ),
        "experience": _filled(
            {"title": phrases, "organization": organization, "start": dates, "skills-used": skills},
            end=dates,
            person=person,
            location=phrases,
            description=paragraphs,
            achievements=_few(phrases),
            projects=_some(ids["project"]),
        ),
        "skill": _filled(
            {"name": phrases},
            category=st.sampled_from(CATEGORIES),
            level=level,
            years=years,
            aliases=_few(words),
            context=paragraphs,
        ),
        "organization": _filled({"name": phrases}, industry=words),
        "project": _filled(
            {"name": phrases},
            description=paragraphs,
            organization=organization,
            skills_used=skills,
            persons=_some(ids["person"]),
            **period,
        ),
        "certification": _filled(
            {"name": phrases}, issuer=phrases, date=dates, expires=dates, person=person
        ),
        "tandem": _filled(
            {
                "partners": st.just(ids["person"]),
                "shared-vision": paragraphs,
                "complementary-skills": paragraphs,
                "collaboration-model": paragraphs,
            },
            combined_narrative=paragraphs,
            joint_competencies=_few(phrases),
        ),
    }


@st.composite
def careers(draw):
    """The entities of a valid graph: `person-0`, `person-1`, `tandem-0` and a few others."""
    sizes = {"person": (2, 2), "tandem": (1, 1), "skill": (1, 4), "organization": (1, 2)}
    sizes |= {"experience": (0, 3), "project": (0, 2), "certification": (0, 1)}
    ids = {t: [f"{t}-{n}" for n in range(draw(st.integers(*size)))] for t, size in sizes.items()}
    header = _in_order(_filled({}, created=dates, modified=dates))
    return [
        validated({"id": id_, "type": type_name} | draw(header) | draw(_in_order(shape)))
        for type_name, shape in _shapes(ids).items()
        for id_ in ids[type_name]
    ]


graphs = careers().map(files_of).map(graph_of)
