"""What a player leaves in a saved notebook: a picture, and a replay that needs no kernel."""

import json
from pathlib import Path
from typing import Any

import numpy as np

from ..inputs import Floats
from .frames import Run, figures
from .picture import UNDER_A_STILL, Picture, figure, styled
from .plots import draw_cells, draw_centers, draw_points
from .style import INK, color, literal

SCRIPT = Path(__file__).with_name("player.js").read_text(encoding="utf-8")
STYLE_SHEET = Path(__file__).with_name("player.css").read_text(encoding="utf-8")
SHAPE = np.array([1.7, 1])  # a picture's width and height
LARGEST_REPLAY = 200_000  # characters of data; a bigger run is saved as its picture alone


def replay_html(picture: Picture, state: dict[str, Any]) -> str:
    """The picture, which a viewer that runs scripts replaces with the player itself."""
    still = picture.html + UNDER_A_STILL
    data = json.dumps([state, STYLE_SHEET], separators=(",", ":")).replace("<", r"\u003c")
    if len(data) > LARGEST_REPLAY:
        return still
    script = f"(() => {{\n{SCRIPT}\nreplay(document.currentScript.parentElement, ...{data});\n}})()"
    return f"<div>{still}<script>{script}</script></div>"


@styled
def whole_run(X: Floats, scene: dict[str, Any], run: Run) -> Picture:
    """Where the run ends, the paths of its centres, and its cost on the way."""
    first, last, names = run.frames[0], run.frames[-1], scene["names"]
    if last.cost is None:
        fig, ax = figure()
        draw_frame(ax, X, scene, run, 0)
        return Picture(fig, " ".join([f"{len(X):,} points in no cluster yet.", *run.problems]))
    fig, (ax, curve) = figure(2, height=3.6, width_ratios=[3, 2])
    for j, path in enumerate(np.stack([frame.centers for frame in run.frames], axis=1)):
        ax.plot(*path.T, "o-", color=INK, markerfacecolor=color(j), linewidth=1.2, markersize=5)
    draw_frame(ax, X, scene, run, -1)
    costs = [frame.cost or 0 for frame in run.frames[1:]]
    curve.plot(range(1, len(run.frames)), costs, ".-", color=INK, linewidth=1.5, clip_on=False)
    story = f"{run.cost_name} from {figures(costs[0])} to {figures(costs[-1])}"
    curve.set(title=story, xlabel="half-step", ylim=(min(0, *costs), None))
    curve.locator_params(axis="x", integer=True)
    alt = (
        f"{len(X):,} points, {names[1]} against {names[0]}, and the paths of {len(first.centers)} "
        f"centres over {len(costs)} half-steps, which take the {story}."
    )
    return Picture(fig, " ".join([alt, *run.problems]))


def draw_frame(ax: Any, X: Floats, scene: dict[str, Any], run: Run, index: int) -> None:
    """One frame of a run, to scale, with the same things in view as in the player."""
    frame, names, corners = run.frames[index], scene["names"], np.array(scene["corners"])
    reach = 0.57 * SHAPE * ((np.ptp(corners, axis=0) / SHAPE).max() or 1)
    low, high = corners.mean(axis=0) - reach, corners.mean(axis=0) + reach
    draw_points(ax, X, None if frame.cost is None else frame.labels)
    if len(frame.centers):
        draw_centers(ax, frame.centers)
    ax.set(title=frame.title, xlabel=literal(names[0]), ylabel=literal(names[1]), aspect="equal")
    ax.set(xlim=(low[0], high[0]), ylim=(low[1], high[1]))
    if run.cells and frame.cost is not None:
        draw_cells(ax, frame.centers)
