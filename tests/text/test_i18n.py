import pytest
import yaml

from mkdocs_knowledge.career.entities.reader import LOCALES
from mkdocs_knowledge.text import i18n
from mkdocs_knowledge.text.i18n import Labels, languages, translations
from sites import write


def test_a_new_language_is_one_file_and_falls_back(tmp_path):
    files = {
        "en.yaml": "words: {a: one, b: two, c: three}",
        "pt.yaml": "words: {a: um, b: no}",
        "pt-BR.yaml": "words: {a: uma}",
    }
    write(tmp_path, files)
    assert translations(tmp_path, "pt-BR", "words") == {"a": "uma", "b": "no", "c": "three"}
    assert translations(tmp_path, "fr", "words") == {"a": "one", "b": "two", "c": "three"}


def test_a_reader_names_its_own_relations():
    assert Labels("de-AT").name("skills") == "Kenntnisse"
    assert Labels("de").name("tags") == "Schlagwörter"
    assert Labels("de").name("fired_at") == "Fired at"
    assert "skills" not in translations(i18n.LOCALES, "de", "properties")


@pytest.mark.parametrize("folder", [i18n.LOCALES, LOCALES], ids=["core", "career"])
def test_each_translation_has_the_keys_and_placeholders_of_english(folder):
    def shape(language):
        sections = yaml.safe_load((folder / f"{language}.yaml").read_bytes())
        return {(s, k, text.count("{}")) for s in sections for k, text in sections[s].items()}

    assert shape("de") == shape("en")
    assert all(shape(language) <= shape("en") for language in languages(folder))
