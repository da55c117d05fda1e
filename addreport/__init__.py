"""Publication-ready LaTeX reports of descriptive discriminant analysis.

result = addreport.analyse("samples.csv", group="site")
addreport.write_report(result, "out", pdf=True)
"""

import importlib.util
from typing import TYPE_CHECKING, Any

from .errors import InputError, TexError

if TYPE_CHECKING:
    from .api import Prediction, Result, Settings, analyse, analyze, read_settings, write_report
    from .api.archiving import write_archive
    from .api.estimator import DiscriminantAnalysis as DiscriminantAnalysis

__version__ = "0.3.0"
__all__ = [
    "InputError",
    "Prediction",
    "Result",
    "Settings",
    "TexError",
    "analyse",
    "analyze",
    "read_settings",
    "write_archive",
    "write_report",
]


def __getattr__(name: str) -> Any:
    # The numerical libraries load on first use, so that --help and a mistyped option answer at once.
    if name == "DiscriminantAnalysis":
        if not importlib.util.find_spec("sklearn"):
            raise ImportError('DiscriminantAnalysis needs scikit-learn. Install "addreport[sklearn]".')
        from .api.estimator import DiscriminantAnalysis

        return DiscriminantAnalysis
    if name == "write_archive":
        from .api.archiving import write_archive

        return write_archive
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from . import api

    return getattr(api, name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
