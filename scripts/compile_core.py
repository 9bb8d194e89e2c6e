"""Compiles the core with Cython, if this machine can. `make setup` runs it, and so does every install.

With --sanitize FOLDER it builds into that folder under AddressSanitizer instead, for `make fuzz`.
"""

import argparse
import os
import runpy
import shutil
import sys
import tempfile
from importlib.util import source_hash
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
CORE = runpy.run_path(str(ROOT / "arena" / "compiled.py"))
# Types come from the .pxd files alone. Every index stays checked, and so does every use of None.
DIRECTIVES = {"language_level": 3, "annotation_typing": False, "boundscheck": True, "nonecheck": True}
# A fused multiply-add rounds differently from Python, and both forms must give the same figures.
FLAGS = ["-g0", "-O2", "-ffp-contract=off"]
SANITIZE = ["-g", "-O1", "-ffp-contract=off", "-fsanitize=address,undefined", "-fno-sanitize-recover=all"]


def compile_core() -> Path | None:
    """The folder of compiled modules, made now if need be. None where the core is to be interpreted."""
    if CORE["switched_off"]():
        return None
    folder = Path(CORE["folder"]())
    if not folder.is_dir():
        if not can_compile():
            print("No working C compiler with Python's headers: gin-arena will run interpreted.", file=sys.stderr)
            return None
        print("Compiling the core, which takes about a minute...", file=sys.stderr)
        build(folder, CORE["MODULES"], FLAGS, ROOT / "build" / "core")
        for old in set(folder.parent.iterdir()) - {folder}:
            shutil.rmtree(old, ignore_errors=True)
    return folder


def can_compile() -> bool:
    from setuptools import Extension
    from setuptools.errors import BaseError, CCompilerError

    with tempfile.TemporaryDirectory() as scratch:
        source = Path(scratch, "probe.c")
        source.write_text("#include <Python.h>\n")
        try:
            _build_extensions([Extension("probe", [str(source)])], Path(scratch))
        except (BaseError, CCompilerError):
            return False
    return True


def build(folder: Path, modules: tuple[str, ...], flags: list[str], work: Path) -> None:
    """`folder` appears whole or not at all. What is unchanged since the last build in `work` is not made again."""
    from Cython.Build import cythonize
    from setuptools import Extension

    os.chdir(ROOT)
    # Cython does not see that a module depends on the types that its own .pxd imports.
    work /= source_hash(b"".join(Path(path).read_bytes() for path in CORE["sources"]() if path.endswith(".pxd"))).hex()
    for old in set(work.parent.glob("*")) - {work}:
        shutil.rmtree(old, ignore_errors=True)
    extensions = [
        Extension(name, [name.replace(".", "/") + ".py"], extra_compile_args=flags, extra_link_args=flags)
        for name in modules
    ]
    made = _build_extensions(
        cythonize(extensions, build_dir=str(work), compiler_directives=DIRECTIVES, quiet=True), work
    )
    staged = Path(tempfile.mkdtemp(dir=work), "modules")
    staged.mkdir()
    for path in made:
        shutil.copy(path, staged / ".".join(path.relative_to(work / "lib").parts))
    shutil.rmtree(folder, ignore_errors=True)
    folder.parent.mkdir(exist_ok=True)
    staged.rename(folder)
    staged.parent.rmdir()


def _build_extensions(extensions: list, work: Path) -> list[Path]:
    from setuptools import Distribution

    command = Distribution({"ext_modules": extensions}).get_command_obj("build_ext")
    command.build_lib, command.build_temp, command.parallel = str(work / "lib"), str(work / "objects"), True
    command.ensure_finalized()
    command.run()
    return [Path(path) for path in command.get_outputs()]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sanitize", type=Path, metavar="FOLDER")
    if target := parser.parse_args().sanitize:
        build(target.resolve(), CORE["REFEREE_MODULES"], SANITIZE, ROOT / "build" / "sanitize")
    else:
        compile_core()
