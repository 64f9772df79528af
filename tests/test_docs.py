"""The reference pages and the lecturer's guide say what the package and the lessons do."""

import doctest
import inspect
import re
from importlib import import_module
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PARTS = ["", ".estimators", ".data", ".display", ".practice", ".workbench"]
PUBLIC = [
    (name, getattr(module, name))
    for module in (import_module(f"kmeans_lessons{part}") for part in PARTS)
    for name in module.__all__
]
NUMBERS = [f"{number:02}" for number in range(1, 15)]


def page(name):
    return (ROOT / "docs" / f"{name}.md").read_text(encoding="utf-8")


def lesson(number):
    [source] = (ROOT / "notebooks/src").glob(f"{number}-*.py")
    return source.read_text(encoding="utf-8")


@pytest.mark.parametrize("name", ["api", "cheat-sheet"])
def test_the_examples_give_what_they_show(name):
    failed, tried = doctest.testfile(
        str(ROOT / "docs" / f"{name}.md"), module_relative=False, encoding="utf-8", verbose=False
    )
    assert tried
    assert not failed


def test_the_api_page_has_every_public_name():
    mentioned = set(re.findall(r"`(\w+)[(`]", page("api")))
    assert {name for name, _ in PUBLIC} - mentioned == set()


def test_the_api_page_gives_real_arguments_and_defaults():
    public = dict(PUBLIC)
    calls = re.findall(r"`(\w+)\(([^`]+)\)`", page("api"))
    calls = [(name, text) for name, text in calls if name in public and "kl." not in text]
    assert calls
    for name, arguments in calls:
        parameters = inspect.signature(public[name]).parameters
        for argument in arguments.replace("*", "").split(", "):
            key, _, default = argument.partition("=")
            assert key in parameters, name
            assert default.replace('"', "'") in ("", repr(parameters[key].default)), name


@pytest.mark.parametrize("number", NUMBERS)
def test_a_lessons_plan_fills_fifty_minutes_with_its_real_sections(number):
    plan = page("teaching").split(f"\n### {number} · ")[1].split("\n#")[0]
    rows = re.findall(r"^\| (\d+)–(\d+) \| (.+) \|$", plan, re.MULTILINE)
    starts, ends, activities = zip(*rows, strict=True)
    assert (*starts, "50") == ("0", *ends)
    named = re.findall(r"\*(.+?)\*", " ".join(activities))
    assert named
    assert set(named) <= set(re.findall(r"^# ## (.+)", lesson(number), re.MULTILINE))


def test_the_glossary_is_in_order_and_names_a_lesson_that_uses_each_term():
    rows = re.findall(r"^\| \*\*(.+?)\*\*.*\| (\d\d) \|$", page("glossary"), re.MULTILINE)
    assert rows
    terms = [term.lower() for term, _ in rows]
    assert terms == sorted(set(terms))
    for term, number in rows:
        assert term.lower() in lesson(number).lower().replace("\n# ", " "), (term, number)
