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
    image.putpalette(bytes.fromhex("".join(raster.palette)))
    buffer = io.BytesIO()
    image.save(buffer, "PNG", compress_type=zlib.Z_RLE, bits=8)
    return buffer.getvalue()
