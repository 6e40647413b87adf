"""Shader nodes that write the rest position: a surface point before transform and deformation. It anchors strokes."""

from __future__ import annotations

from typing import Any

import bpy

# Blender saves color AOVs as half, which is too imprecise for strokes, but value AOVs as float.
# Materials write 1 to W, so after filtering it is their pixel coverage.
AOV_NAMES = ("PrefX", "PrefY", "PrefZ", "PrefW")
GROUP_NAME = "Hatchwash rest position"


def add_aovs(view_layer: bpy.types.ViewLayer) -> None:
    for name in AOV_NAMES:
        if name not in view_layer.aovs:
            aov = view_layer.aovs.add()
            aov.name, aov.type = name, "VALUE"


def add_node(tree: bpy.types.NodeTree, node_type: str, *inputs: Any, **properties: Any) -> Any:
    """Each of `inputs` is an output socket to link, or a constant."""
    node = tree.nodes.new(node_type)
    node.location = (200 * len(tree.nodes), 0)
    for key, value in properties.items():
        setattr(node, key, value)
    for socket, value in zip(node.inputs, inputs):
        if isinstance(value, bpy.types.NodeSocket):
            tree.links.new(value, socket)
        else:
            socket.default_value = value
    return node


def create_node_group() -> bpy.types.NodeTree:
    """Generated coordinates ignore deformation, but are normalized to the texture space. This restores scene units."""
    tree = bpy.data.node_groups.new(GROUP_NAME, "ShaderNodeTree")

    def add_vector_math(operation: str, *inputs: Any) -> Any:
        return add_node(tree, "ShaderNodeVectorMath", *inputs, operation=operation).outputs

    def add_object_attribute(name: str) -> Any:
        return add_node(tree, "ShaderNodeAttribute", attribute_type="OBJECT", attribute_name=name).outputs

    def add_axis_scale(axis: tuple[int, int, int]) -> Any:
        world_axis = add_node(tree, "ShaderNodeVectorTransform", axis, convert_from="OBJECT", convert_to="WORLD")
        return add_vector_math("LENGTH", world_axis.outputs[0])["Value"]

    generated = add_node(tree, "ShaderNodeTexCoord").outputs["Generated"]
    normalized = add_vector_math("MULTIPLY_ADD", generated, (2, 2, 2), (-1, -1, -1))[0]
    size, center = add_object_attribute("texspace_size"), add_object_attribute("texspace_location")
    unscaled = add_vector_math("MULTIPLY_ADD", normalized, size["Vector"], center["Vector"])[0]
    scale = add_node(tree, "ShaderNodeCombineXYZ", *map(add_axis_scale, ((1, 0, 0), (0, 1, 0), (0, 0, 1))))
    position = add_node(tree, "ShaderNodeSeparateXYZ", add_vector_math("MULTIPLY", unscaled, scale.outputs[0])[0])

    # Alpha is 0 for an object without a texture space, such as a point cloud.
    for name, value in zip(AOV_NAMES, (*position.outputs, size["Alpha"])):
        output = add_node(tree, "ShaderNodeOutputAOV", (0, 0, 0, 1), value)
        setattr(output, "aov_name" if hasattr(output, "aov_name") else "name", name)
    return tree


def is_rest_position_group(tree: bpy.types.NodeTree | None) -> bool:
    return tree is not None and tree.name.startswith(GROUP_NAME)


def writes_rest_position(material: bpy.types.Material) -> bool:
    nodes = material.node_tree.nodes if material.node_tree else []
    return any(node.type == "GROUP" and is_rest_position_group(node.node_tree) for node in nodes)


def add_to_materials() -> list[str]:
    """Adds the node group to every used material. Returns the names of those that cannot be modified."""
    group = next((tree for tree in bpy.data.node_groups if is_rest_position_group(tree) and not tree.library), None)
    skipped_names = []
    for material in bpy.data.materials:
        if material.is_grease_pencil or not material.users or writes_rest_position(material):
            continue
        # Enabling use_nodes would change the material's appearance.
        has_nodes = bpy.app.version >= (5, 0) or material.use_nodes
        if material.library or material.override_library or not has_nodes:
            skipped_names.append(material.name)
            continue
        group = group or create_node_group()
        nodes = material.node_tree.nodes
        min_y = min((node.location.y for node in nodes), default=0)
        add_node(material.node_tree, "ShaderNodeGroup", node_tree=group, label=GROUP_NAME, location=(300, min_y - 200))
    return skipped_names


def list_objects_without_material(scene: bpy.types.Scene) -> list[str]:
    meshes = (obj for obj in scene.objects if obj.type == "MESH" and not obj.hide_render)
    return [obj.name for obj in meshes if not any(slot.material for slot in obj.material_slots)]
