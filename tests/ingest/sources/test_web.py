import pytest

from benchmarks.ingest_corpus import Draft, pdf
from convert.loopback import DROP, Answer
from convert.samples import kinds, run
from mkdocs_knowledge.convert.items import Failure, SourceError
from mkdocs_knowledge.convert.web import page_summary

HEAD = '<title>The\n depot</title><meta name="Description" content="Größe &amp; more">'


def page(html, kind="text/html; charset=utf-8"):
    return Answer(html, headers={"Content-Type": kind})


def fetch_page(url):
    (result,) = run("web", {"url": url})
    if isinstance(result, Failure):
        raise SourceError(result.cause, result.remedy)
    return result


def test_an_article_is_fetched_and_nothing_that_it_names(serve):
    body = '<nav>Menu</nav><article><p>See <a href="b">this</a> <img src="/c.png"></article>'
    server = serve(lambda _: page(HEAD + body))
    server.fail(Answer(status=301, headers={"Location": "/news/a"}))
    item = fetch_page(server.url.replace("//", "//ada:sesame@"))
    assert (item.title, item.origin) == ("The depot", {"url": server.url})
    assert item.markdown == f"See [this]({server.url}/news/b) ![]({server.url}/c.png)"
    assert [request.path for request in server.requests] == ["/", "/news/a"]


def test_an_article_that_is_not_marked_is_found(serve):
    paragraphs = Draft(1).paragraphs
    text = (
        "".join(f"<p>{each}</p>" for each in paragraphs)
        + '<p>Use *<code>it</code> <a href="/x">now</a>.'
    )
    menu = '<div class="sidebar"><a href="/1">Menu</a></div>'
    html = f'{HEAD}{menu}<div class="post">{text}</div><div id="footer">Imprint</div>'
    server = serve(lambda _: page(html))
    expected = [*paragraphs, f"Use \\*`it` [now]({server.url}/x)."]
    assert fetch_page(server.url).markdown.split("\n\n") == expected


@pytest.mark.parametrize("kind", ["application/pdf", "application/octet-stream"])
def test_a_document_behind_an_address(serve, kind):
    server = serve(lambda _: page(pdf([[(60, 700, 10, "Words")]]), kind))
    item = fetch_page(f"{server.url}/Depot%20plan")
    assert (item.title, item.markdown) == ("Depot plan", "Words")


def test_a_summary_in_the_declared_encoding(serve):
    server = serve(lambda _: page(HEAD.encode("mac-roman"), "text/html; charset=macintosh"))
    assert page_summary(server.url) == ("The depot", "Größe & more")


def test_a_summary_is_tried_once(serve):
    server = serve(lambda _: DROP)
    with pytest.raises(SourceError, match="broke off"):
        page_summary(server.url)
    assert len(server.requests) == 1


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        (page(""), "empty"),
        (page("<script>a</script>"), "no text"),
        (page("a", "video/mp4"), "neither"),
    ],
)
def test_a_reply_without_text_is_an_error(serve, answer, cause):
    with pytest.raises(SourceError, match=cause):
        fetch_page(serve(lambda _: answer).url)


def test_the_source_goes_on_after_a_bad_address(serve):
    server = serve(lambda r: page("<main>Words") if r.path == "/a" else Answer(status=404))
    params = {"urls": [f"{server.url}/gone?token=sesame", f"{server.url}/a"]}
    failure, item = run("link", params)
    assert failure.place == f"{server.url}/gone"
    assert kinds(run("web", params, [item])) == ["Failure", "Unchanged"]
