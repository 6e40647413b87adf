"""Long-running tasks, one at a time. Each is a generator that yields status text while it waits, and returns messages.

A task holds a scene's name rather than the scene, because undo can invalidate the reference while it waits. With
`blocking`, rendering blocks Blender, as scripts require.
"""

import os
import time
from collections.abc import Generator
from contextlib import closing, suppress
from dataclasses import dataclass
from pathlib import Path

import bpy
from bpy.app.handlers import persistent

from . import command, frame_links, paths, prepare, program, shot_profile
from .program import Command, HatchwashError

Task = Generator[str, None, list[str]]
PREVIEW_IMAGE_NAME = "Hatchwash Preview"
RENDER_RESULT_STEM = "hatchwash-passes"
FOLLOW_STALL_SECONDS = 30


@dataclass
class State:
    task: Task | None = None
    status: str = ""
    rendered_frame: tuple[str, int] | None = None  # the scene name and frame that Render Result contains
    render_complete: bool = False


state = State()


def cancel_task() -> None:
    task, state.task = state.task, None
    if task:
        task.close()


@persistent
def reset_render_state(*_: object) -> None:
    state.rendered_frame, state.render_complete = None, False


@persistent
def record_rendered_frame(scene: bpy.types.Scene, *_: object) -> None:
    state.rendered_frame = scene.name, scene.frame_current


@persistent
def record_render_completion(*_: object) -> None:
    state.render_complete = True


def render_scene(scene_name: str, animation: bool, blocking: bool) -> Generator[str, None, None]:
    reset_render_state()
    try:
        bpy.ops.render.render("EXEC_DEFAULT" if blocking else "INVOKE_DEFAULT", animation=animation, scene=scene_name)
    except RuntimeError as error:
        raise HatchwashError(str(error).strip()) from error
    while bpy.app.is_job_running("RENDER"):
        yield "Rendering. Press Esc to cancel"
    if not state.render_complete:
        raise HatchwashError("The render did not complete")


def get_render_result_path(scene: bpy.types.Scene) -> str:
    """Returns the file that save_render_result() writes. Blender appends a suffix if views are saved separately."""
    view_name = paths.find_separate_view(scene.render)
    suffix = scene.render.views[view_name].file_suffix if view_name else ""
    return os.path.join(bpy.app.tempdir, f"{RENDER_RESULT_STEM}{suffix}.exr")


def save_render_result(scene: bpy.types.Scene) -> None:
    expected_file = Path(get_render_result_path(scene))
    expected_file.unlink(missing_ok=True)
    image = next(image for image in bpy.data.images if image.type == "RENDER_RESULT")
    try:
        image.save_render(os.path.join(bpy.app.tempdir, f"{RENDER_RESULT_STEM}.exr"), scene=scene)
    except RuntimeError as error:
        # Blender raises an error after saving separate views, although it has written them.
        if not (paths.find_separate_view(scene.render) and expected_file.exists()):
            raise HatchwashError(f"Cannot save the render result; render the frame again. {error}".strip()) from error


def list_image_editors() -> list[bpy.types.Area]:
    windows = bpy.context.window_manager.windows
    return [area for window in windows for area in window.screen.areas if area.ui_type == "IMAGE_EDITOR"]


def rank_image_editor(editor: bpy.types.Area) -> tuple[bool, int]:
    """A sort key that prefers an editor showing a render or a preview, then the largest."""
    image = editor.spaces.active.image
    shows_render = bool(image and (image.type == "RENDER_RESULT" or image.name == PREVIEW_IMAGE_NAME))
    return shows_render, editor.width * editor.height


def show_preview(path: str) -> None:
    image = bpy.data.images.get(PREVIEW_IMAGE_NAME) or bpy.data.images.load(path)
    image.name, image.filepath = PREVIEW_IMAGE_NAME, path
    image.reload()
    if bpy.app.background:
        return
    if not list_image_editors():
        bpy.ops.render.view_show("INVOKE_DEFAULT")
    if editors := list_image_editors():
        max(editors, key=rank_image_editor).spaces.active.image = image


def preview_frame(scene_name: str, blocking: bool) -> Task:
    """Stylizes the current frame. The passes come from Render Result, else the frame's file, else a new render."""
    scene = bpy.data.scenes[scene_name]
    input_path = paths.get_frame_path(scene, scene.frame_current)
    in_memory = state.rendered_frame == (scene_name, scene.frame_current)
    on_disk = not in_memory and os.path.exists(input_path) and os.path.getsize(input_path) > 0
    if not on_disk:
        prepare.check_render_has_passes(scene)
        input_path = get_render_result_path(scene)
    preview_path = os.path.join(bpy.app.tempdir, "hatchwash-preview.png")
    preview_command = command.create_preview_command(scene, preview_path).with_arguments(input_path)
    if not on_disk:
        if not in_memory:
            yield from render_scene(scene_name, animation=False, blocking=blocking)
        scene = bpy.data.scenes[scene_name]
        save_render_result(scene)
        if not command.has_option(preview_command.arguments, "--shot", "--view-layer", "--stereo-view"):
            preview_command = preview_command.with_arguments(*shot_profile.list_profile_options(scene, input_path))
    messages = yield from program.run_command(preview_command)
    show_preview(preview_path)
    return [message for message in messages if preview_path not in message]


def check_before_rendering(scene: bpy.types.Scene, shot_command: Command) -> Generator[str, None, None]:
    """Raises the errors that would otherwise appear only after the whole shot has rendered."""
    prepare.check_render_has_passes(scene)
    if not getattr(scene.render, "save_output", True):
        raise HatchwashError("The frames would not be saved. Enable Output in the Output properties")
    # The program validates the options, the presets and the output format before it opens the input.
    missing_pattern = os.path.join(bpy.app.tempdir, "hatchwash-not-rendered.####.exr")
    try:
        yield from program.run_command(shot_command.with_arguments(missing_pattern, "--dry-run"))
    except HatchwashError as error:
        if error.exit_code != program.EXIT_INPUT_ERROR:
            raise


def run_until_stalled(follower: Task) -> Task:
    """Returns no messages if the progress stops, as it does when the program waits for a frame that it cannot read."""
    last_status, deadline = None, 0.0
    try:
        while (status := next(follower)) != last_status or time.monotonic() < deadline:
            if status != last_status:
                last_status, deadline = status, time.monotonic() + FOLLOW_STALL_SECONDS
            yield status
    except StopIteration as stop:
        return list(stop.value)
    return []


def render_and_follow(scene_name: str, shot_command: Command, blocking: bool) -> Task:
    """Renders the animation while the program draws each written frame. Returns no messages if the program fails."""
    with (frame_links.link_written_frames(bpy.data.scenes[scene_name]) as pattern,
          closing(program.run_command(shot_command.with_arguments(pattern, "--follow"))) as follower):
        yield next(follower)
        yield from render_scene(scene_name, animation=True, blocking=blocking)
        with suppress(HatchwashError):
            return (yield from run_until_stalled(follower))
    return []


def stylize_shot(scene_name: str, render_first: bool, blocking: bool) -> Task:
    scene = bpy.data.scenes[scene_name]
    pattern, shot_command = paths.get_frame_pattern(scene), command.create_shot_command(scene)
    view_name = paths.find_separate_view(scene.render)
    follow_messages = []
    if render_first:
        # Without Overwrite, Blender skips frames, for which the program would wait in vain.
        can_follow = scene.render.use_overwrite
        yield from check_before_rendering(scene, shot_command)
        if can_follow:
            follow_messages = yield from render_and_follow(scene_name, shot_command, blocking)
        else:
            yield from render_scene(scene_name, animation=True, blocking=blocking)
    # --follow takes the shot profile from the first frames. This run draws again only if the whole shot has another.
    if follow_messages:
        shot_command = shot_command.with_arguments("--skip-existing")
    messages = yield from program.run_command(shot_command.with_arguments(pattern))
    if follow_messages and messages[-1].endswith("is up to date; skipped"):
        messages = follow_messages
    return [f"Stylized only the view '{view_name}'", *messages] if view_name else messages


HANDLERS = (("load_pre", reset_render_state), ("render_init", reset_render_state),
            ("render_cancel", reset_render_state), ("render_post", record_rendered_frame),
            ("render_complete", record_render_completion))
