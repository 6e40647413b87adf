#include "render/pass_source.h"

#include "core/limits.h"

#include <float.h>
#include <math.h>

/* Shared by inputs and outputs. Further inputs are read through samplers, which is slower. */
constexpr unsigned LLVMPIPE_IMAGE_UNIT_COUNT = 32;

/* A UV coordinate often falls exactly on a texel boundary. Rounding errors would pick a side at random, and differently
 * with baked values; this factor always picks the later one. */
constexpr double EXTENT_BIAS = 1 + 2 * FLT_EPSILON;

int hw_count_texels(double extent) {
    constexpr double ROUNDING_TOLERANCE = 1e-6;
    return MAX((int)ceil(extent - ROUNDING_TOLERANCE), 1);
}

char *hw_format_input_name(const HwComputePass *pass, unsigned input_index) {
    return g_strdup_printf("%s_in%u", ((HwResource *)pass->inputs->pdata[input_index])->name, input_index);
}

static void declare_property(GString *text, HwUniforms *uniforms, const char *name, const char *grid_key,
                             const char *property, const HwConstant *constant) {
    g_autofree char *key = g_strconcat(grid_key, property, nullptr);
    g_string_append_printf(text, "#define %s_%s %s\n", name, property,
                           hw_declare_uniform(uniforms, key, property, constant));
}

/* Resources on one grid share their uniforms, so that the compiler can share their address arithmetic. */
static void declare_grid(GString *text, const HwComputePass *pass, const char *name, HwGrid grid,
                         const double extent[2]) {
    HwUniforms *uniforms = pass->uniforms;
    g_autofree char *key = g_strdup_printf("%d %d %d %d ", grid.base, grid.divisor, grid.width, grid.height);
    int width = hw_count_texels(extent[0]), height = hw_count_texels(extent[1]);
    declare_property(text, uniforms, name, key, "size", &(HwConstant){{width, height}, 2, .is_integer = true});
    declare_property(text, uniforms, name, key, "extent",
                     &(HwConstant){{extent[0] * EXTENT_BIAS, extent[1] * EXTENT_BIAS}, 2});
    declare_property(text, uniforms, name, key, "scale", &(HwConstant){{extent[0] / width, extent[1] / height}, 2});
    HwConstant step = {.count = 2};
    for (int axis = 0; axis < 2; axis++)
        step.numbers[axis] = 1 / (float)pass->extent[axis] * (float)extent[axis];
    declare_property(text, uniforms, name, key, "step", &step);
}

/* A texture's name is a macro for its sampler, so that it can be a function argument. */
static void declare_texture(GString *text, const char *name, const HwGpuTexture *texture) {
    g_string_append_printf(text, "uniform sampler%s %s_sampler;\n#define %s %s_sampler\n",
                           texture->type == HW_GPU_TEXTURE_3D ? "3D" : "2DArray", name, name, name);
    g_string_append_printf(text, "const ivec3 %s_size = ivec3(%d, %d, %d), %s_sampler_size = %s_size;\n", name,
                           texture->width, texture->height, texture->depth, name, name);
}

/* llvmpipe loads from an image three times as fast as from a sampler, but a GPU may have only eight image units. */
static void declare_grid_input(GString *text, const HwComputePass *pass, const char *name, const HwResource *input,
                               bool has_image_unit) {
    const HwTexelFormat *format = input->description.format;
    const char *type_prefix = format->is_integer ? "i" : "";
    g_string_append_printf(text, "uniform %ssampler2D %s_sampler;\n", type_prefix, name);
    if (has_image_unit)
        g_string_append_printf(text,
                               "#ifdef ON_CPU\nlayout(%s) readonly uniform %simage2D %s_image;\n"
                               "#define %s_load(texel) imageLoad(%s_image, texel)\n#else\n",
                               format->name, type_prefix, name, name, name);
    g_string_append_printf(text, "#define %s_load(texel) texelFetch(%s_sampler, texel, 0)\n%s", name, name,
                           has_image_unit ? "#endif\n" : "");
    declare_grid(text, pass, name, input->grid, input->extent);
    if (input->layout)
        g_string_append_printf(text, "#define %s_unpack unpack_%s\n", name, hw_get_layout_name(input->layout));
}

static void declare_output(GString *text, const HwTargetDeclaration *target) {
    const HwTexelFormat *format = hw_find_texel_format(hw_get_layout_texel_format(target->layout));
    g_string_append_printf(text, "layout(%s) writeonly uniform %simage2D %s_out;\n#define %s_pack pack_%s\n",
                           format->name, format->is_integer ? "i" : "", target->name, target->name,
                           hw_get_layout_name(target->layout));
}

static void declare_resources(GString *text, const HwComputePass *pass) {
    const GPtrArray *targets = pass->declaration->targets;
    declare_grid(text, pass, "GRID", pass->declaration->grid, pass->extent);
    unsigned image_unit_count = targets->len;
    for (unsigned i = 0; i < pass->inputs->len; i++) {
        const HwResource *input = pass->inputs->pdata[i];
        g_autofree char *name = hw_format_input_name(pass, i);
        if (input->type == HW_RESOURCE_TEXTURE)
            declare_texture(text, name, &input->description);
        else
            declare_grid_input(text, pass, name, input, image_unit_count++ < LLVMPIPE_IMAGE_UNIT_COUNT);
    }
    for (unsigned i = 0; i < targets->len; i++)
        declare_output(text, targets->pdata[i]);
}

static void declare_channel_accessors(GString *text, const HwComputePass *pass) {
    g_autoptr(GHashTable) declared = g_hash_table_new(nullptr, nullptr);
    const GPtrArray *inputs = pass->inputs, *targets = pass->declaration->targets;
    for (unsigned i = 0; i < inputs->len + targets->len; i++) {
        const HwChannelLayout *layout = i < inputs->len
                                            ? ((HwResource *)inputs->pdata[i])->layout
                                            : ((HwTargetDeclaration *)targets->pdata[i - inputs->len])->layout;
        if (layout && g_hash_table_add(declared, (void *)layout))
            hw_append_channel_accessors(text, layout);
    }
}

char *hw_assemble_pass_source(const HwComputePass *pass, const char *prelude, const char *body, GError **error) {
    if (pass->inputs->len > HW_MAX_PASS_INPUTS) {
        hw_fail(error, HW_ERROR_USAGE,
                "the layers read %u different masks, textures and intermediate images, and the limit is %d; remove "
                "some layers",
                pass->inputs->len, HW_MAX_PASS_INPUTS);
        return nullptr;
    }
    GString *text = g_string_new(nullptr);
    declare_resources(text, pass);
    hw_append_uniform_declarations(text, pass->uniforms);
    g_string_append(text, prelude);
    g_string_append(text, "#line 1\n");
    declare_channel_accessors(text, pass);
    return g_string_free(g_string_append(text, body), false);
}
