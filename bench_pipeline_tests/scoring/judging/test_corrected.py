import gzip
from collections import defaultdict

import numpy as np
import pytest

from bench_pipeline.scoring.judging.corrected import correction
from bench_pipeline_tests.shared import shared

TRIALS = 500


def test_the_correction_by_hand():
    # Ten papers of weight 0.1; of four checked, the model wrongly called one relevant.
    shift, half = correction(np.full(10, 0.1), np.arange(4), np.array([-1.0, 0, 0, 0]))
    assert shift == pytest.approx(-0.25)
    assert half == pytest.approx(1.959964 * np.sqrt((0.75 + 2) / 3 / 4 * 0.6))


def test_checking_every_paper_leaves_no_doubt():
    assert correction(np.full(2, 0.5), np.arange(2), np.array([-1.0, 0])) == (-0.5, 0)


def clef_labels(k):
    """The review authors' decisions on the abstracts in the top k of Sheffield's baseline."""
    relevant, ranked = set(), defaultdict(list)
    for path in sorted(shared("data", "clef-tar", "2019-TAR").glob("Task2/*/*/qrels/*.abs.*")):
        rows = map(str.split, path.read_text().splitlines())
        relevant |= {(topic, pmid) for topic, _, pmid, grade in rows if grade == "1"}
    for path in sorted(shared("data", "clef-tar-runs").glob("*.gz")):
        for topic, _, pmid, *_ in map(
            str.split, gzip.decompress(path.read_bytes()).decode().splitlines()
        ):
            ranked[topic].append((topic, pmid) in relevant)
    labels = np.concatenate([own[:k] for own in ranked.values()])
    return labels.astype(float), len(ranked)


def simulate(k, checked, false_alarms=0.3, misses=0.05):
    """The true P@k, the model's mean P@k, and how often each interval covers the truth."""
    truth, topics = clef_labels(k)
    random, weights = np.random.default_rng(0), np.full(len(truth), 1 / k / topics)
    said = random.random((TRIALS, len(truth))) < np.where(truth, 1 - misses, false_alarms)
    drawn = random.random(said.shape).argsort(axis=1)[:, :checked]
    shift, half = correction(weights, drawn, np.take_along_axis(truth - said, drawn, axis=1))
    true, uncorrected = truth @ weights, said @ weights
    covered = (abs(uncorrected + shift - true) <= half).mean()
    return (
        true,
        uncorrected.mean(),
        (uncorrected + shift).mean(),
        covered,
        (abs(uncorrected - true) <= half).mean(),
    )


@pytest.mark.parametrize(("k", "checked"), [(10, 30), (10, 100), (100, 100)])
def test_the_corrected_interval_covers_the_authors_precision(k, checked):
    true, uncorrected, corrected, covered, covered_uncorrected = simulate(k, checked)
    assert covered >= 0.93
    assert corrected == pytest.approx(true, abs=0.01)
    assert uncorrected > true + 0.15
    assert covered_uncorrected < 0.5
