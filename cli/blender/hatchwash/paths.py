"""Resolves Blender's path syntax, and derives the paths of a scene's frames and outputs."""

import os
import re

import bpy

from .prepare import list_cameras
from .program import HatchwashError

TEMPLATE_EXPRESSION = re.compile(r"\{\w+(:[#.]+)?\}")


def make_absolute(path: str) -> str:
    """Resolves `//`, which stands for the directory of the .blend file, and `~`."""
    return os.path.abspath(os.path.expanduser(str(bpy.path.abspath(path))))


def expand_templates(text: str, scene: bpy.types.Scene) -> str:
    """Expands the path templates that this Blender knows, such as {blend_name}. Others, such as {preset}, are kept."""
    render = scene.render

    # Python can reach Blender's template engine only through the render path.
    def expand_expression(match: re.Match[str]) -> str:
        saved_path, render.filepath = render.filepath, f"/{match[0]}/"
        try:
            return os.path.dirname(str(render.frame_path()))[1:]
        except RuntimeError:
            return match[0]
        finally:
            render.filepath = saved_path

    return TEMPLATE_EXPRESSION.sub(expand_expression, text)


def resolve_path(path: str, scene: bpy.types.Scene) -> str:
    return make_absolute(expand_templates(path, scene))


def find_separate_view(render: bpy.types.RenderSettings) -> str:
    """Returns the name of the first view if each view is saved to a file of its own, else an empty string."""
    if not render.use_multiview or render.image_settings.views_format != "INDIVIDUAL":
        return ""
    views = render.stereo_views if render.views_format == "STEREO_3D" else render.views
    names = [str(view.name) for view in views if view.use]
    if len(names) < 2:
        # Whether the file name then has the view's suffix depends on Blender's version.
        raise HatchwashError("Stereoscopy has fewer than two views. Disable it, or set Views Format to Multi-View")
    return names[0]


def list_frames(scene: bpy.types.Scene) -> range:
    return range(scene.frame_start, scene.frame_end + 1, scene.frame_step)


def get_frame_path(scene: bpy.types.Scene, frame: int) -> str:
    try:
        return os.path.abspath(str(scene.render.frame_path(frame=frame, view=find_separate_view(scene.render))))
    except RuntimeError as error:
        raise HatchwashError(f"The render output path is invalid. {error}".strip()) from error


def get_frame_pattern(scene: bpy.types.Scene) -> str:
    """Returns the path of the rendered frames, with one # for each digit of the frame number."""
    if "{camera_name}" in scene.render.filepath and len(list_cameras(scene)) > 1:
        raise HatchwashError("Markers switch the camera, so {camera_name} would split the frames into several "
                             "sequences. Remove it from the render output path")
    # Blender also uses # in path templates, so the number is located by comparing the paths that it generates.
    path = get_frame_path(scene, 1)
    start = len(os.path.commonprefix([path, get_frame_path(scene, 999_999_999)]))
    end = len(os.path.commonprefix([path, get_frame_path(scene, 2)])) + 1
    return path[:start] + "#" * (end - start) + path[end:]


def get_output_path(scene: bpy.types.Scene) -> str:
    """Returns the Output setting. If it is empty or a directory, the video is named after the frames."""
    output = str(scene.hatchwash.output)
    if output and not output.endswith(os.sep):
        return resolve_path(output, scene)
    directory, frame_name = os.path.split(get_frame_pattern(scene))
    video_name = frame_name[:frame_name.rindex("#")].rstrip("#") + "{preset}.mp4"
    return os.path.join(resolve_path(output, scene) if output else directory, video_name)
