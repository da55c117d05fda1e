import pytest

from addreport import analyse
from tests.support import EXAMPLES, IRIS, ROOT

# What make quick leaves out, because it compiles, starts other programs or tries very many cases.
SLOW = (
    "output/",
    "render/",
    "figures/test_ink",
    "figures/test_labels",
    "figures/test_scales",
    "figures/test_slides",
    "prepare/test_pages",
    "prepare/test_variants",
    "tidy/test_files",
    "tidy/test_properties",
    "test_asking",
    "test_command",
    "test_docs",
    "test_html",
    "test_install",
    "test_library",
    "test_markdown",
    "test_one_stop",
    "test_word",
)


@pytest.fixture(autouse=True)
def in_a_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session")
def iris():
    return analyse(IRIS)


@pytest.fixture(scope="session")
def rivers():
    return analyse(EXAMPLES / "rivers/SYNTHETIC.TXT")


def pytest_collection_modifyitems(items):
    for item in items:
        if item.path.relative_to(ROOT / "tests").as_posix().startswith(SLOW):
            item.add_marker("slow")
