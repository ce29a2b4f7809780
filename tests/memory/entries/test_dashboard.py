import pytest
from bs4 import BeautifulSoup

from memory.entries.workspace import CHANGED
from serving.conftest import serve  # noqa: F401
from sites import text_of, write

COMMAND = ("mkdocs_knowledge", "serve")
HOOKED = {
    "mkdocs.yml": "site_name: T\nhooks: [hook.py]\n",
    "hook.py": "def on_page_markdown(markdown, **_):\n    return markdown\n",
}


@pytest.mark.parametrize("settings", [{}, HOOKED], ids=["direct", "ordinary"])
def test_the_owner_reaches_a_live_dashboard(vault, serve, settings):  # noqa: F811
    vault.add(agent="<b>planner</b>")
    server = serve(write(vault.project, settings), *COMMAND, "--private")

    def page(address):
        return BeautifulSoup(server.get(address.removeprefix("/"))[1], "html.parser")

    address = page("").find("a", string="Memory dashboard")["href"]
    article = page(address).article
    assert "By agent <b>planner</b> 1" in text_of(article)
    assert "nightly" in text_of(page(article.find("a", string="Refund plan")["href"]))
    vault.add(CHANGED, "<i>.md", trace=None, status=1)
    assert "<i>.md" in text_of(article := page(address).article)
    assert "It has no trace." in text_of(article)
    assert server.get("_memory/", Host="example.org")[0] == 403
    write(vault.docs, {".memory/queue/a-0123456789ab.json": "<<<<"})
    assert "is damaged" in text_of(page(address).article)
    assert server.get("")[0] == 200


def test_nobody_else_has_one(vault, serve):  # noqa: F811
    vault.add()
    server = serve(vault.project, *COMMAND)
    assert server.get("_memory/")[0] == 404
    assert not any(b"_memory" in data for data in (server.get("")[1], *vault.site().values()))
