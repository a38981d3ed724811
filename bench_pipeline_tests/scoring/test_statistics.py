import numpy as np
import pytest
import scipy
from threadpoolctl import threadpool_limits

from bench_pipeline import InputError
from bench_pipeline.scoring.bootstrap import percentile_intervals, resampled_means
from bench_pipeline.scoring.comparisons import paired_differences, shows_lead
from bench_pipeline_tests.scoring.small_rankings import gold_of, ranking_of, row_of, scores_of


def recalls(random, shape, rate=0.6):
    gold = random.integers(1, 8, shape)
    return random.binomial(gold, rate) / gold


@pytest.mark.parametrize(("topics", "family"), [(12, 1), (60, 12), (100, 1), (300, 5)])
def test_paired_intervals_equal_scipys(topics, family):
    random = np.random.default_rng(topics)
    ours = random.beta(0.5, 2, topics)
    theirs = ours * random.beta(4, 1, topics)
    peer = scipy.stats.bootstrap(
        (ours, theirs),
        lambda a, b, axis: (a - b).mean(axis),
        paired=True,
        n_resamples=50_000,
        batch=2_000,
        confidence_level=1 - 0.05 / family,
        method="percentile",
        rng=1,
    )
    row = paired_differences(["q"] * topics, [(ours, theirs, True)] * family)[0]
    chance = (0.06 if family == 1 else 0.15) * peer.standard_error
    assert (row["low"], row["high"]) == pytest.approx(peer.confidence_interval, abs=chance)


@pytest.mark.parametrize(
    ("topics", "ones"), [(50, 20), (100, 1), (400, 3), (400, 200), (1000, 2), (1000, 300)]
)
def test_resamples_of_ones_and_zeros_are_binomial(topics, ones):
    (means,) = resampled_means(1.0 * (np.arange(topics) < ones)[None])
    sums = np.arange(topics + 1)
    seen = np.searchsorted(np.sort(np.rint(means * topics)), sums, side="right") / 50_000
    # Kolmogorov's bound, which 50,000 independent resamples pass 999 times in 1,000.
    assert (
        np.abs(seen - scipy.stats.binom.cdf(sums, topics, ones / topics)).max() < 1.95 / 50_000**0.5
    )


@pytest.mark.parametrize("topics", [50, 300])
def test_intervals_cover_at_about_their_level(topics):
    random = np.random.default_rng(topics)
    differences = recalls(random, (1_000, topics)) - recalls(random, (1_000, topics), 0.5)
    covered = [low <= 0.1 <= high for low, high in percentile_intervals(list(differences), 0.95)]
    assert 0.925 <= np.mean(covered) <= 0.97


def test_an_interval_depends_on_nothing_but_its_values():
    first, second = np.random.default_rng(0).random((2, 700))
    (alone,) = percentile_intervals([first], 0.95)
    assert percentile_intervals([second, first[:20], first[::-1]], 0.95)[2] == alone
    with threadpool_limits(1):
        on_one_core = resampled_means(first[None])
    with threadpool_limits(2):
        assert (resampled_means(np.array([second, first]))[1] == on_one_core).all()


def test_an_end_that_is_truly_zero_is_not_nudged_into_a_lead():
    thirds, ones = np.indices((40, 15))
    counts = np.stack([thirds, ones, 60 - thirds - ones], axis=-1)
    chance = scipy.stats.multinomial.pmf(counts, 60, [7 / 60, 1 / 60, 52 / 60])
    within_the_zeros = chance[thirds < 3 * ones].sum() + chance[thirds == 3 * ones].sum() / 2
    differences = np.array([1 / 3] * 7 + [-1] + [0] * 52)
    assert percentile_intervals([differences], 1 - 2 * within_the_zeros)[0][0] == 0


@pytest.mark.parametrize(
    ("topics", "has_interval", "lead"),
    [(9, False, False), (10, True, False), (49, True, False), (50, True, True)],
)
def test_few_topics_support_no_lead(topics, has_interval, lead):
    (row,) = paired_differences(["q"] * topics, [(np.ones(topics), np.zeros(topics), True)])
    assert row["difference"] == 1
    assert (row["low"] is not None, row["reason"] is None) == (has_interval, has_interval)
    assert (row["rough"], shows_lead(row)) == (has_interval and not lead, lead)


def test_differences_are_over_the_topics_that_both_answered():
    ours, theirs = np.array([5, 0.1 + 0.2, 9, np.nan, 1]), np.array([7, 0.3, 8, 1, np.nan])
    (row,) = paired_differences("abcde", [(ours, theirs, False)])
    assert (row["difference"], row["topics"]) == (-1 / 3, 3)
    assert (row["wins"], row["ties"], row["losses"]) == (["a"], ["b"], ["c"])


def five_systems(**settings):
    """System n has the gold first in 10n of 60 topics; `s1` returns two results, the rest three."""
    gold = gold_of({f"q{n}": "a" for n in range(60)})
    rankings = [
        ranking_of(
            gold,
            {f"q{n}": ("a -" if n < 10 * s else "- -") + " -" * (s != 1) for n in range(60)},
            f"s{s}",
        )
        for s in (5, 1, 2, 4, 3)
    ]
    return scores_of(gold, rankings, "R@1 R@2 R@3", compare=True, **settings)


def test_twelve_comparisons_widen_the_level():
    pairs = five_systems().comparisons
    assert {(row["system"], row["family"], round(row["level"], 5)) for row in pairs} == {
        ("s5", 12, 0.99583)
    }
    assert [row["rival"] for row in pairs if row["headline"]] == ["s4"] * 3
    row = row_of(pairs, rival="s4", measure="R@1")
    assert (row["wins"], row["losses"]) == ([f"q{n}" for n in range(40, 50)], [])
    exact = scipy.stats.binom.interval(1 - 0.05 / 12, 60, 1 / 6)
    assert (row["low"] * 60, row["high"] * 60) == pytest.approx(exact)


def test_a_mean_has_a_95_percent_interval():
    row = row_of(five_systems().results, system="s2", measure="R@1")
    assert (row["low"] * 60, row["high"] * 60) == pytest.approx(
        scipy.stats.binom.interval(0.95, 60, 1 / 3)
    )


@pytest.mark.parametrize(("focus", "family"), [("s5", 11), ("s1", 8)])
def test_a_withheld_cutoff_is_not_compared_on_either_side(focus, family):
    pairs = five_systems(min_fill=0.95, focus=focus).comparisons
    assert (len(pairs), pairs[0]["level"]) == (family, 1 - 0.05 / family)
    assert not [row for row in pairs if row["measure"] == "R@3" and "s1" in row.values()]


def test_the_best_rival_reads_fewest_records():
    gold = gold_of({"q": "a"})
    lists = {"ours": "- a", "slow": "- - a", "quick": "a"}
    rankings = [ranking_of(gold, {"q": hits}, name) for name, hits in lists.items()]
    pairs = scores_of(gold, rankings, "ReadTo@1", compare=True).comparisons
    assert row_of(pairs, headline=True, rival="quick", difference=1, losses=["q"])


def test_an_unknown_focus():
    with pytest.raises(InputError, match="'best' is not a system here"):
        five_systems(focus="best")
