import json
import subprocess
import sys
import threading

import pytest
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import SimpleSpanProcessor
from opentelemetry.sdk.trace.export.in_memory_span_exporter import InMemorySpanExporter

from convert.conftest import pauses, serve  # noqa: F401
from convert.loopback import DROP, Answer
from memory.entries.workspace import Workspace
from mkdocs_knowledge.memory import events, webhook
from mkdocs_knowledge.memory.events import EventType, append, read_events, record_event

LOG = ".memory/events.jsonl"
WRITER = """
import sys
from pathlib import Path
from mkdocs_knowledge.project.project import Project
from mkdocs_knowledge.contexts import find_context
from mkdocs_knowledge.memory.events import record_event
from mkdocs_knowledge.memory.events import EventType

home = find_context(Project.find(Path(sys.argv[1])), [])
for number in range(10):
    record_event(home, EventType.TAGGED, f"{sys.argv[2]}-{number}", filler="x" * 20_000)
"""


@pytest.fixture
def vault(tmp_path):
    return Workspace.make(tmp_path)


@pytest.fixture
def endpoint(vault, serve, monkeypatch):  # noqa: F811
    monkeypatch.setenv("HOOK_TOKEN", "s3cret-token")
    server = serve(lambda _: {})
    vault.configure(events={"url": server.url, "headers": {"Authorization": "${HOOK_TOKEN}"}})
    return server


def subjects(endpoint):
    return [json.loads(request.body)["subject"] for request in endpoint.requests]


def test_a_torn_line_harms_no_other(vault):
    append(vault.home, EventType.LESSON_ADDED, "a.md", title="Line\nbreak")
    with (vault.docs / LOG).open("ab") as log:
        log.write('{"version":1,"subject":"ü'.encode()[:-1])
    append(vault.home, EventType.PATTERN_CREATED, "b.md")
    assert vault.changes() == ["lesson added", "pattern created"]
    assert vault.json("memory", "events", "--since", "2999-01-01") == []
    assert vault.json("memory", "events", "--since", "7d") == vault.json("memory", "events")


def test_a_newer_event_is_refused(vault):
    append(vault.home, EventType.TAGGED, "a.md")
    vault.edit(LOG, '"version":1', '"version":2')
    assert "newer format" in vault.run("memory", "events", status=2).stderr


def test_eight_processes_log_and_send_every_event(vault, endpoint):

    writers = [
        subprocess.Popen([sys.executable, "-c", WRITER, vault.docs, str(n)]) for n in range(8)
    ]
    assert [writer.wait() for writer in writers] == [0] * 8
    vault.run("memory", "events", "--send")
    logged = [json.loads(line)["subject"] for line in vault.text(LOG).splitlines()]
    assert len(set(logged)) == len(logged) == 80
    assert list(dict.fromkeys(subjects(endpoint))) == logged


@pytest.mark.parametrize("failure", [Answer(status=503), Answer(status=401), DROP])
def test_an_endpoint_that_is_down_fails_no_write_and_misses_no_event(vault, endpoint, failure):
    record_event(vault.home, EventType.TAGGED, "first")
    endpoint.fail(failure)
    entry = vault.add()["id"]
    assert record_event(vault.home, EventType.TAGGED, "last s3cret-token") == []
    assert subjects(endpoint) == ["first", entry, entry, "last REDACTED"]
    headers = endpoint.requests[-1].headers
    assert headers["Authorization"] == "s3cret-token"
    assert headers["Idempotency-Key"] == read_events(vault.home)[-1].id


def test_a_write_does_not_wait_for_an_endpoint_that_hangs(vault, endpoint, monkeypatch):
    monkeypatch.setattr(webhook, "_MOMENT", 0.3)
    released = threading.Event()
    endpoint.answer = lambda _: {"released": released.wait(30)}
    [warning] = record_event(vault.home, EventType.TAGGED, "a.md")
    released.set()
    assert "events were not sent" in str(warning)
    sent = len(endpoint.requests)
    for _ in range(2):
        vault.run("memory", "events", "--send")
    assert subjects(endpoint)[sent:] == ["a.md"]


def test_events_that_a_merge_puts_before_the_bookmark_are_sent(vault, endpoint, tmp_path):
    record_event(vault.home, EventType.TAGGED, "ours")
    append((clone := Workspace.make(tmp_path)).home, EventType.TAGGED, "ther")
    (vault.docs / LOG).write_text(clone.text(LOG) + vault.text(LOG))
    vault.run("memory", "events", "--send")
    assert "ther" in subjects(endpoint)


def test_a_mistake_in_the_settings_is_a_warning_with_its_line(vault):
    vault.configure(events={"url": "${NOT_SET}"})
    [warning] = record_event(vault.home, EventType.TAGGED, "a.md")
    assert "sources.yaml:3: `settings.events.url`: the variable `NOT_SET`" in str(warning)
    assert vault.changes() == ["tagged"]
    vault.run("memory", "events", "--send", status=1)


def test_each_change_has_a_span_with_identifiers_only(vault, monkeypatch):
    provider, exporter = TracerProvider(), InMemorySpanExporter()
    provider.add_span_processor(SimpleSpanProcessor(exporter))
    monkeypatch.setattr(events, "_TRACER", provider.get_tracer("test"))
    entry = vault.add()["id"]
    created, whole = exporter.get_finished_spans()
    assert (created.name, whole.name) == ("memory.created", "memory.add")
    assert created.parent.span_id == whole.context.span_id
    assert created.attributes["knowledge.subject"] == entry
    assert created.attributes["knowledge.trace"] == "run-1"
    assert "efund" not in f"{created.attributes}{whole.attributes}"


def test_an_entry_needs_no_extra(vault):
    blocked = ("opentelemetry", "httpx2", "numpy", "huggingface_hub", "onnxruntime", "tokenizers")
    script = f"import sys; sys.modules.update(dict.fromkeys({blocked}))\n"
    script += "from mkdocs_knowledge.cli import main; main()"
    file = vault.put("plan.md", "Refunds run nightly.")
    for arguments in (["add", file, "--trace=t", "--agent=a", "--module=m"], ["export", "export"]):
        command = [sys.executable, "-c", script, "memory", *arguments]
        done = subprocess.run(command, cwd=vault.project, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
    assert "need the `ai` extra" in done.stderr
