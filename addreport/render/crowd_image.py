"""A painted crowd as a PNG file."""

import io
import zlib
from functools import lru_cache

from ..figures.model import Raster


# Several figures, at two widths each, show one crowd.
@lru_cache(maxsize=8)
def crowd_png(raster: Raster) -> bytes:
    """With a palette and no transparency, so that TeX copies it into the PDF without decoding it."""
    from PIL import Image

    image = Image.fromarray(raster.pixels)
    # A full palette gets a byte for each pixel, which compresses faster and better than packed ones.
    image.putpalette(bytes.fromhex("".join(raster.palette)).ljust(3 * 256, b"\0"))
    buffer = io.BytesIO()
    image.save(buffer, "PNG", compress_type=zlib.Z_RLE)
    return buffer.getvalue()
