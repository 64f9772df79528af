"""The fast steps give the textbook's answers, on any number of threads."""

import os
import subprocess
import sys
import threading
from concurrent.futures import CancelledError

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from threadpoolctl import threadpool_limits

import kmeans_lessons as kl
from kmeans_lessons import accelerated
from kmeans_lessons.accelerated import BoundedAssign, GreedySeeding, RunningUpdate
from kmeans_lessons.inputs import count_distinct
from kmeans_lessons.seeding import greedy_candidates
from kmeans_lessons.threads import side_by_side, stop_if_abandoned, thread_count

repeatable = settings(max_examples=120, deadline=None, derandomize=True, database=None)


@st.composite
def problems(draw, whole_numbers=False):
    """X, k and a generator. Whole numbers tie often, and their sums are exact."""
    rng = np.random.default_rng(draw(st.integers(0, 2**32)))
    shape = draw(st.sampled_from([5, 40, 224, 225, 700])), draw(st.sampled_from([1, 2, 3, 9, 40]))
    X = rng.integers(draw(st.sampled_from([2, 4, 30])), size=shape).astype(float)
    if not whole_numbers:
        X = X * 0.1 + draw(st.sampled_from([0, 1e-13, 1])) * rng.normal(size=shape)
    X[0] += draw(st.sampled_from([0, 1e5, 1e12]))
    X += draw(st.sampled_from([0, -1e4, 1.7e9]))
    X *= 2.0 ** draw(st.sampled_from([0, 0, -300, 400]))
    return X, count_distinct(X, draw(st.integers(1, 12))), rng


@repeatable
@given(problems())
def test_bounded_assign_is_assign_wherever_the_centres_go(problem):
    X, k, rng = problem
    assign, centers = BoundedAssign(), X[rng.integers(len(X), size=k)]  # some may coincide
    for stride in rng.choice([0, 1e-14, 1e-3, 0.1, 0.5, 1], size=12):
        expected = kl.assign(X, centers)
        assert np.array_equal(assign(X, centers), expected)
        assert np.array_equal(accelerated.assign(X, centers), expected)
        moving = rng.random((k, 1)) < 0.5
        centers = centers + moving * stride * (X[rng.integers(len(X), size=k)] - centers)


@repeatable
@given(problems(whole_numbers=True), st.booleans())
def test_a_fast_run_is_the_textbook_run_step_for_step(problem, stranded):
    X, k, rng = problem
    start = kl.random_centers(X, k, rng)
    if stranded:
        start[-1] = start[0]
    fast = kl.lloyd_steps(X, start, BoundedAssign(), RunningUpdate(X, k, np.ones(len(X))))
    for ours, textbook in zip(fast, kl.lloyd_steps(X, start), strict=True):
        assert np.array_equal(ours.labels, textbook.labels)
        assert np.array_equal(ours.centers, textbook.centers)
    assert kl.kmeans(X, k, start).cost == pytest.approx(textbook.cost, rel=1e-12, abs=0)


def test_running_sums_forget_an_outlier_that_passed_through():
    rng = np.random.default_rng(0)
    X, weights = np.vstack([rng.random((50, 3)), [[1e18] * 3]]), rng.uniform(0.5, 2, 51)
    update = RunningUpdate(X, 3, weights)
    for _ in range(30):
        labels = rng.integers(3, size=51)
        assert np.allclose(update(X, labels, 3), kl.update(X, labels, 3, weights), 1e-12, 0)


def test_bounds_skip_most_rows():
    X, assign = np.random.default_rng(0).random((3000, 2)), BoundedAssign()
    list(kl.lloyd_steps(X, X[:5], assign))
    assert assign.rows_measured[0] == 3000
    assert np.mean(assign.rows_measured) < 1000


@pytest.mark.parametrize(("n", "d", "k"), [(60, 1, 2), (224, 3, 7), (1000, 13, 25)])
@pytest.mark.parametrize("offset", [0, 1.7e9])
def test_fast_seeding_draws_the_textbook_rows(n, d, k, offset):
    rng = np.random.default_rng(n)
    X, weights = rng.normal(size=(n, d)) + offset, rng.uniform(0.1, 3, n)
    order = rng.permutation(n)
    seeding = GreedySeeding(X, weights, order)
    for seed in range(5):
        textbook = kl.kmeans_plus_plus(X[order], k, seed, weights[order], greedy_candidates(k))
        assert np.array_equal(seeding(k, seed), textbook)


def test_fast_seeding_finds_the_only_different_rows():
    X = np.full((2000, 2), 0.1)
    X[[7, 1999]] += [[1e-9], [5]]
    for seed in range(10):
        assert count_distinct(GreedySeeding(X, np.ones(2000), np.arange(2000))(3, seed), 3) == 3


@pytest.mark.parametrize("n_init", [1, 3])
def test_the_number_of_threads_changes_nothing_and_none_is_left(n_init):
    X = np.random.default_rng(0).integers(50, size=(30_000, 9)) * 0.1
    X[::2] += 3
    results, before = [], threading.active_count()
    for limit in (1, 2, 3):
        thread_count()  # loads the libraries that the next line limits
        with threadpool_limits(limit):
            assert thread_count() == limit
            fit = kl.kmeans(X, 4, n_init=n_init, random_state=0)
            scores = kl.silhouette(X[:1500], fit.labels[:1500])
            predicted = accelerated.assign(X, fit.centers)
            assert np.array_equal(predicted, fit.labels)
            results.append([fit.centers.tobytes(), fit.labels.tobytes(), fit.cost, list(scores)])
            assert thread_count() == limit
    assert results[0] == results[1] == results[2]
    assert threading.active_count() == before


def test_an_interrupt_stops_the_runs_on_other_threads():
    X, running, stopped = np.eye(2), threading.Event(), []

    def endless(_):
        assert thread_count() == 1
        assign = BoundedAssign()
        try:
            for _ in range(1_000_000):
                assign(X, X)
                running.set()
        except CancelledError:
            stopped.append(True)

    thread_count()
    with threadpool_limits(2), pytest.raises(KeyboardInterrupt), side_by_side() as threads:
        runs = threads.map(endless, range(50))
        running.wait()
        raise KeyboardInterrupt(runs)
    assert 1 <= len(stopped) < 50
    stop_if_abandoned()  # the main thread may carry on


@pytest.mark.skipif(not hasattr(os, "fork"), reason="this system cannot fork")
def test_a_process_may_fork_after_a_threaded_fit():
    script = """
import os, signal, numpy as np, kmeans_lessons as kl
X = np.random.default_rng(0).random((20_000, 3))
cost = kl.kmeans(X, 2, n_init=2, random_state=0).cost
if os.fork() == 0:
    signal.alarm(60)
    os._exit(kl.kmeans(X, 2, n_init=2, random_state=0).cost != cost)
assert os.wait()[1] == 0
"""
    two_threads = os.environ | {"OMP_NUM_THREADS": "2", "OPENBLAS_NUM_THREADS": "2"}
    subprocess.run([sys.executable, "-c", script], env=two_threads, check=True)
