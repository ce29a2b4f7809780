import json

import pytest

from sites import knowledge, write


class Vault:
    """A vault, with the commands that run in it."""

    def __init__(self, project):
        self.project, self.root = project, write(project / "docs", {})

    def write(self, files):
        write(self.root, files)

    def configure(self, text):
        write(self.project, {"mkdocs.yml": f"site_name: Test\n{text}"})

    def run(self, *arguments, status=0):
        result = knowledge(*arguments, "--vault", self.root)
        assert result.exit_code == status, result.output
        return result

    def json(self, *arguments, status=0):
        return json.loads(self.run(*arguments, "--json", status=status).stdout)

    def add(self, problem="It broke.", solution="Mend it.", *more, category="backend"):
        fields = ("--category", category, "--problem", problem, "--solution", solution)
        return self.json("lesson", "add", *fields, *more)

    def share(self, path):
        file = self.root / path
        file.write_bytes(file.read_bytes().replace(b"shareable: false", b"shareable: true"))


@pytest.fixture
def vault(tmp_path):
    return Vault(tmp_path)


@pytest.fixture(scope="session")
def collection():
    return """\
# Lessons Learned

## Backend Patterns

### Missing `config.yml`

**Date:** 2025-01-15
**Feature:** 1-2-loader
**Problem:** The loader crashed when its file was absent
**Solution:** Look for the file first
**Pattern:** Report {name}\\_missing
**Context:** All reading of files
**Example:**

```python
### Not a lesson
**Problem:** nor a field
```

**Related:** See pattern `backend/file-check.md`, and so on

---

### Pool ran dry

- **Date**: 3 March 2025
- **Problem**: Connections leaked
  on every error.
- **Solution**: Close them. %% Ask Ada %%

<!--
### Commented out
**Problem:** a
**Solution:** b
-->

## Front-end Patterns

### Pool ran dry

#### Problem

No workers were left.

#### Solution

Start more.

##### How many

Four.
"""
