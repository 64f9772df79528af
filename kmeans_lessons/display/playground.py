"""The player, under controls for the data set, k, the seeding and the seed."""

from collections.abc import Mapping
from typing import Any

import ipywidgets as widgets
from numpy.typing import ArrayLike

from ..inputs import Floats, as_count
from ..seeding import kmeans_plus_plus, random_centers
from .explore import alert, choice, control_bar, slider
from .frames import Rules
from .player import Bundle, Player, as_plane
from .style import COLORS

SEEDINGS = {"random": random_centers, "k-means++": kmeans_plus_plus}


def playground(
    datasets: Mapping[str, ArrayLike], *, k: int = 3, seeding: str = "random", seed: int = 0
) -> "Playground":
    """Try starts on several tables of two columns. The same settings give the same start."""
    if not (isinstance(datasets, Mapping) and datasets):
        raise ValueError('Give the data sets names, as in playground({"My data": X}).')
    if seeding not in SEEDINGS:
        raise ValueError(f"seeding must be 'random' or 'k-means++', not {seeding!r}.")
    for table in datasets.values():
        as_plane(table)
    return Playground(datasets, as_count(k, "k"), seeding, as_count(seed, "seed", least=0))


class Playground(widgets.VBox):
    """Loads a new start into `.player` whenever one of the `.controls` moves."""

    def __init__(self, datasets: Mapping[str, ArrayLike], k: int, seeding: str, seed: int) -> None:
        self.datasets = datasets
        self.controls = {
            "dataset": choice("Data", list(datasets)),
            "k": slider("k", 1, max(k, len(COLORS)), k),
            "seeding": choice("Seeding", list(SEEDINGS), seeding),
            "seed": slider("Seed", 0, max(seed, 20), seed),
        }
        self.player, self.error = Player(*self._chosen(), Rules()), ""
        self.status = widgets.HTML()
        self.player.observe(self._count_centers, "film")
        bar = control_bar(self.controls.values(), self._restart, self.status)
        super().__init__([bar, self.player])

    def _chosen(self) -> tuple[ArrayLike, Floats]:
        name, k, seeding, seed = (control.value for control in self.controls.values())
        return self.datasets[name], SEEDINGS[seeding](self.datasets[name], k, seed)

    def _count_centers(self, _change: object) -> None:
        """Keep k true when the learner adds or removes a centre, without starting afresh."""
        k = self.controls["k"]
        k.unobserve(self._restart, "value")
        k.value = len(self.player.start)
        k.observe(self._restart, "value")

    def _restart(self, _change: object) -> None:
        try:
            self.player.load(*self._chosen())
            self.error = ""
        except ValueError as error:  # more centres than points
            self.error = str(error)
        self.status.value = alert(self.error)

    def _repr_mimebundle_(self, **options: Any) -> Bundle:
        still, metadata = self.player.stand_in()
        return super()._repr_mimebundle_(**options) | still, metadata
