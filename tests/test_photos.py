"""A learner's photo arrives as small, upright RGB, or gets an error that says what to do."""

from io import BytesIO

import numpy as np
import pytest
from PIL import ExifTags, Image

from kmeans_lessons.data import photos, read_photo
from kmeans_lessons.display.lessons.colours_anomalies_features import your_photo


def saved(image, kind="png", **options):
    file = BytesIO()
    image.save(file, kind, **options)
    return file.getvalue()


def test_a_phone_photo_is_turned_upright_and_shrunk():
    image, exif = Image.new("RGB", (4000, 3000), "blue"), Image.Exif()
    image.paste("red", (0, 0, 2000, 3000))
    exif[ExifTags.Base.Orientation] = 6  # the left side is the top
    photo = read_photo(saved(image, "jpeg", exif=exif))
    assert (photo.shape, photo.dtype) == ((640, 480, 3), np.uint8)
    np.testing.assert_allclose(photo[[0, -1], -1], [[255, 0, 0], [0, 0, 255]], atol=3)


@pytest.mark.parametrize(
    ("mode", "value", "kind", "options", "expected"),
    [
        ("L", 90, "png", {}, [90, 90, 90]),
        ("I;16", 90 * 257, "png", {}, [90, 90, 90]),
        ("1", 1, "bmp", {}, [255, 255, 255]),
        ("LA", (0, 0), "png", {}, [255, 255, 255]),
        ("RGBA", (255, 0, 0, 128), "png", {}, [255, 127, 127]),
        ("P", 0, "gif", {"transparency": 0}, [255, 255, 255]),
        ("CMYK", (0, 255, 255, 0), "jpeg", {}, [255, 0, 0]),
        ("RGB", (1, 2, 3), "webp", {"lossless": True}, [1, 2, 3]),
    ],
)
def test_every_kind_of_pixel_becomes_rgb_on_white(mode, value, kind, options, expected):
    photo = read_photo(saved(Image.new(mode, (3, 2), value), kind, **options))
    assert photo.tolist() == [[expected] * 3] * 2


def test_a_pasted_path_may_have_quotes_and_accents(tmp_path):
    Image.new("RGB", (3, 2)).save(path := tmp_path / "mon été.png")
    assert read_photo(f' "{path}" ').shape == read_photo(f"'{path}'").shape == (2, 3, 3)


def test_errors_name_the_cause(tmp_path):
    whole = saved(Image.effect_mandelbrot((200, 200), (-2, -1, 1, 1), 50), "jpeg")
    for content, cause in [(b"", "not a JPEG"), (b"x,y\n1,2", "HEIC"), (whole[:900], "damaged")]:
        with pytest.raises(ValueError, match=cause):
            read_photo(content)
    for path in [tmp_path, tmp_path / "missing.jpg"]:
        with pytest.raises(FileNotFoundError, match="no file at"):
            read_photo(path)


def test_size_is_limited_but_a_jpeg_is_measured_after_shrinking(monkeypatch):
    monkeypatch.setattr(photos, "MOST_PIXELS", 5000)
    monkeypatch.setattr(Image, "MAX_IMAGE_PIXELS", 8000)
    assert read_photo(saved(Image.new("L", (100, 100)), "jpeg"), 10).shape == (10, 10, 3)
    for side in [100, 200]:
        with pytest.raises(ValueError, match="too many pixels"):
            read_photo(saved(Image.new("L", (side, side))), 10)


def test_the_widget_shows_whichever_photo_was_given_last():
    widget = your_photo(lambda photo, k: (photo[0, :1], np.zeros(photo.shape[:2], int)))
    widget.controls["path"].value = "missing.jpg"
    assert "no file at" in widget.error
    content = memoryview(saved(Image.new("RGB", (3, 2), "red")))
    file = {"name": "a.png", "type": "image/png", "size": 1, "last_modified": 0, "content": content}
    widget.controls["upload"].set_state({"value": [file]})
    assert not widget.error
    assert widget.picture.alt.startswith("A photograph in 1 colour,")
