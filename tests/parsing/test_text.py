from itertools import pairwise, product
from random import Random

from evodst.parsing.english import Cue
from evodst.parsing.text import reaching, split


def test_reaching_finds_what_a_full_scan_does():
    random = Random(0)
    for _ in range(30):
        edges = sorted(random.sample(range(15), 7))
        cues = [Cue("not", start, end) for start, end in pairwise(edges) if random.random() < 0.6]
        for first, last in product(range(-2, 17), repeat=2):
            assert reaching(cues, first, last) == [cue for cue in cues if cue.end >= first and cue.start <= last]


def test_plain_words_split_as_they_do_in_a_punctuated_sentence():
    assert (
        split("  I'd like   Thai food ").words == split("I'd like Thai food.").words == ("id", "like", "thai", "food")
    )
