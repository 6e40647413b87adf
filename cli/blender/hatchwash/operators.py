"""The panel's buttons, which are also the scripting API, bpy.ops.hatchwash."""

import contextlib
import time

import bpy
from bpy.props import BoolProperty, IntProperty, StringProperty

from . import command, parameters, prepare, rest_position, tasks
from .program import HatchwashError

POLL_INTERVAL_SECONDS = 0.1


class HATCHWASH_OT_prepare(bpy.types.Operator):
    """Enable the passes, multilayer EXR output and the rest position. Repeat after changing the engine or materials"""

    bl_idname = "hatchwash.prepare"
    bl_label = "Prepare Scene"
    bl_options = {"REGISTER", "UNDO"}

    sharp: BoolProperty(
        name="Turn off motion blur and depth of field", options={"SKIP_SAVE"},
        description="Both blur the passes, and so the lines")

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> set[str]:
        if not prepare.list_enabled_blur_properties(context.scene):
            return self.execute(context)
        self.sharp = True
        return set(context.window_manager.invoke_props_dialog(self))

    def draw(self, context: bpy.types.Context) -> None:
        self.layout.prop(self, "sharp")

    def execute(self, context: bpy.types.Context) -> set[str]:
        skipped_materials = prepare.prepare_scene(context.scene)
        tasks.reset_render_state()
        with contextlib.suppress(HatchwashError):  # a scene can be prepared without the program
            command.reload_parameters(context.scene)
        if self.sharp:
            for owner, name in prepare.list_enabled_blur_properties(context.scene):
                setattr(owner, name, False)
        if prepare.list_enabled_blur_properties(context.scene):
            self.report({"WARNING"}, "Motion blur or depth of field is enabled, and will blur the lines")
        skipped_objects = rest_position.list_objects_without_material(context.scene)
        for names, description in ((skipped_materials, "these materials, which are linked or use no nodes"),
                                   (skipped_objects, "these objects, which have no material")):
            if names:
                self.report({"WARNING"}, f"Strokes will not follow movement on {description}: {', '.join(names)}")
        return {"FINISHED"}


class HATCHWASH_OT_choose_preset(bpy.types.Operator):
    bl_idname = "hatchwash.choose_preset"
    bl_label = "Choose Preset"
    bl_options = {"INTERNAL", "UNDO"}

    preset: StringProperty()
    tooltip: StringProperty()

    @classmethod
    def description(cls, context: bpy.types.Context, properties: bpy.types.OperatorProperties) -> str:
        return str(properties.tooltip).rstrip(".")

    def execute(self, context: bpy.types.Context) -> set[str]:
        context.scene.hatchwash.preset = self.preset
        return {"FINISHED"}


class HATCHWASH_OT_reload_parameters(bpy.types.Operator):
    """Read the preset's parameters again. Values that you changed are kept"""

    bl_idname = "hatchwash.reload_parameters"
    bl_label = "Reload Parameters"
    bl_options = {"UNDO"}

    def execute(self, context: bpy.types.Context) -> set[str]:
        try:
            command.reload_parameters(context.scene)
        except HatchwashError as error:
            self.report({"ERROR"}, str(error))
            return {"CANCELLED"}
        return {"FINISHED"}


class HATCHWASH_OT_toggle_masked_value(bpy.types.Operator):
    """Give the parameter another value inside the mask"""

    bl_idname = "hatchwash.toggle_masked_value"
    bl_label = "Value in Mask"
    bl_options = {"INTERNAL", "UNDO"}

    parameter: StringProperty()

    def execute(self, context: bpy.types.Context) -> set[str]:
        parameters.toggle_masked_value(context.scene, self.parameter)
        return {"FINISHED"}


class HATCHWASH_OT_add_mask_objects(bpy.types.Operator):
    """Add the selected objects to the mask, or an empty field if there are none to add"""

    bl_idname = "hatchwash.add_mask_objects"
    bl_label = "Add Objects"
    bl_options = {"UNDO"}

    def execute(self, context: bpy.types.Context) -> set[str]:
        items = context.scene.hatchwash.mask_objects
        picked = {item.object for item in items}
        for obj in [obj for obj in context.view_layer.objects.selected if obj not in picked] or [None]:
            items.add().object = obj
        return {"FINISHED"}


class HATCHWASH_OT_remove_mask_object(bpy.types.Operator):
    """Remove the object from the mask"""

    bl_idname = "hatchwash.remove_mask_object"
    bl_label = "Remove Object"
    bl_options = {"INTERNAL", "UNDO"}

    index: IntProperty()

    def execute(self, context: bpy.types.Context) -> set[str]:
        context.scene.hatchwash.mask_objects.remove(self.index)
        return {"FINISHED"}


class TaskOperator(bpy.types.Operator):
    """Runs a task: modally when invoked from the UI, and blocking when executed from a script."""

    def create_task(self, scene: bpy.types.Scene, blocking: bool) -> tasks.Task:
        raise NotImplementedError

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        if context.scene.render.image_settings.file_format != "OPEN_EXR_MULTILAYER":
            cls.poll_message_set("Prepare the scene first")
            return False
        return not tasks.state.task and not bpy.app.is_job_running("RENDER")

    def advance_task(self, task: tasks.Task) -> set[str] | None:
        """Returns the operator's result, or None while `task` is running."""
        if tasks.state.task is not task:
            return {"CANCELLED"}
        tasks.state.task = None
        try:
            tasks.state.status = next(task)
        except StopIteration as stop:
            for message in stop.value:
                self.report({"INFO"}, message)
            return {"FINISHED"}
        except HatchwashError as error:
            self.report({"ERROR"}, str(error))
            return {"CANCELLED"}
        tasks.state.task = task
        return None

    def execute(self, context: bpy.types.Context) -> set[str]:
        task = tasks.state.task = self.create_task(context.scene, blocking=True)
        printed_status = ""
        try:
            while not (result := self.advance_task(task)):
                if tasks.state.status != printed_status:
                    printed_status = tasks.state.status
                    print("Hatchwash:", printed_status, flush=True)
                time.sleep(POLL_INTERVAL_SECONDS)
        finally:
            tasks.cancel_task()
        return result

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> set[str]:
        self.task = tasks.state.task = self.create_task(context.scene, blocking=False)
        tasks.state.status = "Starting"
        self.timer = context.window_manager.event_timer_add(POLL_INTERVAL_SECONDS, window=context.window)
        context.window_manager.modal_handler_add(self)
        return {"RUNNING_MODAL"}

    def modal(self, context: bpy.types.Context, event: bpy.types.Event) -> set[str]:
        if event.type != "TIMER":
            return {"PASS_THROUGH"}
        result = self.advance_task(self.task)
        for window in context.window_manager.windows:
            for area in window.screen.areas:
                if area.type == "PROPERTIES":
                    area.tag_redraw()
        if result:
            context.window_manager.event_timer_remove(self.timer)
        return result or {"PASS_THROUGH"}

    def cancel(self, context: bpy.types.Context) -> None:
        """Blender calls this when it quits or opens another file."""
        context.window_manager.event_timer_remove(self.timer)
        tasks.cancel_task()


class HATCHWASH_OT_preview(TaskOperator):
    """Stylize the current frame and show it in the image editor. An existing render of the frame is reused"""

    bl_idname = "hatchwash.preview"
    bl_label = "Preview Frame"

    def create_task(self, scene: bpy.types.Scene, blocking: bool) -> tasks.Task:
        return tasks.preview_frame(scene.name, blocking)


class HATCHWASH_OT_stylize(TaskOperator):
    """Stylize the scene's frame range"""

    bl_idname = "hatchwash.stylize"
    bl_label = "Stylize Shot"

    render: BoolProperty(name="Render", options={"SKIP_SAVE"}, description="Render the animation first")

    def create_task(self, scene: bpy.types.Scene, blocking: bool) -> tasks.Task:
        return tasks.stylize_shot(scene.name, self.render, blocking)


class HATCHWASH_OT_cancel(bpy.types.Operator):
    """Stop stylizing. No partial file is left"""

    bl_idname = "hatchwash.cancel"
    bl_label = "Cancel"

    def execute(self, context: bpy.types.Context) -> set[str]:
        tasks.cancel_task()
        return {"FINISHED"}


CLASSES = (HATCHWASH_OT_prepare, HATCHWASH_OT_choose_preset, HATCHWASH_OT_reload_parameters,
           HATCHWASH_OT_toggle_masked_value, HATCHWASH_OT_add_mask_objects, HATCHWASH_OT_remove_mask_object,
           HATCHWASH_OT_preview, HATCHWASH_OT_stylize, HATCHWASH_OT_cancel)
