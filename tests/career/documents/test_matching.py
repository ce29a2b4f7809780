"""Reading postings, and judging their requirements."""

from datetime import date
from pathlib import Path

import pytest
import yaml

from careers import SAMPLE, graph_of
from mkdocs_knowledge.career.facts import facts_of
from mkdocs_knowledge.career.language.lexicon import SkillLexicon
from mkdocs_knowledge.career.postings.matching import PostingMatch
from mkdocs_knowledge.career.postings.parser import (
    Posting,
    Requirement,
    parse_posting,
    read_posting,
)
from mkdocs_knowledge.career.profiles import Profile
from mkdocs_knowledge.career.reading.fetching import fetch
from mkdocs_knowledge.career.reading.lines import text_lines

HERE = Path(__file__).parent
LABELS = yaml.safe_load((HERE / "labels.yaml").read_bytes())


def profiles(*ids, today=date(2027, 1, 1)):
    graph = graph_of(SAMPLE)
    return [Profile(graph, graph.entities[each], today) for each in ids]


MAREN = profiles("maren-oduya")


def judged(text, people=MAREN):
    return PostingMatch(Posting(requirements=(Requirement(text),)), facts_of(people)).requirements[
        0
    ]


@pytest.mark.parametrize(
    ("text", "status", "first_evidence"),
    [
        ("Experience with K8s and Python", "met", ["kubernetes"]),
        ("Python-Kenntnisse", "met", ["python"]),
        ("Cloud", "met", ["aws"]),
        ("Kubernetes and Terraform", "not judged", ["kubernetes"]),
        ("6+ years of Golang", "not judged", ["go"]),
        ("No Python", "not judged", ["python"]),
        ("Data pipelines", "not judged", ["nordkai-head-of-data"]),
        ("Rust", "not judged", []),
        ("Experience", "not judged", []),
    ],
)
def test_only_a_list_of_held_skills_is_met_and_nothing_is_not_met(text, status, first_evidence):
    row = judged(text)
    assert (row["status"], row["missing"]) == (status, [])
    assert [proof["entity"] for proof in row["evidence"][:1]] == first_evidence


@pytest.mark.parametrize("name", LABELS)
def test_no_requirement_is_lost_and_no_verdict_is_wrong(name):
    posting = read_posting(fetch(str(HERE / "postings" / name)))
    rows = PostingMatch(posting, facts_of(MAREN)).requirements
    for words, label in LABELS[name].items():
        found = [row for row in rows if words in row["text"]]
        assert found or any(words in line for line in posting.rest), words
        assert label.startswith("met") or all(row["status"] == "not judged" for row in found)
        assert label.endswith("?") or not any(row["optional"] for row in found[:1]), words


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("C, C++ and C#", "C, C++, C#"),
        ("Modern C++17", "C++"),
        ("C/C++", "C, C++"),
        ("Objective-C", "Objective-C"),
        ("We use .NET 8 and Node.js.", ".NET, Node.js"),
        ("NodeJS, dotnet", "Node.js, .NET"),
        ("ASP.NET", "ASP.NET"),
        ("See example.net, for a net gain", ""),
        ("JavaScript", "JavaScript"),
        ("Java, not Java Script", "Java, JavaScript"),
        ("React Native", "React Native"),
        ("Python-Kenntnisse und Javaerfahrung", "Python, Java"),
        ("Go-Entwickler:in mit R-Kenntnissen", "Go, R"),
        ("Go is our main language", "Go"),
        ("Services written in Go.", "Go"),
        ("Experience with R. You will like it", "R"),
        ("Confident using R. Applicants must be kind", "R"),
        ("python, go, rust", "Python, Go, Rust"),
        ("Our go-to-market plan", ""),
        ("Own the Go-To-Market plan and the Go-live", ""),
        ("Go the extra mile", ""),
        ("We always Go the extra mile", ""),
        ("Values: Go Above And Beyond", ""),
        ("You go far, and react in a swift way", ""),
        ("You excel at the rest", ""),
        ("R&D and R & D", ""),
        ("Report to R. Smith", ""),
        ("Talk to J. Doe and R. Smith about it", ""),
        ("Series C funding for the C-suite", ""),
        ("Starts in Spring 2027", ""),
    ],
)
def test_names_are_found_without_false_hits(text, names):
    lexicon = SkillLexicon()
    wanted = lexicon.keys_of_names(names.split(", "))
    assert len(wanted) == len(list(filter(None, names.split(", "))))
    assert lexicon.skills_named_in(text) == wanted


def test_a_skill_is_found_by_its_aliases():
    lexicon = SkillLexicon([["Wagon Routing", "Wagenlauf"]])
    assert (
        lexicon.skills_named_in("Wagenlauf-Erfahrung")
        == lexicon.keys_of_names(["Wagon Routing"])
        != set()
    )


def test_an_expired_certification_is_no_evidence():
    for year, count in ((2027, 1), (2031, 0)):
        facts = facts_of(profiles("maren-oduya", today=date(year, 1, 1)))
        own = [fact for fact in facts if fact.type == "certification"]
        assert (
            len(PostingMatch(Posting(rest=("AWS",)), [facts[0], *own]).skills()[0]["evidence"])
            == count
        )


def test_partners_meet_a_requirement_together():
    together = judged("Kubernetes and Scrum", profiles("maren-oduya", "tobias-lindqvist"))
    assert together["status"] == "met"
    assert set(together["partners"].values()) == {"not judged"}


def test_a_shared_project_does_not_lend_its_skills():
    assert judged("Machine learning", profiles("tobias-lindqvist"))["evidence"] == []


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("Python, Go, Kubernetes", [("Python, Go, Kubernetes", False)]),
        ("Requirements\n- SQL (Go is a plus)", [("SQL (Go is a plus)", False)]),
        ("Requirements\n- Elixir, or Zig is a plus", [("Elixir, or Zig is a plus", True)]),
        ("**Must have:** **(We check)**\n- SQL\n**Bonus!**\n- Go", [("SQL", False), ("Go", True)]),
        ("## Benefits\n- Lunch\n## Is this you?\n- SQL", [("SQL", False)]),
        ("Nice to have\n- Go\n\nWe welcome everyone.", [("Go", True)]),
        ("##\xa0Requirements\n- SQL\n##\xa0Nice to have\n- Go", [("SQL", False), ("Go", True)]),
    ],
)
def test_what_is_required_and_what_is_optional(text, wanted):
    assert list(parse_posting(text_lines(text)).requirements) == wanted
