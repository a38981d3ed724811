"""Seeded studies of 12 comparisons with no true difference. docs/method.md gives the rates."""

import numpy as np
import pytest
import scipy

from bench_pipeline.scoring.comparisons import paired_differences, shows_lead
from bench_pipeline.scoring.randomization import p_value

pytestmark = pytest.mark.full

STUDIES, FAMILY = 1_000, 12


def symmetric(random, shape):
    gold = random.integers(1, 8, shape)
    return (random.binomial(gold, 0.6) - random.binomial(gold, 0.6)) / gold


def sparse(random, shape):
    return random.choice([-1.0, 0, 1], shape, p=[0.1, 0.8, 0.1])


def skewed(random, shape):
    return random.choice([0.05, -0.95], shape, p=[0.95, 0.05])


def false_leads(draw, topics, count=STUDIES):
    """The share of studies that claim any lead."""

    def claims_one(study):
        # No lead can fail the test, so most studies need no interval.
        if all(p_value(one, 0.05 / FAMILY) > 0.05 / FAMILY for one in study):
            return False
        pairs = [(one, np.zeros(topics), True) for one in study]
        return any(map(shows_lead, paired_differences(["q"] * topics, pairs)))

    studies = draw(np.random.default_rng(0), (count, FAMILY, topics))
    return sum(map(claims_one, studies)) / count


@pytest.mark.parametrize("draw", [symmetric, sparse])
@pytest.mark.parametrize("topics", [50, 200])
def test_false_leads_stay_within_five_percent(draw, topics):
    print(rate := false_leads(draw, topics))
    # A true rate of 5% shows as up to 6.2% in 19 of 20 simulations of this size.
    assert 0 < rate <= scipy.stats.binom.ppf(0.95, STUDIES, 0.05) / STUDIES


def test_very_skewed_differences_are_the_documented_limit():
    print(rate := false_leads(skewed, 50, 100))
    # A comparison draws no loss at all with chance 0.95^50, and nothing could then deny the lead.
    assert rate == pytest.approx(1 - (1 - 0.95**50) ** FAMILY, abs=0.1)
