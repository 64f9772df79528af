"""Time a slider's key press to the next picture, in real JupyterLab: the player beside `interact`.

    python benchmarks/player.py

Both show the same run, worked out beforehand, so only drawing and messages are timed. The clock
starts at the key event, and stops once the browser has painted the frame with the new picture.
"""

import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from statistics import median

from playwright.sync_api import Locator

sys.path.insert(0, str(Path(__file__).parents[1] / "tests" / "browser"))
from lab import chromium, command, jupyterlab

TARGETS = {300: 3, 50_000: 6}
WARM_UP, PRESSES = 4, 24
OURS = """
from sklearn.datasets import make_blobs
from kmeans_lessons.display import player
X, _ = make_blobs({n}, centers=6, cluster_std=2, random_state=0)
shown = player(X, k=6)
shown
"""
PEER = """
import matplotlib.pyplot as plt
from ipywidgets import IntSlider, interact

@interact(index=IntSlider(0, 0, len(shown.run.frames) - 1))
def draw(index):
    frame = shown.run.frames[index]
    plt.scatter(*X.T, c=frame.labels, s=20 if len(X) < 1000 else 2, cmap="tab10", linewidths=0)
    plt.scatter(*frame.centers.T, c="black", marker="X", s=200)
    plt.title(frame.title)
    plt.show()
"""
# What is on show: the player's title, or the peer's image once it has loaded.
STOPWATCH = """output => {
  const onShow = () => {
    const image = output.querySelector("img");
    return output.querySelector(".km-title")?.textContent ?? (image?.complete && image.src);
  };
  const before = onShow();
  window.elapsed = new Promise(done => addEventListener("keydown", ({ timeStamp }) => {
    const look = () => onShow() && onShow() !== before
      ? setTimeout(() => done(performance.now() - timeStamp))  // runs after this frame's paint
      : requestAnimationFrame(look);
    requestAnimationFrame(look);
  }, { capture: true, once: true }));
}"""


def milliseconds(output: Locator, slider: str) -> float:
    """The median time for a press, going to and fro over the first frames, where most changes."""
    output.scroll_into_view_if_needed()
    output.locator(slider).focus()
    keys, times = ["ArrowRight"] * 6 + ["ArrowLeft"] * 6, []
    for press in range(WARM_UP + PRESSES):
        output.page.wait_for_timeout(200)  # let the kernel finish
        output.evaluate(STOPWATCH)
        output.page.keyboard.press(keys[press % len(keys)])
        times.append(output.page.evaluate("elapsed"))
    return median(times[WARM_UP:])


def rows() -> Iterator[tuple[int, float, float]]:
    """For each size: the number of points, our milliseconds and the peer's."""
    with (
        tempfile.TemporaryDirectory() as folder,
        jupyterlab(Path(folder)) as lab,
        chromium() as browser,
    ):
        for n in TARGETS:
            page = lab.run(browser, OURS.format(n=n), PEER).page
            ours, peer = (page.locator(".jp-Cell-outputArea").nth(i) for i in range(2))
            peer.locator("img").wait_for(state="attached")
            yield n, milliseconds(ours, "input[type=range]"), milliseconds(peer, ".noUi-handle")
            command(page, "kernelmenu:shutdown")
            page.close()


if __name__ == "__main__":
    print("| Points | Ours, ms | interact, ms | Ratio | Target |\n" + "|---" * 5 + "|")
    for n, ours, peer in rows():
        target = f"{TARGETS[n]}" + ("" if peer / ours >= TARGETS[n] else ", missed")
        print(f"| {n:,} | {ours:.1f} | {peer:.0f} | {peer / ours:.1f} | {target} |", flush=True)
