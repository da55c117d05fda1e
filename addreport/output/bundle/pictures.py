"""Pictures without what no page shows: a camera's position, an author's name, a path, other pages."""

from collections.abc import Collection

import pypdfium2

from ..pdf import only_pages

_PNG, _JPEG, _PDF = b"\x89PNG\r\n\x1a\n", b"\xff\xd8", b"%PDF"
# The pixels, and what gives them their size and colour.
_PNG_CHUNKS = b"IHDR PLTE IDAT IEND tRNS gAMA cHRM sRGB iCCP sBIT pHYs bKGD".split()
# Comments, and the segments of applications but JFIF's, the colour profile's and Adobe's.
_JPEG_METADATA = {0xFE, 0xE1, *range(0xE3, 0xEE), 0xEF}
_START_OF_SCAN = 0xDA


def without_metadata(picture: bytes, pages: Collection[int]) -> bytes:
    """pages are those that the paper shows. Any other kind of file comes back as it is."""
    if picture.startswith(_PNG):
        return _bare_png(picture)
    if picture.startswith(_JPEG):
        return _bare_jpeg(picture)
    if picture.startswith(_PDF) and pages:
        try:
            return only_pages(picture, pages)
        except pypdfium2.PdfiumError:
            return picture
    return picture


def _bare_png(png: bytes) -> bytes:
    """A chunk is its length, its type, its data and a checksum, of four bytes each but for the data."""
    kept, start = [_PNG], len(_PNG)
    while start < len(png):
        end = start + int.from_bytes(png[start : start + 4]) + 12
        if png[start + 4 : start + 8] in _PNG_CHUNKS:
            kept.append(png[start:end])
        start = end
    return b"".join(kept)


def _bare_jpeg(jpeg: bytes) -> bytes:
    """Up to the pixels, a segment is a marker of two bytes and then a length that counts itself."""
    kept, start = [_JPEG], len(_JPEG)
    while start + 1 < len(jpeg) and jpeg[start + 1] != _START_OF_SCAN:
        end = start + 2 + int.from_bytes(jpeg[start + 2 : start + 4])
        if jpeg[start + 1] not in _JPEG_METADATA:
            kept.append(jpeg[start:end])
        start = end
    return b"".join([*kept, jpeg[start:]])
