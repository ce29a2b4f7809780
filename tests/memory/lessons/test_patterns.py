import pytest

from mkdocs_knowledge.memory.lessons.parser import apply, parse_pattern

SERVICE = """
# Pattern: Creating a record

**Category:** backend
**Context:** Each insert
**Problem:** The log has gaps
**Solution:** Always write {entity}\\_created

## Template

```typescript
async create{Entity}(data: {Entity}Data) {
  log({ type: '{entity}_created', note: `${entity}`, {rest} })
}
```

## Variables

- `{Entity}` - The type
- `{entity}`: Its name in lower case

## Common Mistakes

- Logging first → Log afterwards

## Related Patterns

- Deleting a record - The other end
- [[Updating]] - Combines well
"""


def pattern(template):
    return parse_pattern("patterns/x.md", f"## Template\n\n{template}\n").entries[0]


def test_a_pattern_is_read_as_people_write_it(vault):
    vault.write({"kb/Patterns/api/service.md": SERVICE, "patterns/knitting/sock.md": "# Sock"})
    (found,) = vault.json("pattern", "list")
    assert (found["name"], found["title"]) == ("service", "Creating a record")
    assert (found["category"], found["language"]) == ("backend", "typescript")
    assert found["solution"] == "Always write {entity}_created"
    assert found["variables"] == [
        {"name": "Entity", "description": "The type"},
        {"name": "entity", "description": "Its name in lower case"},
    ]
    assert found["related"] == ["Deleting a record", "Updating"]
    for name in ("api/service", "SERVICE.md", "creating a record"):
        assert vault.json("pattern", "show", name) == found
    assert "\nVariables\n  {Entity}  The type\n" in vault.run("pattern", "show", "service").stdout
    assert vault.json("pattern", "list", "--category", "design") == []


def test_only_the_listed_variables_are_filled_and_values_stay_text(vault):
    vault.write({"patterns/service.md": SERVICE})
    result = vault.run("pattern", "apply", "service", "Entity={entity}", r"{entity}=\1=$a")
    assert result.stdout == (
        "async create{entity}(data: {entity}Data) {\n"
        "  log({ type: '\\1=$a_created', note: `${entity}`, {rest} })\n}\n"
    )
    assert result.stderr == "Not listed under Variables, and so left alone: {rest}\n"


def test_every_missing_variable_is_named(vault):
    vault.write({"patterns/service.md": SERVICE})
    assert vault.run("pattern", "apply", "service", status=1).stderr.splitlines()[:2] == [
        "error: No value for {Entity}  The type",
        "error: No value for {entity}  Its name in lower case",
    ]
    applied = vault.json("pattern", "apply", "service", "entity=", status=1)
    assert [variable["name"] for variable in applied["missing"]] == ["Entity"]


@pytest.mark.parametrize(
    ("template", "filled"),
    [
        ("{x} ${x} {{x}} { x } {} {0} {x: 1} {x.y}", "A ${x} {{x}} { x } {} {0} {x: 1} {x.y}"),
        ("{{x}Id} ${{x}Id} {id: {x}}", "{AId} ${AId} {id: A}"),
        ("\t%% {x} <!-- \\_ ## Usage", "\t%% A <!-- \\_ ## Usage"),
    ],
)
def test_the_other_braces_of_code_stay(template, filled):
    applied = apply(pattern(f"~~~\n{template}\n~~~"), {"x": "A"})
    assert (applied.text, applied.missing) == (filled, ())


def test_a_template_may_be_markdown_with_headings_and_labels():
    template = "### Context\n\n**Problem:** {first-step}\n\n```\ncode\n```"
    found = pattern(f"{template}\n\n## Usage\n\nFill it in.")
    assert (found.template, found.problem, found.usage) == (template, "", "Fill it in.")
    assert [variable.name for variable in found.variables] == ["first-step"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["servise"], "Did you mean `service`?"),
        (["twin"], "fits several: patterns/a/twin.md, patterns/b/twin.md"),
        (["service", "ENTITY=x"], "has no {ENTITY}. Its variables: {Entity}, {entity}."),
        (["service", "entity"], "has no `=`"),
        (["service", "entity=a", "entity=b"], "is given twice"),
        (["open"], "patterns/open.md:3: the template is never closed"),
        (["empty"], "patterns/empty.md:1: the template is empty"),
    ],
)
def test_mistakes_are_explained(vault, arguments, message):
    vault.write({f"patterns/{name}.md": SERVICE for name in ("service", "a/twin", "b/twin")})
    vault.write({"patterns/open.md": "# Open\n\n## Template\n```\n{x}\n## Usage"})
    vault.write({"patterns/empty.md": "## Template\n\n## Usage\nx"})
    result = vault.run("pattern", "apply", *arguments, status=2)
    assert message in result.stderr
    assert not result.stdout
