FILES = {
    "w/a.md": "---\ncategory: Meeting\nstale_after: 2001-01-01\n---\n[[Gone]] [[b|my notes]]",
    "w/inbox/b.md": "---\ncategory: meeting\n---",
    "h/c.md": "---\ncategory: Illness\nprivate: true\n---",
    "h/d.png": "",
    "templates/t.md": "",
}
CONTEXTS = {"work": "w", "home": "h"}


def test_notes_are_counted_by_context_and_category(vault):
    notes = vault(FILES, contexts=CONTEXTS, context=["work", "home"])
    status = notes.json("status")
    assert status["notes"] == {"published": 1, "private": 2}
    assert status["contexts"]["home"] == status["attachments"] == {"published": 0, "private": 1}
    assert status["categories"]["Meeting"] == {"published": 1, "private": 1}
    attention = {item["kind"]: item["count"] for item in status["attention"]}
    assert attention == {"link": 1, "private": 1, "stale": 1, "inbox": 1}
    assert "Illness" in notes.run("status").stdout
    assert "Illness" not in notes.run("status", "--context", "work").stdout


def test_a_public_log_gets_no_private_category(vault, monkeypatch):
    monkeypatch.setenv("CI", "1")
    status = vault(FILES, contexts=CONTEXTS, context=["work", "home"]).json("status")
    assert list(status["categories"]) == ["Meeting"]
