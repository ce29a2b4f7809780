from boards import canvas, drawing, file_card, scene
from sites import write


def test_an_agent_gets_a_canvas_and_a_drawing_without_their_private_parts(inside, tmp_path):
    files = {
        "index.md": "[[Plan.canvas]]",
        "HUSH.md": "---\nprivate: true\n---",
        "Plan.canvas": canvas("reeds [[HUSH]]", file_card("HUSH.md"), edges=[(0, 1, "HUSH")]),
        "Unused.canvas": canvas("reeds HUSH"),
        "Pond.md": drawing(scene({"text": "reeds [[HUSH]]"}, {"text": "HUSH", "isDeleted": True})),
    }
    agent = inside(write(tmp_path, files))
    replies = [agent("read", path=name) for name in ("Plan.canvas", "Pond")]
    for reply in map(str, [*replies, agent("search", query="reeds")]):
        assert "reeds" in reply
        assert "HUSH" not in reply
