from mkdocs_knowledge.text.phrases import PhraseTrie, sentences


def test_the_longest_phrase_wins_and_hides_those_inside_it():
    trie = PhraseTrie()
    for phrase in ("react", "react native", "native", "react native for web"):
        trie.add(phrase.split(), phrase)
    trie.add(["react"], "added again")
    found = trie.find("use react native for apps or react".split())
    assert list(found) == [(1, 3, "react native"), (6, 7, "react")]


def test_abbreviations_and_initials_end_no_sentence():
    text = "Ask Dr. Lee, e.g. About R. Smith. We use R. You will too"
    assert list(sentences(text)) == [
        "Ask Dr. Lee, e.g. About R. Smith.",
        "We use R.",
        "You will too",
    ]
