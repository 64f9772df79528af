"""The workbench: five steps from a file to saved clusters."""

import warnings
from pathlib import Path
from typing import Any

import ipywidgets as widgets
import pandas as pd

from .. import data
from ..display.evidence import plot_evidence
from ..display.explore import choice, slider
from ..display.picture import UNDER_A_STILL
from . import files, report
from .analysis import Analysis
from .controls import ColumnPicker, Status, bar, button, step, text_box
from .recipe import FENCES, METHODS, SCALINGS, Recipe, call

MOST_COLUMNS = 200


class Workbench(widgets.VBox):
    """Cluster a file, or the penguins if none is named. `options` go to `read_table`."""

    def __init__(self, path: str | Path = "", **options: Any) -> None:
        self.path = text_box("file", str(path), "its name; empty for the penguins")
        self.options = text_box("options", call("", **options)[1:-1], "only if a message asks")
        self.upload = widgets.FileUpload(description="Upload", layout={"width": "9em"})
        self.winsorize, self.scaling = choice("winsorize", FENCES), choice("scale", list(SCALINGS))
        self.method, self.k_max = choice("method", list(METHODS)), choice("largest k", [10, 20, 30])
        self.k, self.target = slider("k", 1, 10, 1), text_box("save as", "", "a new .csv file")
        self.k.continuous_update = False
        self.reading, self.weighing, self.fitting, self.saving = (Status() for _ in range(4))
        self.preview, self.rows, self.evidence, self.result, self.listing = (
            widgets.HTML() for _ in range(5)
        )
        self.columns = widgets.Box()
        recipe = [self.winsorize, self.scaling, self.method, self.k_max]
        source = bar(self.path, self.options, button("Read", self.read), self.upload)
        go = button("Find clusters", self.find)
        self.steps = [
            step("1 · The file", source, self.reading, self.preview),
            step("2 · The recipe", self.columns, self.rows, bar(*recipe, go), self.weighing),
            step("3 · Are there clusters?", self.evidence, self.k, self.fitting),
            step("4 · The clusters", self.result),
            step(
                "5 · Keep them",
                bar(self.target, button("Save", self.save)),
                self.saving,
                self.listing,
            ),
        ]
        super().__init__(self.steps)
        for control in recipe:
            control.observe(self._recipe_changed, "value")
        self.upload.observe(self._uploaded, "value")
        self.k.observe(self.cluster, "value")
        self.read()
        if not (path or self.error):
            self.find()

    @property
    def error(self) -> str:
        """Whatever has stopped a step."""
        return self.reading.error or self.weighing.error or self.fitting.error or self.saving.error

    @property
    def recipe(self) -> Recipe:
        """The choices as they stand."""
        settings = self.winsorize.value, self.scaling.value, self.method.value
        return Recipe(*self.picker.chosen(), *settings)

    @property
    def labelled(self) -> pd.DataFrame:
        """The table with its cluster column."""
        self._need_clusters()
        return self.analysis.labelled(self.clusters.labels)

    @property
    def code(self) -> str:
        """Python that gives the same clusters."""
        self._need_clusters()
        return self.recipe.code(self.table, self.k.value, self.loading)

    def read(self, _event: object = None) -> None:
        """Step 1: read the file and review its columns."""
        self._reach(1)
        self.preview.value, path = "", self.path.value.strip().strip("\"'")
        with self.reading.working("Reading"), warnings.catch_warnings(action="ignore"):
            options = files.reading_options(self.options.value)  # its warnings are in its notes
            self.table = data.read_table(path, **options) if path else data.penguins()
            self.loading = call("data.read_table", path, **options) if path else "data.penguins()"
            if self.table.shape[1] > MOST_COLUMNS:
                raise ValueError(
                    f"The table has {self.table.shape[1]:,} columns, and the workbench takes "
                    f"{MOST_COLUMNS}. Reduce them first, as in lesson 10."
                )
            self.stem = Path(path or "penguins").name.partition(".")[0]
            self.preview.value = report.preview(self.table)
            self.picker = ColumnPicker(self.table, self._recipe_changed)
            self.columns.children = [self.picker]
            self._recipe_changed()

    def find(self, _event: object = None) -> None:
        """Steps 2 and 3: prepare the columns, weigh the evidence, and go on with its k."""
        self._reach(2)
        with self.weighing.working("Weighing the evidence"):
            self.analysis = Analysis(self.table, self.recipe)
            self.choice = self.analysis.evidence(self.k_max.value, self.weighing.count)
            advice = report.paragraphs(report.reading_of(self.choice, self.method.value))
            self.evidence.value = plot_evidence(self.choice).html + advice
            self.k.max, self.k.value = len(self.choice.fits), self.choice.k
            self._reach(3)
        self.cluster()

    def cluster(self, _event: object = None) -> None:
        """Step 4: fit the chosen k, and describe the clusters."""
        if self.reached < 3:
            return
        if self.k.value == 1:
            return self._reach(3)
        with self.fitting.working("Clustering, and testing stability"):
            self.clusters = self.analysis.clusters(self.k.value, self.fitting.count)
            notes = report.cautions(self.clusters, self.choice) + self.clusters.notes
            self.picture = report.picture(self.analysis, self.clusters)
            self.result.value = (
                self.picture.html
                + report.paragraphs(notes)
                + report.profiles(self.analysis, self.clusters)
            )
            self._reach(5)
            self.target.value = str(files.free_path(f"{self.stem}-clusters.csv"))
            self.listing.value = report.listing(self.code)
        if self.fitting.error:
            self._reach(3)

    def save(self, _event: object = None) -> None:
        """Step 5: write the whole table, with its cluster column, to a new file."""
        with self.saving.working("Saving") as said:
            path = Path(self.target.value.strip()).expanduser()
            files.save(self.labelled, path)
            said.append(f"Saved all {len(self.table):,} rows to {path}.")

    def _uploaded(self, _change: object) -> None:
        for file in self.upload.value:
            with self.reading.working("Uploading"):
                self.path.value = str(files.keep_upload(file["name"], bytes(file["content"])))
            if not self.reading.error:
                self.options.value = ""  # they were for the last file
                self.read()

    def _recipe_changed(self, _change: object = None) -> None:
        self._reach(2)
        self.rows.value = report.rows_used(self.recipe.complete(self.table))

    def _reach(self, last: int) -> None:
        """Show the steps up to this one. The later ones are out of date."""
        self.reached = last
        for number, box in enumerate(self.steps, 1):
            box.layout.display = None if number <= last else "none"
        self.saving.value = self.saving.error = ""
        if last < 3:
            for status in self.weighing, self.fitting:
                status.value = status.error = ""

    def _need_clusters(self) -> None:
        if self.reached < 5:
            raise ValueError("There are no clusters yet. Press Find clusters, with k above 1.")

    def _repr_mimebundle_(self, **options: Any) -> dict[str, Any]:
        parts = {1: self.preview, 3: self.evidence, 4: self.result}
        still = "".join(part.value for number, part in parts.items() if number <= self.reached)
        still += UNDER_A_STILL
        bundle = super()._repr_mimebundle_(**options)
        if self.reached > 3:  # for viewers that show no HTML
            bundle[self.picture.mime] = self.picture.base64
        return bundle | {"text/html": still, "text/plain": "The workbench"}
