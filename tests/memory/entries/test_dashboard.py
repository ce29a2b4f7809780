import pytest
from bs4 import BeautifulSoup
from playwright.sync_api import expect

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


def test_every_trace_is_counted_and_leads_to_its_entry(vault, serve, page):  # noqa: F811
    vault.add("# Spec\n\nInvoices are due within thirty days of delivery.\n", "spec.md")
    vault.add(trace="run-2")
    vault.add(CHANGED, trace="run-3", input="spec.md", version="2.0")
    server = serve(vault.project, *COMMAND, "--private")
    page.goto(f"{server.url}_memory/")
    assert page.locator(".memory-tiles div", has_text="Traces").locator("dd").inner_text() == "3"
    page.locator("#trace-run-2").get_by_role("link", name="Refund plan (revision 1)").click()
    facts = page.locator(".knowledge-facts").last.locator("dd")
    expect(facts).to_contain_text(["run-3", "planner", "Billing", "2.0", "Spec"])


def test_nobody_else_has_one(vault, serve):  # noqa: F811
    vault.add()
    server = serve(vault.project, *COMMAND)
    assert server.get("_memory/")[0] == 404
    assert not any(b"_memory" in data for data in (server.get("")[1], *vault.site().values()))
