from itertools import product

from rapidfuzz.distance import OSA

from mkdocs_knowledge.text.similarity import within_one_edit


def test_the_quick_rejection_loses_no_near_miss():
    words = ["".join(word) for size in range(7) for word in product("abcd", repeat=size)]
    for typed, meant in product(words, ["", "a", "ab", "abc", "abca", "abcdb", "aabbcd"]):
        assert within_one_edit(typed, meant) == (OSA.distance(typed, meant) <= 1), (typed, meant)
