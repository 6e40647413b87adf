"""The panel in the Render properties."""

import bpy

from . import command, frame_metadata, parameters, prepare, program, settings, tasks


class HATCHWASH_MT_presets(bpy.types.Menu):
    bl_label = "Presets"

    def draw(self, context: bpy.types.Context) -> None:
        try:
            presets = program.list_presets(command.find_program())
        except program.HatchwashError as error:
            self.layout.label(text=str(error), icon="ERROR")
            return
        for name, description in presets.items():
            item = self.layout.operator("hatchwash.choose_preset", text=name, translate=False)
            item.preset, item.tooltip = name, description


class RenderPanel(bpy.types.Panel):
    bl_space_type = "PROPERTIES"
    bl_region_type = "WINDOW"
    bl_context = "render"


class HATCHWASH_PT_main(RenderPanel):
    bl_label = "Hatchwash"

    def draw(self, context: bpy.types.Context) -> None:
        self.layout.use_property_split = True
        self.draw_setup(context.scene)
        self.draw_settings(context.scene.hatchwash)
        self.draw_actions()

    def draw_setup(self, scene: bpy.types.Scene) -> None:
        try:
            command.find_program()
        except program.HatchwashError:
            box = self.layout.box()
            box.label(text="The hatchwash program was not found", icon="ERROR")
            if preferences := settings.get_preferences():
                box.prop(preferences, "program")
        is_prepared = scene.get(frame_metadata.PREPARED_PROPERTY)
        self.layout.operator("hatchwash.prepare", icon="CHECKMARK" if is_prepared else "RENDERLAYERS")
        if prepare.list_enabled_blur_properties(scene):
            self.layout.label(text="Motion blur or depth of field will blur the lines", icon="ERROR")

    def draw_settings(self, scene_settings: settings.SceneSettings) -> None:
        column = self.layout.column()
        row = column.row(align=True)
        row.prop(scene_settings, "preset")
        row.menu("HATCHWASH_MT_presets", text="", icon="DOWNARROW_HLT")
        for name in ("exposure", "seed", "size", "options", "output"):
            column.prop(scene_settings, name)

    def draw_actions(self) -> None:
        if tasks.state.task:
            row = self.layout.box().row()
            row.label(text=tasks.state.status, icon="TIME")
            row.operator("hatchwash.cancel", text="", icon="CANCEL")
            return
        column = self.layout.column(align=True)
        column.operator("hatchwash.preview", icon="RENDER_STILL")
        column.operator("hatchwash.stylize", text="Stylize Rendered Frames", icon="BRUSH_DATA")
        column.operator("hatchwash.stylize", text="Render and Stylize", icon="RENDER_ANIMATION").render = True


class HATCHWASH_PT_parameters(RenderPanel):
    bl_label = "Parameters"
    bl_parent_id = "HATCHWASH_PT_main"

    def draw(self, context: bpy.types.Context) -> None:
        self.layout.use_property_split = True
        self.layout.operator("hatchwash.reload_parameters", icon="FILE_REFRESH")
        column, current_section = None, None
        for parameter in context.scene.hatchwash.parameters:
            section = parameter.name.rpartition(".")[0]
            if not column or section != current_section:
                column, current_section = self.layout.column(align=True), section
                column.label(text=section, translate=False)
            self.draw_parameter(column, context.scene, parameter)

    def draw_parameter(self, column: bpy.types.UILayout, scene: bpy.types.Scene, parameter: settings.Parameter) -> None:
        name, masked_name = (parameters.get_property_name(parameter.name, masked) for masked in (False, True))
        if name not in scene:
            return
        row = column.row(align=True)
        row.prop(scene, parameters.get_data_path(name), text=parameter.name.rpartition(".")[2], translate=False)
        if scene.hatchwash.mask_objects or masked_name in scene:
            button = row.row(align=True)
            button.enabled = parameter.takes_mask
            button.operator("hatchwash.toggle_masked_value", text="", icon="MOD_MASK",
                            depress=masked_name in scene).parameter = parameter.name
        if masked_name in scene:
            row = column.row(align=True)
            row.prop(scene, parameters.get_data_path(masked_name), text="in mask")
            row.label(icon="BLANK1")


class HATCHWASH_PT_mask(RenderPanel):
    bl_label = "Mask"
    bl_parent_id = "HATCHWASH_PT_main"

    def draw(self, context: bpy.types.Context) -> None:
        fields = context.scene.hatchwash
        self.layout.operator("hatchwash.add_mask_objects", icon="ADD")
        column = self.layout.column(align=True)
        for index, item in enumerate(fields.mask_objects):
            row = column.row(align=True)
            row.prop(item, "object", text="")
            row.operator("hatchwash.remove_mask_object", text="", icon="REMOVE").index = index
        if fields.mask_objects:
            column = self.layout.column()
            column.use_property_split = True
            for name in ("mask_name", "mask_grow", "mask_feather"):
                column.prop(fields, name)


CLASSES = (HATCHWASH_MT_presets, HATCHWASH_PT_main, HATCHWASH_PT_mask, HATCHWASH_PT_parameters)
