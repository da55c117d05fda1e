"""Compiled templates, kept between runs."""

import zlib
from contextlib import suppress
from pathlib import Path

import jinja2
from jinja2.bccache import Bucket

# The folder is someone else's, the disk is full, or the file is damaged: the template is compiled afresh.
_FAULTS = (OSError, RuntimeError, zlib.error)


class TemplateCache(jinja2.BytecodeCache):
    """Files are compressed for the sake of zlib's checksum, since damaged bytecode can crash Python."""

    def load_bytecode(self, bucket: Bucket) -> None:
        with suppress(*_FAULTS):
            bucket.bytecode_from_string(zlib.decompress(_path(bucket).read_bytes()))

    def dump_bytecode(self, bucket: Bucket) -> None:
        with suppress(*_FAULTS):
            _path(bucket).write_bytes(zlib.compress(bucket.bytecode_to_string()))


def _path(bucket: Bucket) -> Path:
    # Jinja makes this folder for the user alone, and refuses one that another has made.
    return Path(jinja2.FileSystemBytecodeCache().directory, f"addreport-{bucket.key}.z")
