"""Stops the build of a wheel that would carry a master, or someone's answers."""

import json
import runpy
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class OnlyBlankHomework(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version == "editable":  # which carries no notebook
            return
        is_blank_copy = runpy.run_path(f"{self.root}/eslcourse/files.py")["is_blank_copy"]
        for file in self.build_config.builder.recurse_included_files():
            path = Path(file.path)
            is_homework = path.suffix == ".ipynb" and path.parent.name == "homework"
            if is_homework and not is_blank_copy(json.loads(path.read_bytes())):
                raise ValueError(f"{path} is not a blank student copy; move it, and release again")
