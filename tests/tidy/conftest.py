import pytest

from addreport.read import delimited, source
from addreport.tidy import store


@pytest.fixture(params=["whole", "streamed"])
def in_pieces(request, monkeypatch):
    """Makes small files take the path of very large ones."""
    if request.param == "streamed":
        for module in (delimited, source):
            monkeypatch.setattr(module, "head_rows", lambda _: 12)
        monkeypatch.setattr(delimited, "_BLOCK_SIZE", 90)
        monkeypatch.setattr(store, "_MEMORY_BYTES", 400)
