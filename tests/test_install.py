"""The installed command, away from the checkout, and the set-up on a machine without TeX."""

import shutil
import sys
import sysconfig
import zipfile
from pathlib import Path

import pytest

from tests.support import COMMAND, IRIS, ROOT, needs, run


def succeed(*command, **more):
    done = run(*command, **more)
    assert done.returncode == 0, done.stdout + done.stderr
    return done


def copy_of_the_project(*names):
    for name in names:
        if (ROOT / name).is_dir():
            shutil.copytree(
                ROOT / name, f"project/{name}", ignore=shutil.ignore_patterns("__pycache__", "out")
            )
        else:
            Path("project").mkdir(exist_ok=True)
            shutil.copy(ROOT / name, "project")
    return Path("project").resolve()


@pytest.mark.parametrize("route", ["wheel", "git"])
def test_the_installed_command_has_its_templates(route):
    project = copy_of_the_project("addreport", "templates", "pyproject.toml", "README.md")
    if route == "wheel":
        shipped = {path.relative_to(project) for path in project.glob("*/**/*") if path.is_file()}
        succeed(sys.executable, "-m", "build", "--wheel", "--no-isolation", "--outdir", "dist", project)
        (source,) = Path("dist").glob("*.whl")
        names = {
            Path(name.replace("addreport/templates", "templates"))
            for name in zipfile.ZipFile(source).namelist()
        }
        assert shipped <= names
    else:
        identity = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"]
        for step in (["init"], ["add", "."], [*identity, "commit", "-m", "Test"]):
            succeed("git", *step, cwd=project)
        source = f"git+{project.as_uri()}"
    flags = ["--no-deps", "--no-build-isolation", "--no-index", "--target", "site"]
    succeed(sys.executable, "-m", "pip", "install", *flags, source)
    shutil.rmtree(project)
    # -S keeps the editable checkout out of reach, while the dependencies stay on the path.
    path = f"{Path('site').resolve()}:{sysconfig.get_path('purelib')}"
    succeed(sys.executable, "-S", "site/bin/addreport", "build", IRIS, "--pdf", env={"PYTHONPATH": path})
    assert "site/addreport/templates" in Path("out/report.d").read_text()


@needs("make", "sh")
def test_make_example_without_tex_writes_the_latex_and_names_the_command():
    project = copy_of_the_project("Makefile", "pyproject.toml", ".ci", "examples")
    (project / ".venv/bin").mkdir(parents=True)
    (project / ".venv/bin/addreport").symlink_to(COMMAND)
    (project / ".venv/installed").touch()
    tools = Path("tools").resolve()
    tools.mkdir()
    for name in ("make", "sh", "id", "env"):
        (tools / name).symlink_to(shutil.which(name))
    (tools / "apt-get").symlink_to(shutil.which("false"))
    done = succeed(tools / "make", "example", cwd=project, env={"PATH": str(tools)})
    assert "TeX is missing. Installing it" in done.stdout
    assert "Run this, then make again" in done.stderr and "texlive-pictures" in done.stderr
    assert (project / "out/report.tex").exists() and not (project / "out/report.pdf").exists()
