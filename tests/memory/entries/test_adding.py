import io
import json
import subprocess
import sys

import docx
import pytest
from click.testing import CliRunner

from memory.entries.workspace import CHANGED, ORIGIN, PLAN
from mkdocs_knowledge.cli import main
from mkdocs_knowledge.convert import limits
from mkdocs_knowledge.memory.entries.classifier import classify
from mkdocs_knowledge.memory.entries.content import read_content
from mkdocs_knowledge.memory.entries.submissions import EntryMetadata, Submission, entry_path, is_id
from mkdocs_knowledge.memory.entries.writer import MemoryWriter, remember

CODE = {
    "Booking.template.cs": ("class BookingService { Vet zebra; }", "template", "C#"),
    "test_fees.py": ('def fee():\n\treturn """\n```\n%% <!-- zebra"""', "test", "Python"),
    "http.py": ("def fetch(zebra): ...", "code", "Python"),
    "cancel.feature": ("Feature: Cancel\n  Scenario: A zebra is late", "test", "Gherkin"),
    "api.yaml": ("---\nopenapi: 3.1.0\ninfo: !Ref zebra\n---\nb: 1", "api-contract", "YAML"),
    "limits.json": ('{"module": "esnext", "zebra": [[1]]}', "configuration", "JSON"),
    "run.jsonl": ('{"prompt": "Draw a zebra"}\n\n{"prompt": "Again"}', "prompt", "JSON Lines"),
    "deploy.sh": ("echo \x1b[1m zebra | tee stable", "script", "Bash"),
}


@pytest.mark.parametrize("name", CODE)
def test_code_is_classified_kept_verbatim_and_found(vault, name):
    text, kind, language = CODE[name]
    path = vault.add(text, name)["path"]
    head = vault.head(path)
    assert (head["type"], head["language"], head["module"]) == (kind, language, "Billing")
    assert 3 <= len(head["tags"]) <= 10
    assert f"\n{text}\n" in vault.body(path)
    assert vault.found("zebra") == [path]


def test_an_entry_is_an_ordinary_private_note(vault):
    path = vault.add(domain="Billing::DomainLayer", version="1.10")["path"]
    head = vault.head(path)
    assert {name: head[name] for name in ORIGIN} == ORIGIN
    assert (head["title"], head["version"], head["edition"]) == ("Refund plan", "1.10", "core")
    assert head["tags"][0] == "refund"
    assert head["shareable"] is False
    hits = vault.json("search", "--where", "agent=planner", "--since", head["created"][:10])
    assert [hit["path"] for hit in hits] == [path]
    assert "0 findings" in vault.run("check").output


def test_text_without_spaces_is_tagged_by_its_words(vault):
    assert vault.head(vault.add("# 退款计划\n\n退款通过网关。")["path"])["tags"][:2] == [
        "退款",
        "计划",
    ]


def test_a_document_is_read_as_ingestion_reads_it(vault):
    document, saved = docx.Document(), io.BytesIO()
    document.add_paragraph("Refunds take a fortnight.")
    document.save(saved)
    path = vault.add(saved.getvalue(), "policy.docx")["path"]
    assert vault.found("fortnight") == [path]


def test_the_same_submission_gets_the_same_labels_in_any_vault(make):
    vaults = make(), make({"a.md": "---\ntags: [gateway-ops, batch]\n---\n"})
    heads = [vault.head(vault.add()["path"]) | {"created": 0, "updated": 0} for vault in vaults]
    assert heads[0] == heads[1]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "windows-1252"])
def test_a_duplicate_changes_no_file_however_it_was_saved(vault, encoding):
    text = PLAN + "Grüße\n"
    first, before = vault.add(text), vault.files()
    again = vault.add(text.replace("\n", "\r\n").encode(encoding))
    assert (again["status"], again["id"]) == ("duplicate", first["id"])
    assert vault.files() == before


def test_a_copy_is_a_duplicate_and_a_namesake_is_not(vault):
    first = vault.add()
    assert vault.add(name="copy.md")["id"] == first["id"]
    assert vault.add(CHANGED, "other/plan.md")["status"] == "created"
    assert vault.add(module="Shipping")["status"] == "created"


def test_a_change_is_a_new_version_and_only_that_is_found(vault):
    first, second = vault.add(), vault.add(CHANGED, version="v2", agent="editor")
    assert (second["status"], second["path"], second["revision"]) == ("updated", first["path"], 2)
    assert (vault.found("quarterly"), vault.found("nightly")) == ([first["path"]], [])
    assert vault.holds(PLAN.encode())
    old, new = vault.history("plan.md")["versions"]
    assert (old["agent"], new["agent"], new["version"]) == ("planner", "editor", "v2")
    assert "\n-Refunds reach the gateway through a nightly batch.\n+Refunds" in new["diff"]
    assert "+Refunds reach" in vault.run("memory", "history", first["path"]).stdout
    details = vault.json("memory", "events")[1]["details"]
    assert (details["previous_version"], details["changes"]) == ("1", "1 added and 1 removed lines")


def test_going_back_is_a_version_and_replaying_a_run_is_not(vault):
    statuses = [vault.add(text)["status"] for text in (PLAN, CHANGED, PLAN)]
    assert statuses == ["created", "updated", "updated"]
    assert vault.add(CHANGED, trace="run-2")["status"] == "updated"
    assert vault.add(PLAN, trace="run-1")["status"] == "duplicate"
    assert vault.add(CHANGED, trace="run-3")["status"] == "updated"


def test_editions_are_kept_apart_with_and_without_contexts(make):
    plain = make()
    paths = {plain.add(edition=edition)["path"] for edition in ("lite", "pro", None)}
    assert {plain.head(path)["edition"] for path in paths} == {"lite", "pro", "core"}
    split = make({"a/x.md": "", "b/x.md": ""}, contexts={"lite": "a", "pro": "b"})
    assert split.add(edition="Lite")["path"].startswith("a/memory/")
    assert split.add(context="pro")["status"] == "created"
    assert [e["edition"] for e in split.json("memory", "list", "--context", "pro")] == ["pro"]
    typed = ("memory", "add", split.put("x.md", PLAN))
    assert "no context named `max`" in split.run(*typed, "--edition", "max", status=2).stderr


def test_what_can_be_corrected_is(vault):
    receipt = vault.add(domain="Refunds", type="Prompt Plan", tags="Code,test,Late Fees")
    head = vault.head(receipt["path"])
    assert (head["domain"], head["type"]) == ("Refunds::Plan", "prompt-plan")
    assert head["tags"][0] == "late-fees"
    assert not {"code", "test"} & set(head["tags"])
    corrected = [line.split()[0] for line in receipt["corrections"]]
    assert corrected == ["edition", "domain", "type", "tags"]
    assert vault.changes() == ["created"]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.md", "---\ntrace: 007\nagent: qa\nmodule: Fees\nowner: zebra\n---\nLate fees"),
        ("a.json", '{"traceId": "007", "agent_id": "qa", "moduleId": "Fees", "x": "zebra"}'),
        ("a.yaml", "x: [zebra, {agentId: no}]\ntraceId: 007\nagentId: qa\nmoduleId: Fees"),
    ],
)
def test_a_file_may_state_its_own_origin(vault, name, text):
    path = vault.add(text, name, trace=None, agent=None, module=None)["path"]
    assert [vault.head(path)[key] for key in ORIGIN] == ["007", "qa", "Fees"]
    assert vault.found("zebra") == [path]


@pytest.mark.parametrize(
    ("name", "content", "cause", "line"),
    [
        ("a.json", b'{\n"fee": }', "not valid JSON", 2),
        ("a.json", b"[" * 100_000, "nested too deeply", 1),
        ("a.jsonl", b'{"fee": 1}\n\n{"fee', "not valid JSON", 3),
        ("a.yaml", b"fee: 1\n b: [", "not valid YAML", 2),
        ("a.yaml", b"[" * 100_000, "not valid YAML", 1),
        ("a.md", b"---\ntitle: a: b\n---\nFees", "not valid YAML", 2),
        ("a.md", b" \r\n", "it is empty", 0),
        ("a.png", b"\x89PNG\0\0\x01", "it is not text", 0),
        ("a.bin", bytes(range(1, 8)) * 9, "it is not text", 0),
        ("a.pdf", b"%PDF-1.4 torn", "", 0),
        ("a.txt", b"fee " * 2_500_001, "larger than 10 MB", 0),
        ("1.txt", b"... 42", "no words", 0),
    ],
    ids=lambda value: str(value)[:12] if not isinstance(value, bytes) else "",
)
def test_what_cannot_be_stored_waits_whole_and_once(vault, name, content, cause, line):
    for _ in range(2):
        assert vault.add(content, name, status=1)["status"] == "queued"
    [case] = vault.review()
    assert cause in case["faults"][0]["cause"]
    assert case["faults"][0].get("line", 0) == line
    assert vault.holds(content)
    assert (vault.notes(), vault.changes()) == (["index.md"], ["rejected"])


def test_one_failure_stops_no_other_file(vault, monkeypatch):
    monkeypatch.setattr(limits, "FILE_BYTES", 100)
    vault.put("big.txt", "fee " * 99)
    given = [f"--{key}={value}" for key, value in ORIGIN.items()]
    result = vault.run("memory", "add", vault.put("plan.md", PLAN).parent, *given, status=1)
    assert "big.txt: it is larger than" in result.stderr
    assert vault.changes() == ["rejected", "created"]


def test_standard_input_is_known_by_its_name(vault):
    vault.add(PLAN, "draft-1.md", "--name", "plan.md")
    given = [f"--{key}={value}" for key, value in ORIGIN.items()]
    command = ["memory", "add", "-", *given, "--vault", str(vault.docs)]
    assert CliRunner().invoke(main, command, input=CHANGED).exit_code == 2
    result = CliRunner().invoke(main, [*command, "--name", "plan.md"], input=CHANGED)
    assert result.stdout.startswith("updated")


def test_a_moved_note_is_followed_and_a_deleted_one_comes_back(vault):
    vault.run("mv", vault.add()["path"], "plans/refunds.md")
    assert vault.add(CHANGED)["path"] == "plans/refunds.md"
    (vault.docs / "plans/refunds.md").unlink()
    assert vault.json("memory", "list") == []
    assert "quarterly" in vault.text(vault.add(CHANGED)["path"])


def test_an_old_version_may_be_deleted_for_a_secret_in_it(vault):
    vault.add()
    (vault.docs / vault.history("plan.md")["versions"][0]["file"]).unlink()
    assert vault.add(CHANGED)["status"] == "updated"
    assert vault.history("plan.md")["versions"][0]["changes"] == "its content was deleted"


def test_a_rerun_finishes_what_a_crash_cut_off(vault, monkeypatch):
    keeper = MemoryWriter(vault.home)
    submission = Submission.of_text(PLAN, EntryMetadata(title="Plan", **ORIGIN))
    monkeypatch.setattr(keeper.store.records, "put", lambda _: sys.exit())
    with pytest.raises(SystemExit):
        keeper.add(submission)
    receipt, _ = remember(vault.home, submission)
    assert (receipt.status, receipt.faults) == ("created", ())
    assert vault.history(receipt.id)["edited_notes"] == []
    assert vault.changes() == ["created"]


def test_an_id_follows_from_the_submission_alone(make):
    empty, used = make(), make()
    facts = EntryMetadata(title="Plan", **ORIGIN)
    for title in ("Plan", "Other"):
        remember(used.home, Submission.of_text(PLAN, EntryMetadata(title=title).over(facts)))
    first, second = (remember(v.home, Submission.of_text(PLAN, facts))[0] for v in (empty, used))
    assert first.id == second.id
    assert entry_path(empty.home, first.id) == first.path
    assert (is_id(first.id), is_id(f"../{first.id}")) == (True, False)


def test_a_newer_record_is_refused(vault):
    record = vault.docs / ".memory/entries" / f"{vault.add()['id']}.json"
    record.write_text(json.dumps({"version": 2, "revisions": "other"}))
    assert "newer format" in vault.run("memory", "list", status=2).stderr
    assert "newer format" in vault.add(CHANGED, status=1)["faults"][0]["cause"]


WRITER = """
import sys
from pathlib import Path
from mkdocs_knowledge.project.project import Project
from mkdocs_knowledge.contexts import find_context
from mkdocs_knowledge.memory.entries.classifier import classify
from mkdocs_knowledge.memory.entries.content import read_content
from mkdocs_knowledge.memory.entries.submissions import EntryMetadata
from mkdocs_knowledge.memory.entries.writer import remember
from mkdocs_knowledge.memory.entries.classifier import classify
from mkdocs_knowledge.memory.entries.content import read_content
from mkdocs_knowledge.memory.entries.submissions import Submission
from mkdocs_knowledge.memory.entries.tagging import tag_note

home, agent = find_context(Project.find(Path(sys.argv[1])), []), sys.argv[2]
print(flush=True)
sys.stdin.read()
for number in range(4):
    facts = EntryMetadata(title="Shared", trace="run", agent=agent, module="Billing")
    remember(home, Submission.of_text(f"Refund {number} by {agent}", facts))
tag_note(home, "index.md", [agent], agent)
"""


def test_eight_processes_lose_nothing(vault):
    agents = [f"agent{number}" for number in range(8)]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    writers = [
        subprocess.Popen([sys.executable, "-c", WRITER, vault.docs, agent], **pipes)
        for agent in agents
    ]
    for writer in writers:
        writer.stdout.readline()
    for writer in writers:
        writer.stdin.close()
        writer.stdout.close()
    assert [writer.wait() for writer in writers] == [0] * 8
    versions = vault.history("Shared")["versions"]
    assert [version["revision"] for version in versions] == list(range(1, 33))
    assert sorted(vault.head("index.md")["tags"]) == agents
    assert len(vault.changes()) == 40


@pytest.mark.parametrize(
    ("folder", "layer"), [("api/Shop.Domain/Berths", "DomainLayer"), ("src", "Code")]
)
def test_only_a_folder_names_the_layer(folder, layer):
    content = read_content(Submission("Repository.cs", b"class SqlRepository {}"))
    assert classify(f"{folder}/Repository.cs", "", content).layer == layer
