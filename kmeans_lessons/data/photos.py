"""Read a learner's own photograph as a small table of red, green and blue."""

import warnings
from io import BytesIO
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageOps, UnidentifiedImageError

FORMATS = ["JPEG", "PNG", "WEBP", "GIF", "BMP"]
MOST_PIXELS = 50_000_000  # in memory at once; a JPEG shrinks as it is read, so may be larger
TOO_LARGE = "This image has too many pixels to open safely. Save a copy of under 50 megapixels."


def read_photo(source: str | Path | bytes, longest_side: int = 640) -> NDArray[np.uint8]:
    """A file's picture as height x width x 3: upright, shrunk to fit, and white where clear."""
    with BytesIO(source) if isinstance(source, bytes) else _path(source).open("rb") as file:
        try:
            # Pillow's warning about size would fire for a phone's JPEG, which `draft` makes small.
            with warnings.catch_warnings(action="ignore", category=Image.DecompressionBombWarning):
                image = Image.open(file, formats=FORMATS)
            image.draft(None, (longest_side, longest_side))
            if image.width * image.height > MOST_PIXELS:
                raise ValueError(TOO_LARGE)
            upright = _on_white(ImageOps.exif_transpose(image))
        except Image.DecompressionBombError:
            raise ValueError(TOO_LARGE) from None
        except UnidentifiedImageError:
            raise ValueError(
                "This is not a JPEG, PNG, WebP, GIF or BMP image. If it is a photo in another "
                "format, such as an iPhone's HEIC, export it as a JPEG first."
            ) from None
        except (OSError, SyntaxError) as error:
            raise ValueError(f"This image is damaged or incomplete: {error}") from None
    upright.thumbnail((longest_side, longest_side))
    return np.array(upright)


def _path(name: str | Path) -> Path:
    """The file that a pasted name means. Windows and macOS may put it in quotation marks."""
    path = Path(str(name).strip().strip("\"'")).expanduser()
    if not path.is_file():
        raise FileNotFoundError(f"There is no file at {path.absolute()}")
    return path


def _on_white(image: Image.Image) -> Image.Image:
    if image.mode.startswith("I"):  # 16-bit grey, which `convert` would clip to white
        image = Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
    paper = Image.new("RGBA", image.size, "white")
    return Image.alpha_composite(paper, image.convert("RGBA")).convert("RGB")
