"""Runs inside Blender for test_addon.py: installs the add-on, uses it on the default cube, and writes results.json."""

import json
import shutil
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import bpy

zip_path, program_path, directory = sys.argv[sys.argv.index("--") + 1:]
directory = Path(directory)
STALE_FRAME_PATH = Path(__file__).resolve().parents[2] / "presets" / "example.exr"
results = {"blender_version": bpy.app.version, "errors": {}}


@contextmanager
def override(owner, **values):
    saved_values = {name: getattr(owner, name) for name in values}
    try:
        for name, value in values.items():
            setattr(owner, name, value)
        yield
    finally:
        for name, value in saved_values.items():
            setattr(owner, name, value)


def install_addon():
    bpy.ops.preferences.addon_install(filepath=zip_path)
    bpy.ops.preferences.addon_enable(module="hatchwash")
    bpy.context.preferences.addons["hatchwash"].preferences.program = program_path
    results["addon_version"] = ".".join(map(str, sys.modules["hatchwash"].bl_info["version"]))


def add_linked_material_and_empty_mesh():
    material = bpy.data.materials.new("Linked Material")
    material.use_nodes = True
    bpy.data.libraries.write(str(directory / "library.blend"), {material})
    bpy.data.materials.remove(material)
    with bpy.data.libraries.load(str(directory / "library.blend"), link=True) as (_, linked):
        linked.materials = ["Linked Material"]
    bpy.data.objects["Cube"].data.materials.append(linked.materials[0])
    bpy.context.scene.collection.objects.link(bpy.data.objects.new("Empty Mesh", bpy.data.meshes.new("empty")))


def get_scene_state():
    scene = bpy.context.scene
    layer = scene.view_layers[0]
    return [scene.render.image_settings.file_format, layer.use_pass_normal, len(layer.aovs), len(bpy.data.node_groups),
            len(bpy.data.materials["Material"].node_tree.nodes)]


def prepare_scene():
    results["initial_state"] = get_scene_state()
    bpy.ops.ed.undo_push()
    bpy.ops.hatchwash.prepare()
    bpy.ops.ed.undo_push()
    results["prepared_state"] = get_scene_state()
    results["shadow_pass"] = {"eevee": bpy.context.scene.view_layers[0].use_pass_shadow}
    bpy.ops.ed.undo()
    results["undone_state"] = get_scene_state()

    scene, results["blur"] = bpy.context.scene, {}
    scene.render.engine = "CYCLES"
    scene.render.use_motion_blur = scene.camera.data.dof.use_dof = True
    for case, options in (("default", {}), ("sharp", {"sharp": True})):
        bpy.ops.hatchwash.prepare(**options)
        results["blur"][case] = [scene.render.use_motion_blur, scene.camera.data.dof.use_dof]
    results["twice_prepared_state"] = get_scene_state()
    results["shadow_pass"]["cycles"] = scene.view_layers[0].use_pass_shadow


def animate_scene(scene):
    cube = bpy.data.objects["Cube"]
    bpy.data.materials["Material"].node_tree.nodes["Principled BSDF"].inputs[0].default_value = (0.8, 0.4, 0.2, 1)
    cube.scale = (1.5, 1, 0.5)
    for vertex in cube.data.vertices:
        vertex.co += type(vertex.co)((0.3, 0, vertex.co.z))
    modifier = cube.modifiers.new("displace", "DISPLACE")
    modifier.direction, modifier.strength = "Z", 2
    for frame in (1, 2, 3):
        cube.location.x, scene.camera.location.z = 0.25 * (frame - 1), 4.6 + 0.2 * frame
        cube.keyframe_insert("location", frame=frame)
        scene.camera.keyframe_insert("location", frame=frame)
    scene.frame_end, scene.cycles.samples, scene.cycles.use_denoising = 3, 8, False
    scene.view_layers[0].use_pass_vector = True
    render = scene.render
    render.resolution_x, render.resolution_y, render.fps, render.fps_base = 320, 180, 30, 1.001
    render.filepath = "//frames/cube0"
    bpy.ops.wm.save_as_mainfile(filepath=str(directory / "cube.blend"))


def save_preview(name):
    bpy.ops.hatchwash.preview()
    shutil.copy(bpy.data.images["Hatchwash Preview"].filepath, directory / f"preview-{name}.png")


def stylize_and_preview(scene):
    def wait_for_first_image(*_):
        deadline = time.monotonic() + 60
        while scene.frame_current == 3 and not list(directory.glob("stylized/*.png")) and time.monotonic() < deadline:
            time.sleep(0.05)
        results["images_during_render"] = sorted(path.name for path in directory.glob("stylized/*.png"))

    (directory / "frames").mkdir()
    (directory / "frames" / "cube00002.exr").write_bytes(STALE_FRAME_PATH.read_bytes())
    scene.hatchwash.output = "//stylized/{preset}.####.png"
    bpy.app.handlers.render_pre.append(wait_for_first_image)
    bpy.ops.hatchwash.stylize(render=True)
    bpy.app.handlers.render_pre.remove(wait_for_first_image)
    with override(scene.hatchwash, output=""):
        bpy.ops.hatchwash.stylize()
    scene.frame_set(2)
    save_preview("file")
    with override(scene.render, filepath="//missing/"):
        save_preview("memory")


def preview_with_shot_profile(scene):
    """Render Result holds frame 2, which is also on disk."""
    shot_file = Path(bpy.app.tempdir, "hatchwash-shot.json")
    save_preview("memory-with-profile")
    results["preview_profile"] = json.loads(shot_file.read_text())["profile"]
    shot_file.unlink()
    with override(scene.world.node_tree.nodes["Background"].inputs["Strength"], default_value=8):
        bpy.ops.render.render()
        bpy.ops.hatchwash.preview()
    results["changed_scene_has_shot_profile"] = shot_file.exists()
    bpy.ops.render.render()


def use_blend_relative_options(scene):
    options = '--audio //audio.wav --codec ffv1 --report=//report.json --set "outline.only=picture://my mask.png"'
    with override(scene.hatchwash, options=options, output="//options.mkv"):
        bpy.ops.hatchwash.stylize()
        shutil.copy(directory / "report.json", directory / "stylize-report.json")
        save_preview("options")


def use_path_templates(scene):
    output = "//templates/" + "{blend_name}-{fps:###}-" * (bpy.app.version >= (4, 5)) + "{preset}.mp4"
    with (override(scene.render, filepath="//templates/{fps:##}_", fps=25, fps_base=1),
          override(scene.hatchwash, output=output)):
        bpy.ops.hatchwash.stylize(render=True)
        results["path_after_templates"] = scene.render.filepath


def use_stereo(scene):
    with override(scene.render, filepath="//stereo/", use_multiview=True):
        scene.render.image_settings.views_format = "INDIVIDUAL"
        with override(scene.hatchwash, output="//stereo/stylized.####.png"):
            bpy.ops.hatchwash.stylize(render=True)
        with override(scene.render, filepath="//missing/"):
            scene.frame_set(1)
            save_preview("stereo")


def match_view(scene):
    (directory / "render.ini").write_text("[render]\n")
    view, look = scene.view_settings, "AgX - Punchy" if bpy.app.version >= (4, 0) else "High Contrast"
    with (override(scene.hatchwash, preset="//render.ini"), override(scene.render, dither_intensity=0),
          override(view, look=look, exposure=0.7, gamma=1.2)):
        bpy.ops.render.render()
        save_preview("view")
        settings = scene.render.image_settings
        if hasattr(settings, "media_type"):
            settings.media_type = "IMAGE"
        settings.file_format = "PNG"
        bpy.data.images["Render Result"].save_render(str(directory / "blender-view.png"))
    bpy.ops.hatchwash.prepare()


def animate_parameters(scene):
    fields, cube = scene.hatchwash, bpy.data.objects["Cube"]
    results["ink_parameters"] = {name: scene.id_properties_ui(f"hatchwash.{name}").as_dict()
                                 for name in fields.parameters.keys()}
    (directory / "tint.ini").write_text("[render]\n[fill tint]\nblend = multiply\ncolor = #ffffff\n")
    with override(fields, preset="//tint.ini", output="//directed/####.png"), override(cube, name='a, "b" *;\\c'):
        parent = cube.parent = bpy.data.objects.new("parent", None)
        scene.collection.objects.link(parent)
        fields.mask_objects.add().object = parent
        bpy.ops.hatchwash.toggle_masked_value(parameter="tint.color")
        for frame, color, exposure in ((1, (1.0, 0.0, 0.0), 0), (3, (0.0, 0.0, 1.0), 2)):
            scene["hatchwash.tint.color@mask"], fields.exposure = color, exposure
            scene.keyframe_insert('["hatchwash.tint.color@mask"]', frame=frame)
            fields.keyframe_insert("exposure", frame=frame)
        with override(scene.render, filepath="//directed/"):
            bpy.ops.hatchwash.stylize(render=True)
            scene.frame_set(2)
            save_preview("directed")
    scene.animation_data_clear()
    fields.mask_objects.clear()
    fields.exposure = 0


def record_error(name, operator, **options):
    try:
        operator(**options)
    except RuntimeError as error:
        results["errors"][name] = str(error).replace(str(directory), "")


def provoke_errors(scene):
    def record_render_error(name):
        with override(scene.render, filepath=f"//unexpected/{name}"):
            record_error(name, bpy.ops.hatchwash.stylize, render=True)

    with override(scene, frame_end=4):
        record_error("missing frame", bpy.ops.hatchwash.stylize)
    with override(bpy.context.preferences.addons["hatchwash"].preferences, program="//no-such-program"):
        record_render_error("program")
    for name, value in (("preset", "inkk"), ("options", "--set wobble.amont=0"), ("output", "//video.mp5")):
        with override(scene.hatchwash, **{name: value}):
            record_render_error(name)
    with override(scene.render, use_multiview=True), override(scene.render.views[0], use=False):
        record_render_error("single view")
    if hasattr(scene.render, "save_output"):
        with override(scene.render, save_output=False):
            record_render_error("output disabled")

    main_camera = scene.camera
    for frame, camera in enumerate([main_camera, main_camera.copy()], start=1):
        scene.timeline_markers.new("cut", frame=frame).camera = camera
    record_render_error("{camera_name}")
    scene.timeline_markers.clear()
    scene.camera = main_camera

    editor = scene.sequence_editor_create()
    (editor.strips if hasattr(editor, "strips") else editor.sequences).new_scene("strip", scene.copy(), 1, 1)
    record_render_error("sequencer")
    with override(scene.render, filepath="//unexpected/"):
        record_error("sequencer preview", bpy.ops.hatchwash.preview)
    scene.render.use_sequencer = False


def render_camera_variants(scene):
    def render_still(name):
        render.filepath = f"//{name}"
        bpy.ops.render.render(write_still=True)

    render, camera = scene.render, scene.camera.data
    render.use_stamp_note, render.stamp_note_text = True, "take 2"
    camera.shift_x, camera.shift_y = 0.1, -0.05
    render_still("shifted")
    render.use_border = render.use_crop_to_border = True
    render.border_min_x, render.border_max_x, render.border_min_y, render.border_max_y = 0.21, 0.66, 0.33, 0.9
    render_still("cropped")
    camera.type = "ORTHO"
    render_still("orthographic")
    camera.type, render.use_border, render.resolution_y, render.resolution_percentage = "PERSP", False, 500, 33
    render_still("portrait")
    results["note_after_render"] = render.stamp_note_text


def cancel_command():
    program = sys.modules["hatchwash.program"]
    task = program.run_command(program.Command([
        program_path, "render", str(directory / "frames" / "cube00001.exr"), "--duration", "3600",
        "--progress", "json", "-o", str(directory / "canceled" / "long.mp4")]))
    for results["status_at_cancel"] in task:
        if "%" in results["status_at_cancel"] and list(directory.glob("canceled/*")):
            break
        time.sleep(0.02)
    task.close()


def main():
    install_addon()
    add_linked_material_and_empty_mesh()
    prepare_scene()
    scene = bpy.context.scene
    animate_scene(scene)
    stylize_and_preview(scene)
    preview_with_shot_profile(scene)
    use_blend_relative_options(scene)
    scene.cycles.samples = 1
    match_view(scene)
    animate_parameters(scene)
    with override(scene, frame_end=1):
        use_path_templates(scene)
        use_stereo(scene)
    provoke_errors(scene)
    render_camera_variants(scene)
    cancel_command()
    bpy.ops.preferences.addon_disable(module="hatchwash")
    (directory / "results.json").write_text(json.dumps(results))


main()
