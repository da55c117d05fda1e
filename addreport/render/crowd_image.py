"""A painted crowd as a PNG file."""

import io

from ..figures.model import Raster


def crowd_png(raster: Raster) -> bytes:
    """With a palette and no transparency, so that TeX copies it into the PDF without decoding it."""
    from PIL import Image

    image = Image.fromarray(raster.pixels)
    image.putpalette(bytes.fromhex("".join(raster.palette)))
    buffer = io.BytesIO()
    image.save(buffer, "PNG", compress_level=1, bits=8)
    return buffer.getvalue()
