"""The feedback that every exercise shares, tried through sets 01, 02 and 04."""

import json
import sys
from functools import partial

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

import kmeans_lessons as kl
from kmeans_lessons.classroom.blanks import prepare
from kmeans_lessons.practice import check, hint, progress, session
from kmeans_lessons.practice.catalog import exercise_set, find
from kmeans_lessons.practice.kinds import Function, same_clusters, same_rows
from kmeans_lessons.practice.running import Trial, outcomes, run

check = partial(check, seed=0)


@pytest.fixture(autouse=True)
def fresh_session():
    session.verdicts.clear()
    session.hints_shown.clear()


def nearest(X, centers):
    return kl.squared_distances(X, centers).argmin(axis=1)


def means(X, labels, k):
    return np.array([X[labels == j].mean(axis=0) for j in range(k)])


@pytest.mark.parametrize("wrap", [list, tuple, iter, pd.Series, np.float32, np.uint8])
def test_any_container_will_do(wrap):
    assert check("assign", lambda X, centers: wrap(nearest(X, centers))).passed


def test_an_error_points_at_the_learners_line_and_not_a_librarys():
    def assign(X, centers):
        return np.vstack([X, [1, 2, 3, 4, 5, 6, 7]])

    verdict = check("assign", assign)
    line = assign.__code__.co_firstlineno + 1
    assert f"In assign, line {line}:  return np.vstack" in verdict.message
    assert "ValueError" in verdict.message and not verdict.passed


def test_exit_is_an_error_like_any_other():
    assert check("assign", lambda X, centers: sys.exit()).mistake == "error"


@pytest.mark.parametrize(
    "body",
    [
        "while True: pass",
        "while True:\n  try: sum(range(9))\n  except Exception: pass",
        "return (x for x in iter(int, 1) if x)",
    ],
)
def test_an_endless_loop_is_stopped(body):
    names = {}
    exec(f"def f():\n {body}", names)
    tracer = sys.gettrace()
    (outcome,) = outcomes(names["f"], Trial([(), ()], seconds=0.05))
    assert outcome.problem == "endless loop" and sys.gettrace() is tracer


def from_scikit_learn(X, centers):
    from sklearn.metrics import pairwise_distances_argmin as quietly

    return quietly(X, centers)


def from_scipy(X, centers):
    from scipy.cluster.vq import vq

    try:
        return vq(X, centers)[0]
    except Exception:
        return nearest(X, centers)


@pytest.mark.parametrize(
    "answer",
    [
        kl.assign,
        partial(kl.assign),
        lambda X, centers, alias=kl.assign: alias(X, centers).tolist(),
        lambda X, centers: next(kl.lloyd_steps(X, centers)).labels,
        from_scikit_learn,
        from_scipy,
    ],
)
def test_a_borrowed_answer_does_not_pass(answer):
    assert check("assign", answer).mistake == "borrowed answer"


def test_importing_a_forbidden_module_is_not_borrowing(tmp_path, monkeypatch):
    (tmp_path / "ready_made.py").write_text("def solve(): return 1\nsolve()")
    monkeypatch.syspath_prepend(tmp_path)
    trial = Trial([()], forbidden=("ready_made",))
    assert outcomes(lambda: __import__("ready_made").__name__, trial)[0].value == "ready_made"
    assert outcomes(lambda: __import__("ready_made").solve(), trial)[0].problem


def test_a_changed_input_is_named_and_harms_no_later_check():
    def assign(X, centers):
        labels = nearest(X, centers)
        X *= 0
        return labels

    assert check("assign", assign).mistake == "changed input"
    assert check("assign", nearest).passed


def test_printing_is_not_returning_and_is_shown_once(capsys):
    verdict = check("assign", lambda X, centers: print("<b>hello</b>"))
    assert verdict.mistake == "nothing returned" and not capsys.readouterr().out
    assert verdict.message.count("<b>hello") == 1 and "<b>hello" not in verdict.html()


def test_an_unwritten_helper_is_not_taken_for_an_untouched_exercise():
    def helper():
        raise NotImplementedError

    assert check("lloyd", lambda *_: helper()).mistake == "unfinished helper"


def test_a_notebook_variable_used_by_accident_is_pointed_out():
    names = {"k": 2, "means": means}
    exec("def update(X, labels, n): return means(X, labels, k)", names)
    assert "it uses k, which is not one of its" in check("update", names["update"]).message


@pytest.mark.parametrize(
    ("id", "answer", "name"),
    [
        ("assign", nearest(np.eye(2), np.eye(2)), "not a function"),
        ("assign", lambda *given: nearest(*given) + 1, "off by one"),
        ("assign", lambda *given: nearest(*given)[:1], "returns too soon"),
        ("assign", lambda *given: nearest(*given)[:, None], "wrong shape"),
        ("assign", lambda *given: object(), "wrong type"),
        ("assign", lambda *given: range(10**9), "too large"),
        ("update", lambda *given: means(*given).T, "transposed"),
        ("update", lambda *given: means(*given)[::-1], "wrong order"),
        ("update", lambda *given: means(*given).round(2), "rounded"),
        ("update", lambda X, labels, k: means(X, labels - 1, k), "not a number"),
        ("wcss", lambda *given: 7, "always the same"),
        ("kmeans_plus_plus", lambda X, k, seed: X[:k], "not random"),
        ("kmeans_plus_plus", lambda X, k, _: np.random.default_rng().choice(X, k), "seed ignored"),
        ("first_labels", list("01210"), "wrong type"),
        ("slow_line", "0 2 4", "wrong form"),
    ],
)
def test_slips_that_no_definition_lists(id, answer, name):
    assert check(id, answer).mistake == name


def test_an_unknown_mistake_gets_a_small_example_that_runs_and_a_picture():
    def assign(X, centers):
        return nearest(X[:, :1], centers[:, :1])

    verdict = check("assign", assign)
    call = verdict.evidence[verdict.evidence.index("assign(") : verdict.evidence.index("returned")]
    assert verdict.mistake == "" and len(eval(call)) <= 4
    assert list(eval(call)) != list(eval(call, {"assign": kl.assign, "np": np}))
    assert "<img" in verdict.html() and "<img" not in verdict.html(picture=False)


def test_a_wrong_value_is_not_told_the_right_one():
    assert "17" not in check("restless_penguins", 3).message
    assert "first_labels[2]" in check("first_labels", [0, 1, 1, 1, 0]).message


def test_a_half_filled_value_is_not_attempted():
    assert not check("first_centers", [[3, 2], ...]).attempted


def test_outputs_memorised_from_one_seed_fail_on_another():
    exercise = find("wcss")
    report = run(lambda X, labels, C: ((X - C[labels]) ** 2).sum(), exercise.trial(1))
    assert exercise.judge(1, report).passed and not exercise.judge(2, report).passed


@pytest.mark.parametrize(
    "report", ["", "[]", "true", "[[]]", '[[0, "passed"]]', '[[0, "", 1]]', "[" * 9999, "[{}]"]
)
def test_a_report_that_run_did_not_write_fails(report):
    assert not find("assign").judge(0, report).passed


values = st.recursive(
    st.none() | st.floats() | st.integers() | st.just(10**400) | st.text(max_size=3),
    lambda inner: (
        st.lists(inner, max_size=5) | st.dictionaries(st.sampled_from(["points", "start"]), inner)
    ),
    max_leaves=8,
)


@settings(max_examples=40, deadline=None, derandomize=True, database=None)
@given(values)
def test_no_value_makes_a_check_raise(value):
    for exercise in [e for number in (1, 2, 3) for e in exercise_set(number)]:
        report = json.dumps([[value]] * len(exercise.trial(0).calls or [()]))
        assert exercise.judge(0, report).html(picture=False)


def test_a_broken_definition_is_not_the_learners_fault():
    broken = Function(
        "f", points=1, minutes=1, hints=[], solution=lambda x: 1 / x, inputs=lambda rng: [(0,)]
    )
    with pytest.raises(RuntimeError, match="The solution of f failed"):
        broken.judge(0, run(abs, broken.trial(0)))


def test_any_numbering_and_any_order():
    assert same_clusters([5, 5, 2], [0, 0, 1]) and same_rows([[2], [1]], [[1], [2]])
    assert not same_clusters([0, 0, 0], [0, 0, 1]) and not same_clusters([0, 1, 2], [0, 0, 1])
    assert not same_rows([[1], [1]], [[1], [2]])


def test_each_hint_adds_one_until_they_run_out():
    assert [hint("assign").message.count("Hint ") for _ in range(5)] == [1, 2, 3, 3, 3]


def test_progress_follows_the_last_check():
    check("assign", nearest)
    check("update", means)
    check("update", ...)
    assert progress("02").message.startswith("1 of 9 checks passed, for 3 of 21 points.")
    assert progress().message == progress(2).message


def test_a_misspelt_id_gets_a_suggestion():
    with pytest.raises(ValueError, match="Did you mean 'assign'"):
        check("asign", nearest)


def test_a_solution_that_disagrees_with_its_definitions_is_refused():
    cells = [new_markdown_cell("# Exercises 02 · Title"), new_code_cell("")]
    with pytest.raises(ValueError, match="Expected: first_labels"):
        prepare(new_notebook(cells=cells))


def test_a_change_that_keeps_the_bug_is_an_attempt():
    def reseeds(X, seed):
        return np.array([np.random.default_rng(seed).permutation(column) for column in X.T]).T

    verdict = check("shuffled_reference", reseeds)
    assert verdict.attempted and verdict.mistake == "still linked"
    assert not check("shuffled_reference", find("shuffled_reference").starter).attempted


def test_a_long_example_is_cut_short():
    X = np.arange(200.0).reshape(100, 2)
    total = Function(
        "total", points=1, minutes=1, hints=[], solution=lambda X: X.sum(), inputs=lambda _: [(X,)]
    )
    message = total.judge(0, run(lambda X: 7, total.trial(0))).message
    assert "[4.0, 5.0]]),  # the first 3 of 100" in message and "small example" not in message


def test_a_whole_step_is_named_and_so_is_an_indexed_generator():
    def steps(X, centers):
        yield kl.Step(centers, nearest(X, centers), False, kl.wcss)

    assert "A Step is none" in check("assign", lambda X, centers: next(steps(X, centers))).message
    assert "list(...)" in check("assign", lambda X, centers: steps(X, centers)[0]).message


def test_a_value_of_none_is_not_called_a_function():
    assert "`first_centers` is None" in check("first_centers", None).message
