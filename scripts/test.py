"""Run every check of the project: `python3 scripts/test.py`. Arguments go to pytest."""

import os
import shutil
import subprocess
import sys

from environment import CHECKOUT, prepare, program
from installs import check_git_install, check_wheel

_CHECKS = (("ruff", "check"), ("ruff", "format", "--check"), ("mypy",), ("lint-imports",))
# For each package manager: whether it needs root, and the commands that install ripgrep.
_RIPGREP_INSTALLS = {
    "apt-get": (True, ("update", "install -y ripgrep")),
    "dnf": (True, ("install -y ripgrep",)),
    "apk": (True, ("add ripgrep",)),
    "pacman": (True, ("-S --noconfirm ripgrep",)),
    "zypper": (True, ("install -y ripgrep",)),
    "brew": (False, ("install ripgrep",)),
    "winget": (False, ("install BurntSushi.ripgrep.MSVC",)),
}


def ensure_ripgrep() -> bool:
    """Install ripgrep through the system's package manager, if it is missing."""
    for manager, (needs_root, steps) in _RIPGREP_INSTALLS.items():
        if not shutil.which("rg") and shutil.which(manager):
            sudo = ["sudo"] if needs_root and os.geteuid() != 0 and shutil.which("sudo") else []
            for step in steps:
                passes(*sudo, manager, *step.split())
    if not shutil.which("rg"):
        print("ripgrep is missing; install it and put `rg` on the PATH", file=sys.stderr)
        return False
    return True


def passes(*command: str) -> bool:
    print("==", os.path.basename(command[0]), *command[1:], flush=True)
    return subprocess.run(command, cwd=CHECKOUT, check=False).returncode == 0


def main() -> int:
    environment = prepare("[dev]")
    os.environ["PATH"] = program(environment, "") + os.pathsep + os.environ.get("PATH", "")
    results = {"ripgrep": ensure_ripgrep()}
    for name, *arguments in _CHECKS:
        results[" ".join([name, *arguments])] = passes(program(environment, name), *arguments)
    results["own map"] = passes(program(environment, "mapgen"), "build", "--check")
    results["wheel"] = check_wheel(environment)
    results["install from git"] = check_git_install()
    parallel = "--numprocesses=auto", "--maxprocesses=4", "--dist=worksteal"
    results["pytest"] = passes(program(environment, "pytest"), "-q", *parallel, *sys.argv[1:])
    failed = [name for name, passed in results.items() if not passed]
    if failed:
        print("Failed:", ", ".join(failed), file=sys.stderr)
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
