"""The server follows the edits of an entity."""

from sites import write

SKILL = "id: go\ntype: skill\nname: Go\n"


def test_an_entity_appears_changes_and_turns_private(serve, tmp_path):
    settings = "site_name: a\nplugins: [knowledge]"
    write(tmp_path, {"mkdocs.yml": settings, "docs/index.md": "[[go]]"})
    server = serve(tmp_path)
    for context in ("First words", "Other words"):
        write(tmp_path, {"docs/kb/skills/go.yaml": f"{SKILL}shareable: true\ncontext: {context}"})
        server.wait_for("kb/skills/go/", lambda _, page, words=context: words in page)
    assert server.get("kb/skills/go.yaml")[0] == 404
    write(tmp_path, {"docs/kb/skills/go.yaml": SKILL})
    server.wait_for("kb/skills/go/", lambda status, _: status == 404)
    assert b"kb/skills" not in server.get("")[1]
