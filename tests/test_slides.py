"""Where a lesson is cut into slides."""

from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from kmeans_lessons.classroom.slides import divide_into_slides
from kmeans_lessons.display.picture import Picture, figure


def text(lines, ending=""):
    return new_markdown_cell("\n".join(["- a line"] * lines) + ending)


def picture(inches):
    data, metadata = Picture(figure(height=inches)[0], "")._repr_mimebundle_()
    return new_code_cell("show()", outputs=[new_output("display_data", data, metadata=metadata)])


def kinds(*cells):
    notebook = new_notebook(cells=list(cells))
    divide_into_slides(notebook)
    return [cell.metadata["slideshow"]["slide_type"] for cell in notebook.cells]


def test_a_heading_starts_a_slide_and_other_cells_are_revealed_in_turn():
    section = new_markdown_cell("## A section"), text(5), text(2)
    assert kinds(text(8), *section) == ["slide", "slide", "fragment", "fragment"]


def test_pictures_share_a_slide_only_if_they_fit():
    assert kinds(picture(3), picture(3)) == ["slide", "fragment"]
    assert kinds(picture(4), picture(4)) == ["slide", "slide"]


def test_a_question_stays_with_its_widget():
    assert kinds(text(3), text(9), picture(4)) == ["slide", "fragment", "slide"]
    question = text(7, "\n\n> **Try it.** Move it.")
    assert kinds(text(3), question, picture(4)) == ["slide", "slide", "fragment"]


def test_no_line_is_left_on_a_slide_of_its_own():
    assert kinds(text(12), text(14), text(1)) == ["slide", "slide", "fragment"]


def test_a_sources_own_choice_is_kept():
    notes = new_markdown_cell("Pause here.", metadata={"slideshow": {"slide_type": "notes"}})
    assert kinds(text(8), notes) == ["slide", "notes"]
