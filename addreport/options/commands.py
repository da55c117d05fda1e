"""Options that belong to one command, and have no place in the settings."""

from typing import Annotated, Literal

from msgspec import Meta

from .declaring import Options, option

Engine = Literal["pdflatex", "xelatex", "lualatex"]
FigureFormat = Literal["pdf", "eps", "tiff", "png"]


class BuildOptions(Options, frozen=True):
    """Settings"""

    settings: Annotated[
        str | None, option("FILE", "Options in TOML. Default: addreport.toml, if it is here. Flags win.")
    ] = None


class InitOptions(Options, frozen=True):
    """The paper"""

    class_: Annotated[
        str,
        option(
            "NAME", "article, elsarticle, IEEEtran, apa7, thesis or beamer. It sets the width and the type."
        ),
    ] = "article"
    settings: Annotated[str | None, option("FILE", "Start from the options in this TOML file.")] = None


class PaperOptions(Options, frozen=True):
    """The paper"""

    settings: Annotated[
        str | None,
        option("FILE", "The analyses to keep up to date. Default: addreport.toml, if it is there."),
    ] = None
    engine: Annotated[
        Engine | None,
        option("", "TeX engine. By default, the one that the paper names, or that last compiled it."),
    ] = None


class BundleOptions(Options, frozen=True):
    """The archive"""

    out: Annotated[str, option("FILE", "The archive to write, by default submission.zip.")] = "submission.zip"
    figure_files: Annotated[
        tuple[FigureFormat, ...], option("eps,tiff,png", "Also add our figures in these formats.")
    ] = ()
    resolution: Annotated[
        int, Meta(ge=72, le=2400), option("DPI", "Of TIFF and PNG figures, by default 600.")
    ] = 600
    engine: Annotated[
        Engine | None,
        option("", "TeX engine. By default, the one that the paper names, or that last compiled it."),
    ] = None


class ArchiveOptions(Options, frozen=True):
    """The archive of data and code"""

    out: Annotated[str, option("FILE", "The archive to write, by default archive.zip.")] = "archive.zip"
    used_only: Annotated[
        bool, option("", "Pack only the columns and rows that were used, in place of the raw files.")
    ] = False
    doi: Annotated[
        Annotated[str, Meta(pattern=r"^(https://doi\.org/)?10\.[0-9]+/\S+$")] | None,
        option("10.1234/NAME", "The DOI that the repository has reserved, for the availability statement."),
    ] = None
