"""Properties 9 to 12, for random careers."""

import re
from datetime import date

from hypothesis import given, settings
from hypothesis import strategies as st

from careers import careers, files_of, graph_of
from mkdocs_knowledge.career.documents.cv import CvRequest, CvWriter
from mkdocs_knowledge.career.documents.intro import introductions
from mkdocs_knowledge.career.documents.localization import all_labels
from mkdocs_knowledge.career.documents.selection import CvPlan
from mkdocs_knowledge.career.documents.templating import BUILT_IN, CareerTemplates
from mkdocs_knowledge.career.facts import facts_of
from mkdocs_knowledge.career.models import Skill
from mkdocs_knowledge.career.postings.matching import PostingMatch
from mkdocs_knowledge.career.postings.parser import parse_posting
from mkdocs_knowledge.career.profiles import Profile
from mkdocs_knowledge.career.reading.lines import markdown_blocks, text_lines

TODAY = date(2027, 1, 1)
TEMPLATES = CareerTemplates(BUILT_IN)
SKILLS = ["Haskell", "Go", "R", "Quill Forge"]
"""No random text holds one of these, so a match can come only from a skill."""


def marked(entity):
    """With a name that no other entity has."""
    if isinstance(entity, Skill):
        return entity.model_copy(update={"name": SKILLS[int(entity.id[-1])], "aliases": ()})
    mark = entity.id.replace("-", "").upper()
    if entity.type == "person":
        return entity.model_copy(update={"name": entity.name.model_copy(update={"display": mark})})
    key = "title" if entity.type == "experience" else "name"
    return entity.model_copy(update={key: f"{mark} {entity.label}"})


graphs = careers().map(lambda entities: graph_of(files_of(map(marked, entities))))
wishes = st.lists(st.sampled_from(SKILLS), min_size=1, unique=True)
hundred = settings(max_examples=100)


def cvs(graph, who, wanted, language="en"):
    ids = getattr(graph.entities[who], "partners", [who])
    profiles = [Profile(graph, graph.entities[each], TODAY) for each in ids]
    lines = text_lines("Requirements\n" + "".join(f"- Experience with {s}\n" for s in wanted))
    fit = PostingMatch(parse_posting(lines), facts_of(profiles))
    return CvWriter(profiles, fit, CvPlan(), language, TEMPLATES).cvs(
        graph.entities[who], CvRequest(who, pages=99)
    )


@hundred
@given(graphs, wishes)
def test_property_9_what_matches_is_selected_and_comes_first(graph, wanted):
    person = graph.entities["person-0"]
    text = cvs(graph, person.id, wanted)[0].markdown
    matching = {skill.id: skill.name for skill in graph.skills_of(person) if skill.name in wanted}
    listed = re.search(r"## Skills\n\n\*\*Key skills:\*\* (.*)", text)
    names = re.sub(r" \(.*?\)", "", listed[1]).split(", ") if listed else []
    assert sorted(names) == sorted(matching.values())

    roles = graph.experiences_of(person)
    selected = [role for role in roles if matching.keys() & set(role.skills_used)]
    others = [role for role in roles if role not in selected]
    marks = re.findall(r"EXPERIENCE\d|Further Experience", text)
    divider = ["Further Experience"] if selected and others else []
    assert marks == [*(r.title[:11] for r in selected), *divider, *(r.title[:11] for r in others)]


@hundred
@given(graphs, wishes)
def test_property_10_a_tandem_gets_one_joint_cv_and_one_for_each(graph, wanted):
    joint, *own = cvs(graph, "tandem-0", wanted)
    assert [cv.id for cv in (joint, *own)] == ["tandem-0", "person-0", "person-1"]
    for cv, part in zip(own, joint.markdown.split("\n## PERSON")[1:], strict=True):
        person = graph.entities[cv.id]
        roles = {role.title[:11] for role in graph.experiences_of(person)}
        skills = {skill.name for skill in graph.skills_of(person)}
        assert set(re.findall(r"PERSON\d", cv.markdown)) == {person.label}
        for text in (cv.markdown, part):
            assert set(re.findall(r"EXPERIENCE\d", text)) == roles
            assert set(re.findall(rf"\b(?:{'|'.join(SKILLS)})\b", text)) == skills


def facts_in(value):
    if isinstance(value, dict | list):
        inner = value.values() if isinstance(value, dict) else value
        return {fact for each in inner for fact in facts_in(each)}
    if re.fullmatch(
        r"\d{4}-\d\d(-\d\d)?", text := f"{value:g}" if isinstance(value, float) else value
    ):
        month = date(int(text[:4]), int(text[5:7]), 1)
        return {text, f"{month:%b %Y}", f"{month:%m/%Y}"}
    lines = (" ".join(line.split()).removeprefix("- ") for line in text.split("\n"))
    return {*lines, text.removeprefix("https://")}


@hundred
@given(graphs, wishes, st.sampled_from(["person-0", "tandem-0"]), st.sampled_from(["en", "de"]))
def test_property_11_every_word_is_a_label_or_comes_from_an_entity(graph, wanted, who, language):
    entity = graph.entities[who]
    people = [graph.entities[each] for each in getattr(entity, "partners", [who])]
    sources = [entity, *people, *(each for p in people for each in graph.entities_of(p))]
    sources += [graph.entities.get(getattr(each, "organization", None), entity) for each in sources]
    data = [each.as_data() | {"created": "", "modified": ""} for each in sources]
    known = {*facts_in(data), *all_labels()[language].values()}
    words = {word for fact in known for word in re.findall(r"[\w/]+", fact)}

    blocks = markdown_blocks(cvs(graph, who, wanted, language)[0].markdown)
    assert [block.level for block in blocks if block.kind == "heading"].count(1) == 1
    assert {block.kind for block in blocks} <= {"heading", "paragraph", "bullet"}
    text = "\n".join(block.text for block in blocks)
    assert set(re.findall(r"[\w/]+", text)) <= words
    assert set(re.findall(r"[A-Z][a-z]{2} \d{4}|\d\d/\d{4}", text)) <= known
    for role in (role for person in people for role in graph.experiences_of(person)):
        assert role.title in text  # Letter for letter, whatever markup it resembles.
        assert graph.entities[role.organization].name in text


@hundred
@given(graphs, st.sampled_from(["", "rail data", *SKILLS]))
def test_property_12_short_is_shorter_than_medium_and_medium_than_long(graph, topic):
    profile = Profile(graph, graph.entities["person-0"], TODAY)
    for tone in ("technical", "business", "academic"):
        versions = introductions(profile, topic, tone)
        assert list(versions) == ["short", "medium", "long"]
        short, medium, long = versions.values()
        assert 0 < len(short) < len(medium) < len(long)
        assert "\n" not in medium
        assert "\n\n" in long
