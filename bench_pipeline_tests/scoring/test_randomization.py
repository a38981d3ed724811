from fractions import Fraction
from itertools import product

import numpy as np
import pytest
import scipy

from bench_pipeline.scoring.comparisons import paired_differences, shows_lead
from bench_pipeline.scoring.randomization import p_value


def compared(differences, family=1, **options):
    pair = (np.array(differences, float), np.zeros(len(differences)), True)
    ties = (pair[1], pair[1], True)
    return paired_differences(["q"] * len(pair[0]), [pair, *[ties] * (family - 1)], **options)[0]


def test_six_wins_and_44_ties_are_no_lead_among_twelve_comparisons():
    row = compared([1] * 6 + [0] * 44, family=12)
    assert row["low"] > 0
    assert (row["p_value"], row["lead"], shows_lead(row)) == (2 / 64, False, False)
    assert compared([1] * 6 + [0] * 44)["lead"]


@pytest.mark.parametrize("seed", range(12))
def test_few_topics_equal_enumeration_in_exact_fractions(seed):
    random = np.random.default_rng(seed)
    exact = [Fraction(int(random.integers(-2, 4)), int(random.choice([3, 7, 10]))) for _ in "." * 9]
    sums = [abs(np.dot(signs, exact)) for signs in product([1, -1], repeat=9)]
    expected = sum(one >= abs(sum(exact)) for one in sums) / 2**9
    assert p_value(np.array(exact, float), 0.05) == expected


@pytest.mark.parametrize(("topics", "shift"), [(13, 0.5), (31, 0.4), (60, 0.1), (200, 0.2)])
def test_p_values_equal_scipys(topics, shift):
    differences = np.random.default_rng(topics).normal(shift, 1, topics)
    peer = scipy.stats.permutation_test(
        (differences,), np.mean, permutation_type="samples", n_resamples=20_000, rng=1
    ).pvalue
    chance = 0 if topics == 13 else 4 * (peer / 5_000) ** 0.5
    assert p_value(differences, 0.05) == pytest.approx(peer, abs=chance + 1e-12)


@pytest.mark.parametrize(("wins", "losses"), [(22, 8), (30, 12), (130, 90)])
def test_wins_and_losses_of_one_size_are_the_sign_test(wins, losses):
    differences = np.array([0.1] * wins + [-0.1] * losses + [0] * 20)
    exact = scipy.stats.binomtest(wins, wins + losses).pvalue
    assert p_value(differences, 0.001) == pytest.approx(exact, rel=0.15 if wins > 22 else 1e-9)


@pytest.mark.parametrize(("wins", "lead"), [(60, True), (48, True), (44, False)])
def test_a_sampled_p_value_can_pass_the_level_of_a_large_family(wins, lead):
    # The level is 1 in 60,000, and the sign test gives 2e-18, 3e-6 and 4e-4.
    assert compared([1] * wins + [-1] * (60 - wins), family=3_000)["lead"] == lead


def test_the_order_of_topics_and_of_the_sides_changes_nothing():
    differences = np.random.default_rng(0).normal(0.2, 1, 80)
    assert p_value(differences, 0.05) == p_value(-differences[::-1], 0.05)


@pytest.mark.parametrize("differing", [1, 0.3, 0.12])
def test_false_leads_stay_within_the_level(differing):
    random = np.random.default_rng(1)
    gold = random.integers(1, 8, (600, 50))
    noise = (random.binomial(gold, 0.6) - random.binomial(gold, 0.6)) / gold
    passed = [p_value(one, 0.05) <= 0.05 for one in noise * (random.random(gold.shape) < differing)]
    assert sum(passed) <= scipy.stats.binom.ppf(0.99, 600, 0.05)


@pytest.mark.parametrize("side", [1, -1])
@pytest.mark.parametrize(("margin", "lead"), [(0.05, True), (0.095, False), (0.3, False)])
def test_a_lead_beyond_a_margin(side, margin, lead):
    row = compared(side * np.linspace(0, 0.2, 60), margin=margin)
    assert (row["difference"], row["lead"]) == (pytest.approx(side * 0.1), lead)
    assert (row["p_value"] < 0.05) == lead


def test_the_topics_said_to_be_needed_show_the_difference_four_times_in_five():
    random = np.random.default_rng(0)
    noise = scipy.stats.zscore(random.normal(size=60), ddof=1)
    row = compared(0.2 + noise)
    # Cohen's table for a paired t-test: 199 pairs for d = 0.2, and d = 0.37 with 60 pairs.
    assert not row["lead"]
    assert row["topics_needed"] == pytest.approx(199, rel=0.03)
    assert row["detectable"] == pytest.approx(0.368, rel=0.03)


def test_ties_alone_say_nothing_of_what_could_be_shown():
    row = compared([0] * 60)
    assert (row["p_value"], row["detectable"], row["topics_needed"]) == (1, None, None)
