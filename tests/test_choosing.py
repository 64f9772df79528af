"""The elbow, the gap statistic, EGS and choose_k."""

from itertools import product

import numpy as np
import pytest
from sklearn.datasets import load_iris
from sklearn.mixture import GaussianMixture

from kmeans_lessons.bells import fit_bells
from kmeans_lessons.choosing import choose_k
from kmeans_lessons.display.evidence import plot_evidence
from kmeans_lessons.egs import EnhancedGap, enhanced_gap_statistic
from kmeans_lessons.elbow import elbow, sweep
from kmeans_lessons.gap import RULES, gap_statistic
from kmeans_lessons.valleys import valley_depth, valley_depths

CHOOSERS = [gap_statistic, enhanced_gap_statistic, choose_k]


def blobs(centers, size=60, seed=0):
    middles = np.repeat(centers, size, axis=0)
    return middles + np.random.default_rng(seed).normal(size=middles.shape)


def column(values):
    return np.reshape(values, (-1, 1))


THREE = blobs([[0, 0], [9, 0], [3, 9]])


def test_elbow_finds_the_bend_whatever_the_units():
    costs = np.array([100, 60, 20, 17, 15, 14])
    assert elbow(costs) == elbow(costs * 1e-9) == 3
    assert elbow([fit.cost for fit in sweep(THREE, random_state=0)]) == 3
    with pytest.raises(ValueError, match="flat list of costs"):
        elbow(THREE)


# cluster::clusGap 2.1.8 on iris, with d.power=2 and B=500, for k = 1 to 3.
@pytest.mark.parametrize(
    ("reference", "gaps", "errors"),
    [
        ("box", [0.074, 0.984, 1.434], [0.048, 0.038, 0.038]),
        ("pca", [0.077, 0.591, 0.873], [0.062, 0.046, 0.042]),
    ],
)
def test_gap_matches_r(reference, gaps, errors):
    gap = gap_statistic(load_iris().data, 3, 200, reference, random_state=0)
    r_log_w = [5.83095917727, 4.33301988048, 3.67441841329]
    assert gap.log_wcss - np.log(2) == pytest.approx(r_log_w, abs=1e-8)
    assert gap.gap == pytest.approx(gaps, abs=0.02)
    assert gap.standard_error == pytest.approx(errors, abs=0.01)


def test_each_rule_reads_the_curve_its_own_way():
    gap = np.array([0, 1, 1.08, 1.16, 1.24, 1.1, 1.95, 2])
    found = {name: rule(gap, np.full(8, 0.1)) + 1 for name, rule in RULES.items()}
    assert found == {
        "Tibs2001SEmax": 2,
        "firstSEmax": 4,
        "firstmax": 5,
        "globalSEmax": 7,
        "globalmax": 8,
    }
    assert {rule(np.arange(4.0), np.full(4, 0.1)) + 1 for rule in RULES.values()} == {4}


def test_the_pca_box_is_not_fooled_by_a_diagonal_streak():
    streak = np.random.default_rng(0).random((200, 2)) @ [[10, 10], [-0.5, 0.5]]
    assert gap_statistic(streak, 4, reference="box", random_state=0).k > 1
    assert gap_statistic(streak, 4, reference="pca", random_state=0).k == 1


def test_egs_is_the_gap_rescaled_and_its_other_readings_run_away():
    gap = gap_statistic(THREE, 8, 10, random_state=0)
    result = enhanced_gap_statistic(THREE, 8, 10, random_state=0)
    assert result.egs == pytest.approx((gap.gap + 0.5772157) / (1.2825498 * 1.1**0.5))
    assert result.k == gap.k_by("globalmax") == 3
    runaway, constant = EnhancedGap(gap, "references"), EnhancedGap(gap, "constant")
    assert runaway.egs + gap.log_wcss == pytest.approx(0.429, abs=0.01)
    assert runaway.k == 8
    assert "raise k_max" in repr(runaway)
    assert (np.diff(constant.egs - gap.gap) > 0).all()


@pytest.mark.parametrize("chooser", CHOOSERS)
@pytest.mark.parametrize(
    ("X", "k"),
    [
        (column(np.repeat([0, 4, 9], 5)), 3),
        (column(np.repeat([0.1, 0.7, 1.3], 7)) + 1.7e9, 3),
        (np.full((12, 2), 0.1), 1),
        ([[1, 2]], 1),
        (THREE + 1.7e9, 3),
        (np.round(THREE * 12 + 60).astype(np.uint8), 3),
        (np.column_stack([THREE, np.ones(180)]), 3),
    ],
    ids=["repeats", "far repeats", "constant", "one row", "offset", "uint8", "constant column"],
)
def test_awkward_inputs(chooser, X, k):
    result = chooser(X, k_max=5, random_state=0)
    assert result.k == k
    assert repr(result).startswith(f"k = {k}")
    assert "inf" not in repr(result) and "nan" not in repr(result)


@pytest.mark.parametrize(
    ("chooser", "options", "message"),
    [
        (gap_statistic, {"k_max": 0}, "k_max must be"),
        (gap_statistic, {"n_references": 1}, "n_references must be"),
        (gap_statistic, {"reference": "ball"}, "'box' or 'pca'"),
        (gap_statistic, {"rule": "best"}, "firstSEmax"),
        (enhanced_gap_statistic, {"reading": "mine"}, "references"),
        (choose_k, {"k_max": 2.5}, "k_max must be"),
        *[(chooser, {"X": [[0], [np.inf]]}, "row 1, column 0") for chooser in CHOOSERS],
    ],
)
def test_bad_input_is_named(chooser, options, message):
    with pytest.raises(ValueError, match=message):
        chooser(**{"X": THREE} | options)


@pytest.mark.parametrize(("shape", "name"), [("shared", "tied"), ("own", "full")])
def test_bic_matches_scikit_learn_but_for_the_floor(shape, name):
    X = blobs([[0, 0], [9, 0], [3, 9]], 300) @ [[1, 0.5], [0, 1]]
    theirs = GaussianMixture(3, covariance_type=name, random_state=0).fit(X)
    floor = np.log(len(X))  # its share of the points is one more number to pay for
    assert fit_bells(X, theirs.predict(X), shape).bic - floor == pytest.approx(theirs.bic(X), abs=2)


def test_a_valley_needs_a_dip():
    left, right = np.split(column(np.linspace(0, 1, 200)), 2)
    assert valley_depth(left, right) == 0
    assert valley_depth(left, right + 5) == pytest.approx(10)
    assert valley_depths([left, right + 5, right]) == pytest.approx([10, 0])


@pytest.mark.parametrize(
    ("X", "k"),
    [
        (blobs([[0, 0], [5, 0], [10, 0]], [240, 30, 120]), 3),
        (blobs([[0, 0], [0, 7]], 150) * [6, 1], 2),
        (np.vstack([THREE, [[90, 0], [-70, 40], [0, -1e4]]]), 3),
        (np.repeat(12 * np.eye(3, 2), 300, 0) + np.random.default_rng(0).gamma(1, 1, (900, 2)), 3),
        (np.column_stack([THREE, THREE.sum(axis=1)]), 3),
        (blobs(np.eye(3, 300) * 12, 40), 3),
        (column([0, 1, 2, 10, 11, 12]) + 1.7e9, 2),
    ],
    ids=["unequal", "stretched", "outliers", "skewed", "redundant column", "wide", "tiny"],
)
def test_choose_k_on_clusters_that_fool_one_criterion_or_another(X, k):
    assert choose_k(X, random_state=0).k == k


@pytest.mark.parametrize(("kind", "d"), list(product(["uniform", "normal"], [1, 2, 6])))
def test_choose_k_says_one_on_noise(kind, d):
    choice = choose_k(getattr(np.random.default_rng(d), kind)(size=(90, d)), random_state=0)
    assert choice.k == 1 < choice.votes["silhouette"]
    assert "no clear clusters" in choice.verdict


def test_choose_k_finds_fifteen_blobs_or_says_that_it_ran_out_of_room():
    X = blobs(10 * np.array(list(product(range(5), range(3)))), 30)
    roomy, cramped = choose_k(X, 20, random_state=0), choose_k(X, 10, random_state=0)
    assert (roomy.k, roomy.hit_k_max, roomy.agree) == (15, False, False)
    assert "disagree (BIC 15, valleys 15, gap" in roomy.verdict
    assert cramped.hit_k_max and "hit k_max at 10" in cramped.verdict


def test_choose_k_is_seeded_and_states_its_sampling():
    first, second = (choose_k(THREE, 5, random_state=1, max_rows=120) for _ in range(2))
    assert first.verdict == "k = 3. The judges agree. Based on a random 120 of the 180 rows."
    np.testing.assert_equal(first.curves, second.curves)
    assert {len(curve) for curve in first.curves.values()} == {5}


def test_progress_can_be_followed():
    seen = []

    def follow(rounds):
        for done in rounds:
            yield done
            seen.append(len(rounds))

    gap_statistic(THREE, k_max=3, n_references=4, progress=follow)
    assert seen == [3] * 3 + [4] * 4


@pytest.mark.parametrize("X", [THREE, column([0, 0, 4, 4]), [[1, 2]]])
def test_the_evidence_is_drawn_and_described(X):
    choice = choose_k(X, 5, random_state=0)
    assert choice.verdict in plot_evidence(choice).alt
    assert "silhouette" not in plot_evidence(choice, advisers=False).alt
