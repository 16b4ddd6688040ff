"""Gives the Blender scripts their folder: from after `--` on the command line, or else from a file browser."""
import sys
from pathlib import Path
from typing import Any, Callable

import bpy


def with_folder(title: str, action: Callable[[Path], None]) -> None:
    if "--" in sys.argv[:-1]:
        action(Path(sys.argv[sys.argv.index("--") + 1]).resolve())
        return

    def invoke(operator: Any, context: Any, event: Any) -> set[str]:
        context.window_manager.fileselect_add(operator)
        return {"RUNNING_MODAL"}

    def execute(operator: Any, context: Any) -> set[str]:
        action(Path(operator.directory))
        return {"FINISHED"}

    bpy.utils.register_class(type("CLOTHSIM_OT_folder", (bpy.types.Operator,), {
        "bl_idname": "clothsim.folder", "bl_label": title, "invoke": invoke, "execute": execute,
        "__annotations__": {"directory": bpy.props.StringProperty(subtype="DIR_PATH")}}))
    bpy.ops.clothsim.folder("INVOKE_DEFAULT")
