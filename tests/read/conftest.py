from contextlib import ExitStack
from pathlib import Path

import pytest

from addreport.options import DataOptions, validate
from addreport.read.formats import open_source
from addreport.tidy import find_header


@pytest.fixture
def opened():
    """Opens a file as a Source, after writing its content if that is given."""
    with ExitStack() as stack:

        def open_(name, content=None, sheet_option="sheet", **options):
            if content is not None:
                Path(name).write_bytes(content.encode() if isinstance(content, str) else content)
            reading = validate(DataOptions, options)
            return stack.enter_context(open_source(Path(name), reading, find_header, sheet_option))

        yield open_
