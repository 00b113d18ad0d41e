"""Running Coq's programs."""

import shutil
import subprocess
from functools import cache
from pathlib import Path

from verify.errors import InputError, Undecided

INSTALL = (
    "this needs Coq and MathComp: sudo apt-get install --no-install-recommends "
    "coq libcoq-mathcomp-ssreflect libcoq-mathcomp-zify"
)
_PROGRAMS = ("coqc", "coqdep", "coqchk")


class Rejected(Exception):
    """Coq did not accept a file. The message is Coq's own."""


def installed() -> bool:
    return all(map(shutil.which, _PROGRAMS))


def run(program: str, *arguments: str, folder: Path) -> str:
    """All that the program prints."""
    if not installed():
        raise InputError(INSTALL)
    done = subprocess.run(
        [program, *arguments],
        cwd=folder,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        errors="replace",
    )
    if done.returncode < 0:
        raise Undecided(f"{program} was stopped by signal {-done.returncode}")
    if done.returncode:
        complaint = " ".join(done.stdout[-1500:].split())
        if "Cannot find a physical path" in complaint and "mathcomp" in complaint:
            raise InputError(INSTALL)
        raise Rejected(complaint)
    return done.stdout


@cache
def version() -> str:
    return run("coqc", "--print-version", folder=Path()).split()[0]


@cache
def fingerprint() -> str:
    """Changes when Coq or MathComp is installed again, which voids all compiled files."""
    home = Path(run("coqc", "-where", folder=Path()).strip())
    libraries = [home / "theories", *sorted(home.glob("user-contrib/mathcomp/*"))]
    return repr([version(), *((str(each), each.stat().st_mtime_ns) for each in libraries)])
