from contextlib import ExitStack
from pathlib import Path

import pytest

from addreport.options import DataOptions
from addreport.read.formats import open_source
from addreport.read.reshape import rearrange
from addreport.tidy import find_header


@pytest.fixture
def opened():
    """Opens a file as a Source, after writing its content if that is given."""
    with ExitStack() as stack:

        def open_(name, content=None, **options):
            if content is not None:
                Path(name).write_bytes(content.encode() if isinstance(content, str) else content)
            reading = DataOptions(**options)
            return rearrange(stack.enter_context(open_source(Path(name), reading, find_header)), reading)

        yield open_
