"""`knowledge career cv`: its inputs, its files and their safety."""

import sys
from pathlib import Path

import docx
import pytest
import typst
from click.testing import CliRunner

from careers import SAMPLE
from mkdocs_knowledge.cli import main
from sites import Site, knowledge, snapshot, write

POSTINGS = Path(__file__).with_name("postings")
TEXT = (POSTINGS / "teamleitung.txt").read_text(encoding="utf-8")


def markdown(made):
    return made["documents"][0].read_text(encoding="utf-8")


def verdicts(made):
    return [(each["text"], each["status"], each["optional"]) for each in made["requirements"]]


def test_what_matches_comes_first_and_the_history_stays_complete(cv, tmp_path):
    write(tmp_path, {"only-go.txt": "Requirements\n- Golang"})
    text = markdown(cv(posting=tmp_path / "only-go.txt"))
    headings = [line.split(" *")[0] for line in text.splitlines() if line.startswith("##")]
    assert headings[2:7] == [
        "## Relevant Experience",
        "### Senior Machine Learning Engineer",
        "## Further Experience",
        "### Head of Data Platforms",
        "### Software Developer",
    ]
    assert "**Key skills:** Go (4 years)\n" in text
    assert text.index("a feature service in Go") < text.index("Reduced the mean error")


def test_the_report_shows_evidence_and_keeps_every_line(cv):
    report = Path(cv()["report"]).read_text(encoding="utf-8")
    skills, met, open_, rest = report.split("\n## ")[1:]
    assert "Python, expert, 12 years" in skills
    assert "Scrum, Terraform." in skills.partition("No evidence was found for")[2]
    assert "**Experience in logistics** (nice to have)" in met
    assert "**Java or Scala** (nice to have)" in open_
    assert "Moved 140 data pipelines to Kubernetes" in open_
    assert "30 days of holiday" in rest


def test_headings_and_dates_follow_the_posting_or_the_option(cv):
    made = cv(posting="teamleitung.txt")
    for words in ("## Ausbildung", "04/2021 – heute", "Deutsch (Muttersprache)"):
        assert words in markdown(made)
    assert "is not translated" in made["warnings"][0]
    assert "Apr 2021 – present" in markdown(cv("--language", "en", posting="teamleitung.txt"))


def test_a_tandem_gets_three_documents_in_each_format(cv):
    made = cv(who="oduya-lindqvist", formats=())
    stems = ("oduya-lindqvist", "maren-oduya", "tobias-lindqvist")
    names = {f"{stem}-cv.{suffix}" for stem in stems for suffix in ("md", "pdf", "docx")}
    folder = Path(made["report"]).parent
    assert {file.name for file in folder.glob("[!.]*")} == names | {"report.md"}
    tobias = (folder / "tobias-lindqvist-cv.md").read_text(encoding="utf-8")
    assert "Python (3 years)" in tobias
    assert not any(words in tobias for words in ("Maren", "Machine Learning", "12 years"))


def as_docx(file):
    document = docx.Document()
    for line in filter(None, TEXT.splitlines()):
        document.add_paragraph(line.removeprefix("• "), "List Bullet" if "•" in line else None)
    document.save(file)


def as_pdf(file):
    source = "#set page(width: 13cm, margin: 1cm)\n" + TEXT.replace("•", "-").replace("#", r"\#")
    typst.compile(source.encode(), output=file)


@pytest.mark.parametrize(
    ("name", "save"),
    [
        ("bom.txt", lambda file: file.write_text(TEXT, "utf-8-sig", newline="\r\n")),
        ("wide.TXT", lambda file: file.write_text(TEXT, "utf-16")),
        ("windows", lambda file: file.write_text(TEXT.replace("\n", " \n"), "cp1252")),
        ("word.docx", as_docx),
        ("print.pdf", as_pdf),
    ],
)
def test_every_format_gives_the_same_verdicts(cv, tmp_path, name, save):
    save(tmp_path / name)
    assert verdicts(cv(posting=tmp_path / name)) == verdicts(cv(posting="teamleitung.txt"))


def test_a_posting_comes_from_standard_input_or_an_address(cv, vault, host):
    arguments = ["career", "cv", "maren-oduya", "--posting=-", "--format=md", f"--vault={vault}"]
    assert "not judged" in CliRunner().invoke(main, arguments, input=TEXT).stderr
    address = host(Site(POSTINGS)) + "jobboard.html"
    assert verdicts(cv("--posting", address, posting=None)) == verdicts(cv(posting="jobboard.html"))


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("empty.txt", b"", "it is empty"),
        ("broken.pdf", b"%PDF-1.7 nothing", "not a PDF, or is damaged"),
        ("broken.docx", b"PK\x03\x04 nothing", "broken.docx"),
        ("binary.doc", b"\xd0\xcf\x11\xe0\x00\x00\x01\x02\x00", "binary.doc"),
        ("app.html", b"<html><body><script>draw()</script>", "no text"),
        ("many.txt", b"Requirements\n" + b"".join(b"- a%d\n" % n for n in range(600)), "500"),
    ],
)
def test_an_unreadable_posting_says_what_is_needed(cv, vault, tmp_path, name, content, message):
    write(tmp_path, {name: content})
    assert message in cv(posting=tmp_path / name, status=2)
    assert not (vault / "output").exists()


def test_an_empty_profile_says_what_is_needed(cv, vault):
    write(vault, {"kb/profiles/ada.yaml": "id: ada\ntype: person\nname: Ada Quill"})
    assert "knowledge career interview ada" in cv(who="ada", status=2)


def test_a_missing_entity_is_skipped_and_noted_beside_the_cv(cv, vault):
    (vault / "kb/organizations/windfeld-energie.yaml").unlink()
    made = cv()
    assert "Software Developer" in markdown(made)
    assert "windfeld" not in markdown(made).lower()
    assert "windfeld-energie" in Path(made["report"]).read_text().partition("## Left out")[2]


def test_without_the_extra_there_is_markdown_and_one_line(cv, monkeypatch):
    monkeypatch.setitem(sys.modules, "typst", None)
    monkeypatch.delitem(sys.modules, "mkdocs_knowledge.career.documents.pdf", raising=False)
    made = cv(formats=())
    assert [file.suffix for file in made["documents"]] == [".md"]
    assert ["mkdocs-knowledge[career]" in warning for warning in made["warnings"]] == [True]
    assert "mkdocs-knowledge[career]" in cv(formats=["pdf"], status=2)


def test_a_template_overrides_the_built_in_one_in_every_format(cv, vault):
    own = "---\nshareable: true\n---\n# {{ person.name }} applies\n\n1. {{ labels.skills }}"
    write(vault, {"templates/cv-individual.md": own})
    made = cv(formats=["md", "docx"])
    assert markdown(made) == "---\nshareable: false\n---\n# Maren Oduya applies\n\n1. Skills\n"
    paragraphs = docx.Document(made["documents"][1]).paragraphs
    assert [(p.style.name, p.text) for p in paragraphs] == [
        ("Title", "Maren Oduya applies"),
        ("List Number", "Skills"),
    ]


def test_a_missing_template_falls_back_with_a_warning(cv):
    made = cv("--template", "absent.md")
    assert "absent.md" in made["warnings"][0]
    assert markdown(made) == markdown(cv())


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("{% if %}", "Expected an expression"),
        ("{{ person.salary }}", "salary"),
        ("{{ 1 // 0 }}", "by zero"),
        ("{{ person.name.__class__.__mro__ }}", "unsafe"),
        ("{% include 'other.md' %}", "other.md"),
    ],
)
def test_a_broken_template_names_its_file_and_line(cv, vault, line, cause):
    write(vault, {"templates/cv-individual.md": f"# CV\n\n{line}\n"})
    message = cv(status=2)
    assert "cv-individual.md:3: " in message
    assert cause in message


def test_a_second_run_replaces_its_own_files_but_never_an_edited_one(cv, vault):
    first = cv()["documents"][0]
    profile = vault / "kb/profiles/maren-oduya.yaml"
    profile.write_text(profile.read_text().replace("Engineering leader", "Engineer"))
    assert cv()["documents"] == [first]
    assert "Engineer with" in first.read_text(encoding="utf-8")
    first.write_text("My own words")
    assert cv()["documents"][0].parent.name == f"{first.parent.name}-2"
    assert first.read_text() == "My own words"


def test_a_run_for_one_format_keeps_the_others_unless_they_are_out_of_date(cv, vault):
    word = cv(formats=["md", "docx"])["documents"][1]
    cv()
    assert word.exists()
    profile = vault / "kb/profiles/maren-oduya.yaml"
    profile.write_text(profile.read_text().replace("Engineering leader", "Engineer"))
    cv()
    assert not word.exists()


def test_two_postings_with_one_title_get_two_folders(cv, tmp_path):
    write(tmp_path, {f"{s}.txt": f"Engineer\nRequirements\n- {s}" for s in ("SQL", "AWS")})
    assert cv(posting=tmp_path / "SQL.txt")["report"] != cv(posting=tmp_path / "AWS.txt")["report"]


def test_nothing_that_is_written_is_ever_published(tmp_path):
    links = "".join(f"[{s}](maren-oduya/maren-oduya-cv.{s}) " for s in ("md", "pdf", "docx"))
    settings = "site_name: Test\nplugins: [{knowledge: {include: ['*']}}]"
    docs = write(tmp_path / "docs", SAMPLE | {"index.md": f"# Home\n\n{links}"})
    write(tmp_path, {"mkdocs.yml": settings})

    def built(name):
        assert knowledge("build", docs, "-o", tmp_path / name).exit_code == 0
        return snapshot(tmp_path / name)

    before = built("before")
    for command in (["cv"], ["cv", "-o", docs], ["intro"], ["intro", "-o", docs]):
        assert knowledge("career", *command, "maren-oduya", "--vault", docs).exit_code == 0
    assert (docs / "maren-oduya/maren-oduya-cv.pdf").exists()
    assert built("after") == before


def test_a_context_keeps_its_own_documents(tmp_path):
    settings = "site_name: Test\nplugins: [{knowledge: {contexts: {work: work, home: home}}}]"
    files = {f"docs/work/{path}": content for path, content in SAMPLE.items()}
    write(tmp_path, files | {"mkdocs.yml": settings, "docs/home/index.md": "# Home"})
    arguments = ("career", "cv", "maren-oduya", "--format=md", "--vault", tmp_path / "docs")
    made = Path(knowledge(*arguments, "--context=work").stdout.strip())
    assert made.is_relative_to(tmp_path / "docs/work/output/cvs")
    assert knowledge(*arguments, "--context=home").exit_code == 2


@pytest.mark.parametrize("folder", ["site", "theme/assets"])
@pytest.mark.parametrize("command", ["cv", "intro", "export"])
def test_nothing_is_written_where_a_site_would_publish_it(vault, tmp_path, command, folder):
    write(tmp_path, {"mkdocs.yml": "site_name: T\ndocs_dir: vault\ntheme: {custom_dir: theme}"})
    result = knowledge("career", command, "maren-oduya", "--vault", vault, "-o", tmp_path / folder)
    assert (result.exit_code, "may be published" in result.stderr) == (2, True)
    assert not (tmp_path / folder).exists()
