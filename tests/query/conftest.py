import pytest

from mkdocs_knowledge.project.project import Project
from mkdocs_knowledge.workspace import Workspace
from sites import write

NOTES = {
    "books/Dune.md": """
        ---
        author: "[[Herbert]]"
        year: 1965
        rating: 5
        genres: [sf, epic]
        tags: [book/old]
        read: no
        ---
        Pages Read:: 80
        A note with [mood:: calm] and (shelf:: 1, 2). %% [mood:: hidden] %%

        ## To do: soon

        - [ ] Reread 📅 2022-08-20 #later
            - [x] Buy it [cost:: 9]
        - [x] Lend it ✅ 2022-08-01
        - plain [kind:: item]
        """,
    "books/Emma.md": "---\nauthor: Austen\nyear: 1815\nrating: 4\ngenres: [epic]\n---\n"
    "#book [[Dune]]",
    "books/Ulysses.md": "---\nyear: 1922\n---\n[[Nowhere]]",
    "Herbert.md": "---\nborn: 1920-10-08\n---\nWrote [[Dune]].",
    "2022-08-11.md": "took:: 90 minutes",
    "stock.csv": "Item Name,count\nclay,3\nglaze,12\n",
}


@pytest.fixture(scope="module")
def wiki(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SOURCE_DATE_EPOCH", "1660564800")  # Noon on Monday, 15 August 2022.
        yield Workspace(Project.find(write(tmp_path_factory.mktemp("library"), NOTES))).wiki
