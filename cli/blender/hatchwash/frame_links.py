"""A temporary sequence of symbolic links, one for each frame that Blender has written in the current render.

The program follows this sequence, because the real one may still contain the frames of an earlier render.
"""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager

import bpy

from . import paths


@contextmanager
def link_written_frames(scene: bpy.types.Scene) -> Iterator[str]:
    """Yields the pattern of the links."""
    pattern = paths.get_frame_pattern(scene)
    # The handler runs on the render thread, which must not resolve paths.
    frame_paths = {frame: paths.get_frame_path(scene, frame) for frame in paths.list_frames(scene)}
    with tempfile.TemporaryDirectory(prefix="hatchwash-") as temporary_directory:
        # The directory keeps its name, from which the program may derive {shot}.
        directory = os.path.join(temporary_directory, os.path.basename(os.path.dirname(pattern)))
        os.makedirs(directory, exist_ok=True)

        def link_frame(rendered_scene: bpy.types.Scene, *_: object) -> None:
            if path := frame_paths.pop(rendered_scene.frame_current, None):
                os.symlink(path, os.path.join(directory, os.path.basename(path)))

        handlers = bpy.app.handlers.render_write
        handlers.append(link_frame)
        try:
            yield os.path.join(directory, os.path.basename(pattern))
        finally:
            if link_frame in handlers:  # opening another file removes it
                handlers.remove(link_frame)
