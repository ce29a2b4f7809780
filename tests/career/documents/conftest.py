import json
from pathlib import Path

import pytest

from careers import sample_vault
from sites import knowledge

POSTINGS = Path(__file__).with_name("postings")


@pytest.fixture
def vault(tmp_path):
    return sample_vault(tmp_path / "vault")


@pytest.fixture
def cv(vault):
    """Run the command, in Markdown unless `formats` says otherwise, and give its JSON."""

    def run(*more, who="maren-oduya", posting="platform-lead.txt", formats=("md",), status=0):
        more += tuple(f"--format={each}" for each in formats)
        more += ("--posting", POSTINGS / posting) if posting else ()
        result = knowledge("career", "cv", who, "--vault", vault, "--json", *more)
        assert result.exit_code == status, result.output
        if status == 2:
            return result.stderr
        made = json.loads(result.stdout)
        return made | {"documents": list(map(Path, made["documents"]))}

    return run
