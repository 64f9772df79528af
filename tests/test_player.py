"""What the player is told to draw. tests/browser checks that it draws it."""

import json
from itertools import pairwise

import numpy as np
import pandas as pd
import pytest
from bs4 import BeautifulSoup
from sklearn.cluster import KMeans
from sklearn.datasets import make_blobs

import kmeans_lessons as kl
from kmeans_lessons.classroom.stills import WIDGET_VIEW
from kmeans_lessons.display import challenge, player, playground
from kmeans_lessons.medians import assign_manhattan, manhattan_cost, update_medians

FIVE = np.array([[1.0, 1], [1, 3], [4, 2], [10, 1], [10, 3]])
START = [[0, 2], [5, 2]]
BLOBS = make_blobs(200, centers=4, random_state=1)[0]


def test_half_steps_of_a_run_worked_by_hand():
    frames = player(FIVE, START).run.frames
    assert [(frame.title, frame.cost, list(frame.marked)) for frame in frames] == [
        ("Start", None, []),
        ("Assign 1", 57, []),
        ("Update 1", 28, []),
        ("Assign 2", 21, [2]),
        ("Update 2", 10, []),
        ("Assign 3: converged", 10, []),
    ]
    assert "1 highlighted point changes" in frames[3].caption


@pytest.mark.parametrize("seed", range(5))
def test_each_half_step_does_one_thing_and_the_end_is_scikit_learns(seed):
    shown = player(BLOBS, k=5, random_state=seed)
    frames = shown.run.frames
    for before, frame in pairwise(frames[1:]):
        fixed = "centers" if frame.kind == "assign" else "labels"
        np.testing.assert_array_equal(getattr(frame, fixed), getattr(before, fixed))
        assert frame.cost <= before.cost
    oracle = KMeans(5, init=shown.start, n_init=1, tol=0).fit(BLOBS)
    np.testing.assert_array_equal(frames[-1].labels, oracle.labels_)
    assert shown.run.cells and not shown.error


@pytest.mark.parametrize(("scale", "offset"), [(1, 0), (1e-9, 0), (1e12, 0), (1, 1e9)])
def test_the_browser_is_sent_the_same_run(scale, offset):
    X = BLOBS * scale + offset
    shown = player(X, k=4)
    scene, film = json.loads(json.dumps([shown.scene, shown.film], allow_nan=False))
    assert np.abs(np.reshape(scene["points"], (-1, 2)) - X).max() < np.ptp(X, axis=0).max() / 5000
    labels = np.full(len(X), -1)
    for sent, frame in zip(film["frames"], shown.run.frames, strict=True):
        for j, rows in enumerate(sent["joins"]):
            labels[rows] = j
        np.testing.assert_array_equal(labels, frame.labels)


def test_an_empty_cluster_is_rescued_without_a_rise():
    shown = player(FIVE, [[0, 2], [5, 2], [50, 2]])
    _, assigned, rescue, *_ = shown.run.frames
    assert "No point joins centre 2" in assigned.caption
    assert rescue.title == "Update 1: a rescue"
    np.testing.assert_array_equal(rescue.centers[2], FIVE[rescue.marked[0]])
    assert not shown.error


def own_assign(X, centers):
    return [np.argmin([((point - center) ** 2).sum() for center in centers]) for point in X]


def own_update(X, labels, k):
    return [X[labels == j].mean(axis=0, dtype=np.float32) for j in range(k)]


def test_a_right_answer_written_differently_draws_no_complaint():
    theirs, ours = player(BLOBS, k=4, assign=own_assign, update=own_update), player(BLOBS, k=4)
    assert [f.caption for f in theirs.run.frames] == [f.caption for f in ours.run.frames]
    assert theirs.run.cells and not theirs.error


def crashes(X, labels, k):
    return X[labels == k].mean(axis=2)


def unwritten(*_):
    raise NotImplementedError


def spoils(X, centers):
    labels = kl.assign(X, centers)
    X -= 1
    return labels


def farthest(X, centers):
    return kl.squared_distances(X, centers).argmax(axis=1)


@pytest.mark.parametrize(
    ("functions", "frames", "words"),
    [
        ({"update": crashes}, 2, ["crashes() raised AxisError", "X[labels == k].mean(axis=2)"]),
        ({"assign": unwritten}, 1, ["unwritten() is not written yet"]),
        ({"assign": lambda X, centers: None}, 1, ["return statement"]),
        ({"assign": lambda X: 0}, 1, ["TypeError"]),
        ({"assign": kl.squared_distances}, 1, ["one label for each of the 5 rows"]),
        ({"assign": lambda X, c: kl.assign(X, c) + 1}, 1, ["from 0 to 1"]),
        ({"update": lambda X, labels, k: X.mean(axis=0)}, 2, ["shape (2, 2)"]),
        ({"update": lambda X, labels, k: [[0, 0], [np.nan, 0]]}, 2, ["centre 1 is NaN"]),
        ({"update": lambda X, labels, k: [[0, 0], [np.inf, 0]]}, 2, ["inf"]),
        ({"update": lambda X, labels, k: "done"}, 2, ["cannot be used"]),
        ({"cost": lambda X, labels, centers: X}, 1, ["one finite number"]),
        ({"assign": spoils}, 6, ["spoils() changes an array"]),
        ({"update": lambda X, labels, k: [[0, 9], [9, 9]]}, 6, ["mean is (1, 2)", "cost rises"]),
    ],
)
def test_a_mistake_is_named_and_the_frames_before_it_are_kept(functions, frames, words):
    X = FIVE.copy()
    shown = player(X, START, **functions)
    assert len(shown.run.frames) == frames
    assert all(word in shown.error for word in words), shown.error
    assert shown.error.splitlines()[0] in shown.still().alt
    np.testing.assert_array_equal(X, FIVE)


def test_a_run_that_never_settles_is_stopped_and_has_no_cells():
    run = player(FIVE, START, assign=farthest).run
    assert "stops after 100 updates" in run.frames[-1].caption
    assert "centre 0 is nearer" in run.problems[0]
    assert not run.cells


def test_k_medians_is_no_mistake_but_has_no_euclidean_cells():
    shown = player(BLOBS, k=4, assign=assign_manhattan, update=update_medians, cost=manhattan_cost)
    assert not shown.error and not shown.run.cells
    assert not any("mean" in frame.caption for frame in shown.run.frames)


def test_edits_rerun_and_reset_and_spare_the_learners_array():
    X = FIVE.copy()
    shown = player(X, START, movable=[4])
    shown.edit(moved=[[10, 5]])
    np.testing.assert_array_equal(shown.run.frames[shown.film["opening"]].centers[1], [10, 3])
    np.testing.assert_array_equal(X, FIVE)
    shown.edit(centers=[[j, 0] for j in range(6)])
    assert "only 5 distinct rows" in shown.error
    shown.edit(centers=[])
    assert len(shown.run.frames) == 1 and not shown.error
    shown.edit(reset=True)
    assert shown.run.frames[-1].cost == 10


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: player(np.ones((4, 3))), "two columns"),
        (lambda: player(np.ones((100_001, 2))), "random sample"),
        (lambda: player(FIVE, START, k=3), "2 centres, but k is 3"),
        (lambda: player(FIVE, k=6), "only 5 distinct"),
        (lambda: player(FIVE, START, movable=[5]), "names row 5"),
        (lambda: player(FIVE, START, limits=[[0, 1]]), "left, right"),
        (lambda: playground(FIVE), "names"),
        (lambda: playground({"a": FIVE}, seeding="best"), "k-means"),
        (lambda: challenge(FIVE, 0), "whole number"),
    ],
)
def test_bad_input_is_refused_in_words(call, words):
    with pytest.raises(ValueError, match=words):
        call()


def test_the_playground_follows_its_controls():
    shown = playground({"blobs": BLOBS, "five": FIVE}, k=4, seed=2)
    np.testing.assert_array_equal(shown.player.start, kl.random_centers(BLOBS, 4, 2))
    for name, value in {"seeding": "k-means++", "seed": 7, "k": 6}.items():
        shown.controls[name].value = value
    np.testing.assert_array_equal(shown.player.start, kl.kmeans_plus_plus(BLOBS, 6, 7))
    shown.controls["dataset"].value = "five"
    assert "smaller k" in shown.status.value
    shown.controls["k"].value = 3
    assert len(shown.player.X) == 5 and not shown.status.value
    shown.player.edit(centers=START)
    assert shown.controls["k"].value == 2
    np.testing.assert_array_equal(shown.player.start, START)


def test_the_challenge_is_against_a_good_answer_and_knows_a_draw():
    game = challenge(BLOBS, 4)
    yours, answer = game.run.frames
    assert answer.cost == pytest.approx(KMeans(4, n_init=10, random_state=0).fit(BLOBS).inertia_)
    assert yours.cost > 2 * answer.cost
    game.edit(centers=answer.centers[::-1])
    yours, answer = game.run.frames
    assert "draw" in yours.caption
    np.testing.assert_array_equal(answer.centers, yours.centers)


@pytest.mark.parametrize(
    "make",
    [player, lambda X: player(X, k=3), lambda X: challenge(X, 3), lambda X: playground({"a": X})],
)
def test_a_saved_output_is_small_repeatable_and_keeps_text_as_text(make):
    table = pd.DataFrame(BLOBS, columns=["</script><b>", r"$\oops$"])
    first, second = (make(table)._repr_mimebundle_() for _ in range(2))
    assert first[0].pop(WIDGET_VIEW) != second[0].pop(WIDGET_VIEW)
    assert first == second
    data, metadata = first
    page = BeautifulSoup(data["text/html"], "html.parser")
    assert page.img["alt"] == metadata["image/png"]["alt"] == data["text/plain"]
    assert len(page.select("script")) == 1 and not page.select("b")
    assert len(json.dumps(data)) < 150_000


def test_a_big_run_is_saved_as_its_picture_alone():
    data, _ = player(np.random.default_rng(0).random((20_000, 2)))._repr_mimebundle_()
    assert "<img" in data["text/html"] and "<script" not in data["text/html"]
