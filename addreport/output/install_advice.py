"""The commands that install what TeX lacks."""

import shutil
from pathlib import Path
from typing import NamedTuple


class _Package(NamedTuple):
    tex_live: str
    debian: str


# What the report, its fragments and the papers of addreport init ask for.
PACKAGES = {
    "pgfplots.sty": _Package("pgfplots", "texlive-pictures"),
    "tikz.sty": _Package("pgf", "texlive-pictures"),
    "pict2e.sty": _Package("pict2e", "texlive-pictures"),
    "booktabs.sty": _Package("booktabs", "texlive-latex-recommended"),
    "xcolor.sty": _Package("xcolor", "texlive-latex-recommended"),
    "fontspec.sty": _Package("fontspec", "texlive-latex-recommended"),
    "caption.sty": _Package("caption", "texlive-latex-recommended"),
    "bookmark.sty": _Package("bookmark", "texlive-latex-base"),
    "hyperref.sty": _Package("hyperref", "texlive-latex-base"),
    "geometry.sty": _Package("geometry", "texlive-latex-base"),
    "natbib.sty": _Package("natbib", "texlive-latex-base"),
    "mathptmx.sty": _Package("psnfss", "texlive-latex-base"),
    "lmodern.sty": _Package("lm", "lmodern"),
    "ec-lmr10.tfm": _Package("lm", "lmodern"),
    "ptmr7t.tfm": _Package("times", "texlive-fonts-recommended"),
    "ptmr8t.tfm": _Package("times", "texlive-fonts-recommended"),
    "phvr8t.tfm": _Package("helvetic", "texlive-fonts-recommended"),
    "elsarticle.cls": _Package("elsarticle", "texlive-publishers"),
    "IEEEtran.cls": _Package("ieeetran", "texlive-publishers"),
    "apa7.cls": _Package("apa7", "texlive-publishers"),
    "scalerel.sty": _Package("scalerel", "texlive-latex-extra"),
    "threeparttable.sty": _Package("threeparttable", "texlive-latex-extra"),
    "endfloat.sty": _Package("endfloat", "texlive-latex-extra"),
    "csquotes.sty": _Package("csquotes", "texlive-latex-extra"),
    "siunitx.sty": _Package("siunitx", "texlive-science"),
    "biblatex.sty": _Package("biblatex", "texlive-bibtex-extra"),
    "apacite.sty": _Package("apacite", "texlive-bibtex-extra"),
}
_PROGRAMS = {
    "pdflatex": _Package(
        "latex-bin pgfplots pict2e bookmark", "texlive-latex-recommended texlive-pictures lmodern"
    ),
    "xelatex": _Package("xetex", "texlive-xetex"),
    "lualatex": _Package("luahbtex luaotfload", "texlive-luatex"),
    "bibtex": _Package("bibtex", "texlive-base"),
    "makeindex": _Package("makeindex", "texlive-base"),
    "biber": _Package("biber", "biber"),
}
# Any other file, such as a picture or a chapter, is the author's to find.
_PACKAGE_ENDINGS = (".sty", ".cls", ".def", ".ldf", ".fd", ".tfm", ".bst", ".bbx", ".cbx")


def missing_file(file: str) -> str | None:
    if not file.endswith(_PACKAGE_ENDINGS):
        return None
    if file in PACKAGES:
        package = PACKAGES[file]
        return f"The TeX package {package.tex_live} is missing. Install it:\n{_commands(package, file)}"
    lines = [
        f"If {file} is your own or a publisher's, put it beside your .tex or your templates. Otherwise:",
        f"  tlmgr search --global --file /{file}, then tlmgr install with the name that it prints",
    ]
    if shutil.which("apt-get"):
        lines.append(f"  or, with the system's TeX: apt-file search /{file}, then sudo apt-get install")
    return "\n".join(lines)


def missing_program(program: str) -> str:
    package = _PROGRAMS[program]
    if shutil.which("pdflatex"):
        return f"{program} is not installed. Install it:\n{_commands(package)}"
    debian = dict.fromkeys([_PROGRAMS["pdflatex"].debian, package.debian])
    return (
        f"{program} is not installed. Install TeX Live, MacTeX or MiKTeX; on Debian and Ubuntu:\n"
        f"  sudo apt-get install {' '.join(debian)}"
    )


def _commands(package: _Package, file: str = "") -> str:
    """A TeX that came with the system takes its packages from the system, and refuses tlmgr."""
    tlmgr, system = f"tlmgr install {package.tex_live}", None
    if shutil.which("apt-get"):
        system = f"sudo apt-get install {package.debian}"
    elif shutil.which("dnf") and file:
        system = f"sudo dnf install 'tex({file})'"
    is_the_systems = Path(shutil.which("pdflatex") or "").resolve().parent == Path("/usr/bin")
    if system and is_the_systems:
        return f"  {system}\n  or, in TeX Live's own installation: {tlmgr}"
    return f"  {tlmgr}"
