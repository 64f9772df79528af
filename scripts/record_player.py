"""Record docs/images/player.gif: the player itself, in Chromium, on the penguins.

    python scripts/record_player.py

The page's clock is moved on by hand, so a slow machine makes the same film.
"""

import sys
from collections.abc import Iterator
from io import BytesIO
from pathlib import Path

import numpy as np
from PIL import Image

import kmeans_lessons as kl
from kmeans_lessons import data
from kmeans_lessons.display import player

sys.path.insert(0, str(Path(__file__).parents[1] / "tests" / "browser"))
from lab import chromium

TICK = 100  # milliseconds for each picture of a glide
GLIDE = 600


def record() -> list[tuple[Image.Image, int]]:
    """Each picture, and the milliseconds for which to show it."""
    penguins = data.penguins()[["flipper_length_mm", "bill_length_mm"]]
    penguins.columns = ["Penguin's flipper length (mm)", "Bill length (mm)"]
    shown = player(penguins, [[175, 35], [180, 55], [190, 40]])
    with chromium() as browser:
        page = browser.new_page(viewport={"width": 1000, "height": 600})
        page.clock.install(time=0)
        page.set_content("<!doctype html>" + shown.stand_in()[0]["text/html"])
        page.add_style_tag(content=".km-hint { display: none }")
        page.clock.pause_at(3600)

        def picture() -> Image.Image:
            return Image.open(BytesIO(page.locator(".km-player").screenshot())).convert("RGB")

        film = [(picture(), 1200)]
        for number, frame in enumerate(shown.run.frames[1:]):
            page.evaluate("document.querySelector('[data-action=next]').click()")
            for _ in range(GLIDE // TICK if frame.kind == "update" else 0):
                page.clock.run_for(TICK + 5)
                film.append((picture(), TICK))
            page.clock.run_for(GLIDE)
            film.append((picture(), 1000 if number < 7 else 450))
    return [*film, (film[-1][0], 2500)]


def in_few_colors(pictures: tuple[Image.Image, ...]) -> Iterator[Image.Image]:
    """The pictures in one palette, chosen by k-means. Pillow's own merges the cells' pale tints."""
    codes = np.stack(pictures) @ np.array([65536, 256, 1], dtype=np.int32)
    used, counts = np.unique(codes, return_counts=True)
    colors = np.column_stack([used >> 16, used >> 8 & 255, used & 255])
    fit = kl.kmeans(colors, 64, n_init=1, random_state=0, weights=counts)
    for picture in codes:
        image = Image.fromarray(fit.labels[used.searchsorted(picture)].astype(np.uint8))
        image.putpalette(fit.centers.round().astype(np.uint8).tobytes())
        yield image


if __name__ == "__main__":
    pictures, durations = zip(*record(), strict=True)
    first, *rest = in_few_colors(pictures)
    path = Path(__file__).parents[1] / "docs" / "images" / "player.gif"
    first.save(path, save_all=True, append_images=rest, duration=durations, loop=0)
    print(f"{path.name}: {path.stat().st_size // 1000} kB")
