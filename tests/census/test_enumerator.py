import shutil
import subprocess
from collections import Counter
from itertools import combinations, permutations, product

import numpy as np
import pytest

from verify.census.classes import instance_classes
from verify.census.enumerator import enumerator
from verify.census.family import Family
from verify.census.one_layer import OneLayerEnumerator
from verify.errors import InputError

KNOWN_COUNTS = {
    (3, 2): 13, (4, 2): 154, (5, 2): 5_466, (6, 2): 802_788, (7, 2): 446_220_060,
    (3, 3): 36, (4, 3): 2_381, (5, 3): 1_540_146, (6, 3): 8_178_390_960, (4, 4): 34_797,
    (7, 1): 1_044, (8, 1): 12_346, (11, 1): 1_018_997_864,
}  # fmt: skip


def canonical(n, layers, unknown, conjunctive):
    return min(
        (
            tuple(sorted(tuple(sorted(tuple(sorted((p[u], p[v]))) for u, v in x)) for x in layers)),
            tuple(sorted(p[v] for v in unknown)),
            tuple(sorted(p[v] for v in conjunctive)),
        )
        for p in permutations(range(n))
    )


def subsets(items):
    return [c for size in range(len(items) + 1) for c in combinations(items, size)]


@pytest.mark.parametrize(("size", "count"), KNOWN_COUNTS.items())
def test_burnside_gives_the_known_counts(size, count):
    assert Family.of(*size).classes == count


@pytest.mark.parametrize(
    ("n", "k", "sigma", "master"),
    [(1, 3, 1, "mixed"), (2, 4, 1, "or"), (3, 3, 2, "mixed"), (4, 1, 2, "mixed"), (4, 2, 4, "or")],
)
def test_classes_and_weights_equal_the_orbits_found_by_brute_force(n, k, sigma, master):
    orbits = Counter(
        canonical(n, layers, unknown, conjunctive)
        for layers in product(subsets(list(combinations(range(n), 2))), repeat=k)
        for unknown in combinations(range(n), sigma)
        for conjunctive in (subsets(unknown) if master == "mixed" else [()])
    )
    listed = [
        (canonical(n, x.layers, x.unknown, [v for v in x.unknown if x.masters[v] == "and"]), weight)
        for x, weight in instance_classes(n, k, sigma, master)
    ]
    assert sorted(listed) == sorted(orbits.items())


@pytest.mark.parametrize(
    "settings",
    [(6, 2), (5, 3), (4, 5), (3, 9), (2, 16), (7, 1, 3), (5, 2, 3, "mixed"), (4, 2, 0),
     (8, 1), (8, 1, 2, "mixed"), (9, 1, 9, "and")],
)  # fmt: skip
def test_the_shards_together_are_complete(settings):
    family = Family.of(*settings)
    shards = range(family.shards)
    batches = [b for shard in shards for b in enumerator(family).batches(shard, len(shards))]
    assert sum(map(len, batches)) == family.classes
    assert sum(int(batch.weight.sum()) for batch in batches) == family.labelled


@pytest.mark.parametrize("settings", [(2, 1), (5, 1, 3, "mixed"), (6, 1, 2), (7, 1)])
def test_the_two_enumerators_agree(settings):
    def census(source):
        return Counter(
            pair for b in source.batches() for pair in zip(b.edges, b.weight, strict=True)
        )

    family = Family.of(*settings)
    assert census(OneLayerEnumerator(family)) == census(enumerator(family))


@pytest.mark.skipif(not shutil.which("nauty-multig"), reason="needs nauty")
def test_the_edge_counts_match_nauty():
    """nauty lists the merged graphs; each class has one of them, with its layers' union."""
    listing = subprocess.run(["nauty-geng", "-q", "5"], capture_output=True, check=True).stdout
    coloured = subprocess.run(
        ["nauty-multig", "-q", "-m3", "-T"], input=listing, capture_output=True, check=True
    ).stdout
    ordered = Counter(int(line.split()[1]) for line in coloured.splitlines())
    ours = Counter()
    for network, _ in instance_classes(5, 2):
        first, second = map(set, network.layers)
        swappable = any(
            {tuple(sorted((p[u], p[v]))) for u, v in first} == second
            and {tuple(sorted((p[u], p[v]))) for u, v in second} == first
            for p in (permutations(range(5)) if len(first) == len(second) else ())
        )
        ours[len(first | second)] += 1 if swappable else 2
    assert ours == ordered


@pytest.mark.parametrize(
    ("settings", "size"),
    [((8, 2), "895,"), ((12, 1), "165,091,172,592"), ((10**6, 10**6), "more than 10")],
)
def test_a_huge_census_is_refused_with_its_size(settings, size):
    family = Family.of(*settings)
    with pytest.raises(InputError, match="above the limit") as refusal:
        family.require_enumerable()
    assert size in str(refusal.value) or f"{family.classes:,}" in str(refusal.value)


def test_shards_hold_the_classes_that_stored_checkpoints_expect():
    family = Family.of(6, 2)
    closed = np.concatenate([b.closed for b in enumerator(family).batches(40, family.shards)])
    assert (family.shards, len(closed), int(closed.sum())) == (41, 24_513, 9_330_907)
