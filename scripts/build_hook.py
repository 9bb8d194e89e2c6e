"""Hatch's hook, which puts the compiled core in a wheel when this machine can make it."""

import runpy
from pathlib import Path
from typing import Any

from Cython.Compiler.Errors import CompileError
from hatchling.builders.hooks.plugin.interface import BuildHookInterface
from setuptools.errors import BaseError, CCompilerError


class CompileCore(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        try:
            folder = runpy.run_path(str(Path(self.root, "scripts", "compile_core.py")))["compile_core"]()
        except (BaseError, CCompilerError, CompileError, OSError) as error:  # A later Cython, or a read-only folder.
            self.app.display_warning(f"The core did not compile, so gin-arena will run interpreted: {error}")
            return
        if folder is not None and version != "editable":
            build_data["force_include"][str(folder)] = f"arena/_compiled/{folder.name}"
            build_data.update(pure_python=False, infer_tag=True)
