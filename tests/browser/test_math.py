"""Formulas, as MathJax sets them in a browser."""

import pytest
from playwright.sync_api import expect

WRONG = "mjx-merror, mjx-mtext[style*='red']"
FORMULAS = [
    r"\Field \Option",
    r"\newcommand{\half}{\frac12} \def\twice#1{#1#1}",
    r"\half \twice{x}",
    r"\ce{H2O} \mbox{a b} \text{a_b} T_\max",
    r"\require{cancel}\cancel{x}",
    r"\require{physics}\dv{f}{x}",
    r"\eqref{one}",
    r"\begin{equation}a=b\label{one}\end{equation}",
    r"\begin{multline}a\\b\end{multline}",
    r"\begin{eqnarray}a&=&b\end{eqnarray}",
    r"\begin{CD}A @>f>> B\end{CD}",
    "+".join("x" * 80),
]
NOTES = {
    "preamble.sty": b"\\usepackage{HUSH} % HUSH\n\\newcommand{\\bad}[x]{}\n"
    b"\\newcommand*{\\Field}{% HUSH\n\\mathbb{R}}",
    "All.md": "\n\n".join(f"$${tex}$$" for tex in FORMULAS)
    + "\n\n## The $\\half$ case\n\nIt has $\\half$, and $"
    + "+".join("y" * 80)
    + "$.",
    "Other.md": r"As $x^2$ in [[All#The \half case|all]] shows. $\half$",
    "Bad.md": r"$\require{nothing}$ $\frac{$ $\href{javascript:alert(1)}{a}$ $\sqrt2$",
}


@pytest.fixture(scope="module")
def site(publish):
    theme = {"name": "material", "features": ["navigation.instant"]}
    return publish(NOTES, theme=theme, options={"math_macros": r"\def\Option{o}"})


def test_what_obsidian_sets_is_set_and_fits_a_phone(site, reader):
    reader.set_viewport_size({"width": 380, "height": 700})
    reader.goto(f"{site}All/")
    expect(reader.locator(".math-display mjx-container")).to_have_count(len(FORMULAS))
    expect(reader.locator(WRONG)).to_have_count(0)
    expect(reader.locator("mjx-container a").first).to_have_attribute("href", "#mjx-eqn%3Aone")
    expect(reader.locator("[data-md-component=toc] mjx-mfrac").first).to_be_attached()
    expect(reader.locator(".knowledge-backlinks mjx-msup")).to_be_visible()
    expect(reader.locator(".math-wide")).to_have_count(2)
    assert reader.evaluate("document.documentElement.scrollWidth") <= 380
    assert "HUSH" not in reader.request.get(f"{site}assets/knowledge/macros.json").text()


def test_a_macro_holds_in_a_preview_of_its_note_but_in_no_other_note(site, reader):
    reader.goto(f"{site}All/")
    expect(reader.locator("h2 mjx-mfrac")).to_be_visible()
    reader.locator(".knowledge-backlinks a").first.click()
    expect(reader.locator(WRONG)).to_have_count(1)
    assert reader.locator("mjx-msup mjx-c").first.bounding_box()["width"] > 3
    reader.locator("article p").get_by_role("link", name="all").hover()
    expect(reader.locator(".knowledge-card h2 mjx-mfrac")).to_be_visible()


def test_a_faulty_formula_spoils_no_other_and_runs_nothing(site, reader):
    reader.goto(f"{site}Bad/")
    expect(reader.locator("mjx-msqrt")).to_be_visible()
    expect(reader.locator("mjx-merror")).to_have_count(2)
    expect(reader.locator("a[href^=javascript]")).to_have_count(0)


@pytest.mark.parametrize(("generic", "own"), [(True, False), (False, False), (True, True)])
def test_arithmatex_gets_our_script_unless_the_site_has_one(publish, reader, generic, own):
    files = {"index.md": "$x^2$\n\n$$\\frac12$$", "own.js": "window.MathJax = {own: true}"}
    extensions = [{"pymdownx.arithmatex": {"generic": generic}}]
    address = publish(files, markdown_extensions=extensions, extra_javascript=["own.js"] * own)
    reader.goto(address, wait_until="networkidle")
    expect(reader.locator("mjx-msup, [display] mjx-mfrac")).to_have_count(0 if own else 2)
    assert reader.evaluate("Boolean(window.MathJax.own)") is own
