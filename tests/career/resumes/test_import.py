"""`knowledge career import`: what is confirmed is saved, and nothing else."""

import json
import os
import signal
import sys
from pathlib import Path

import pexpect
import pytest
import typst

from careers import SAMPLE, sample_vault
from mkdocs_knowledge.career.store import open_store
from mkdocs_knowledge.project.project import Project
from sites import knowledge, snapshot, write

CVS = Path(__file__).with_name("cvs")
UPDATE = """
    Maren Oduya
    maren@example.org

    Experience
    Head of Data Platforms | Nordkai Freight | 04/2021 - 09/2026
    - Opened an office in Gdańsk
    Skills: K8s, Terraform

    Skills
    Golang (expert)

    Sprachen
    Deutsch (Muttersprache), Englisch (C2)
    """


def run(vault, source, *more, status=0):
    result = knowledge("career", "import", source, "--vault", vault, "--json", *more)
    assert result.exit_code == status, result.output
    return result.stderr if status else json.loads(result.stdout)


def entities(vault):
    graph = open_store(Project.find(vault)).graph
    assert not graph.problems
    return graph.entities


@pytest.fixture
def vault(tmp_path):
    return write(tmp_path / "vault", {})


@pytest.fixture
def update(vault, tmp_path):
    sample_vault(vault)
    return write(tmp_path, {"update.txt": UPDATE}) / "update.txt"


def test_from_an_old_pdf_to_a_tailored_cv(vault, tmp_path):
    typst.compile(str(CVS / "sidebar.typ"), output=tmp_path / "old.pdf")
    assert not run(vault, tmp_path / "old.pdf")["written"]
    assert not snapshot(vault)
    run(vault, tmp_path / "old.pdf", "--accept", "all")
    assert not any(entity.shareable for entity in entities(vault).values())
    assert knowledge("career", "index", "--check", "--vault", vault).exit_code == 0

    write(tmp_path, {"job.txt": "Requirements\n- a11y\n- Fluent French\n- Swift"})
    arguments = ("noor-haddad", "--posting", tmp_path / "job.txt", "--vault", vault, "--json")
    made = json.loads(knowledge("career", "cv", *arguments).stdout)
    assert [each["status"] for each in made["requirements"]] == ["met", "met", "not met"]
    text = Path(made["documents"][0]).read_text(encoding="utf-8")
    assert "**Key skills:** Accessibility\n" in text
    assert text.index("Atelier Brume") < text.index("## Further") < text.index("Velouria Health")


def test_only_what_is_accepted_is_saved(vault):
    keys = ("person", "skill:go", "experience:staff-software-engineer")
    run(vault, CVS / "classic.txt", *(f"--accept={key}" for key in keys))
    saved = entities(vault)
    role = saved.pop("larkspur-payments-ltd-staff-software-engineer")
    assert set(saved) == {"priya-raghunathan", "go", "larkspur-payments-ltd"}
    assert role.skills_used == ("go",)
    assert not saved["priya-raghunathan"].education


def test_a_second_import_changes_nothing(vault):
    run(vault, CVS / "classic.txt", "--accept=all")
    before = snapshot(vault)
    again = run(vault, CVS / "classic.txt", "--accept=all")
    assert {proposal["status"] for proposal in again["proposals"]} == {"known"}
    assert snapshot(vault) == before


@pytest.mark.parametrize("suffix", ["md", "pdf", "docx"])
def test_our_own_cv_holds_no_news(vault, suffix):
    sample_vault(vault)
    arguments = ("maren-oduya", "--language=de", f"--format={suffix}", "--vault", vault)
    again = run(vault, knowledge("career", "cv", *arguments).stdout.strip())
    assert [p["key"] for p in again["proposals"] if p["status"] != "known"] == []
    assert (len(again["proposals"]), again["unread"]) == (20, [])


def test_an_ambiguous_entry_is_saved_only_with_its_reading(vault):
    source = CVS / "tabular.html"
    waiting = [p for p in run(vault, source, "--accept=all")["proposals"] if not p["saved"]]
    assert [(p["key"], p["status"]) for p in waiting] == [("experience:nordlicht", "ambiguous")]
    assert "nordlicht=2" in run(vault, source, "--accept=experience:nordlicht", status=2)
    run(vault, source, "--accept=experience:nordlicht=2")
    assert entities(vault)["nordlicht-qualitaetssicherung"].organization == "nordlicht"


def test_existing_entities_are_reused_and_conflicts_keep_the_saved_value(vault, update):
    before = entities(vault)
    made = run(vault, update, "--accept=all")
    conflicts = [c for p in made["proposals"] for c in p["readings"][0]["conflicts"]]
    assert [(c["field"], c["saved"], c["cv"]) for c in conflicts] == [
        ("contact.email", "maren.oduya@example.org", "maren@example.org"),
        ("skill-levels.go.level", "intermediate", "expert"),
        ("end", "present", "2026-09"),
        ("languages[1].level", "fluent", "C2"),
    ]
    after = entities(vault)
    assert after.keys() - before.keys() == {"terraform"}
    role, person = after["nordkai-head-of-data"], after["maren-oduya"]
    assert (role.end, role.achievements[-1]) == (None, "Opened an office in Gdańsk")
    assert (person.contact.email, len(person.languages)) == ("maren.oduya@example.org", 2)
    assert "go" not in person.skill_levels


def test_replace_settles_one_conflict_each(vault, update):
    fields = (
        "experience:head-of-data-platforms.end",
        "skill:golang.skill-levels.go.level",
        "language:englisch.languages[1].level",
    )
    run(vault, update, "--accept=all", *(f"--replace={field}" for field in fields))
    after = entities(vault)
    person = after["maren-oduya"]
    assert after["nordkai-head-of-data"].end == "2026-09"
    assert (person.skill_levels["go"].level, person.languages[1].level) == ("expert", "C2")
    assert person.contact.email == "maren.oduya@example.org"
    assert "# The work phone." in (vault / "kb/profiles/maren-oduya.yaml").read_text()


@pytest.mark.parametrize(
    ("option", "message"),
    [("--accept=skill:cobol", "no proposal"), ("--replace=person.summary", "contact.email")],
)
def test_a_wrong_key_saves_nothing(vault, update, option, message):
    assert message in run(vault, update, "--accept=all", option, status=2)
    assert snapshot(vault) == SAMPLE


def test_a_name_that_differs_from_the_chosen_person_is_a_warning(vault, update):
    result = knowledge("career", "import", update, "--person=tobias-lindqvist", "--vault", vault)
    assert "is that of Maren Oduya" in result.stderr


def test_a_terminal_asks_and_each_answer_is_saved_at_once(vault, update):
    terminal = pexpect.spawn(
        sys.executable,
        ["-m", "mkdocs_knowledge", "career", "import", str(update), "--vault", str(vault)],
        env=os.environ | {"TERM": "dumb"},
        encoding="utf-8",
        timeout=60,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    for shown, answer in [
        ("Save it?", "maybe"),
        ("Save it?", "y"),
        ("Which holds?", "cv"),
        ("skill:golang", "n"),
    ]:
        terminal.expect_exact(shown)
        terminal.sendline(answer)
    terminal.expect_exact("skill:terraform")
    terminal.sendintr()
    assert "Traceback" not in terminal.read()
    terminal.close()
    after = entities(vault)
    assert after["maren-oduya"].contact.email == "maren@example.org"
    assert "terraform" not in after


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("cv.pdf", b"%PDF-1.4 torn", "cv.pdf: it is not a PDF"),
        ("cv.docx", b"not a zip", "Cannot read"),
        ("cv.txt", b"Dear Sir or Madam", "Found no entries"),
        ("cv.txt", b"Skills\nGo, R", "--person"),
        ("cv.json", b'{\n"basics": }', "cv.json:2: it is not valid JSON"),
        ("cv.json", b'{"work": {"name": "x"}}', "`work` must be a list"),
        ("cv.json", b'{"meta": {"x-knowledge": {"format": 2}}}', "newer version"),
    ],
)
def test_what_cannot_be_read_is_named_with_its_cause(vault, tmp_path, name, content, message):
    write(tmp_path, {name: content})
    assert message in run(vault, tmp_path / name, "--accept=all", status=2)
    assert not snapshot(vault)
