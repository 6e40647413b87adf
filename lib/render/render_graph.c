#include "render/render_graph.h"

#include "preset/validation.h"
#include "render/pass_source.h"
#include "shader/preprocessor.h"
#include "texture/texture_loader.h"

#include <math.h>
#include <string.h>

/* The resolution of the G-buffer's planes and of masks, which hold 2x2 pixels per texel. */
static const HwGrid QUAD_GRID = {HW_GRID_GBUFFER, 2};

constexpr unsigned MAX_VARIANTS = 64;

typedef struct {
    const HwRenderSpec *spec;
    HwRenderGraph *graph;
    const HwPreset *preset;         /* whose passes are being added */
    const HwShaderLibrary *library; /* of that preset; may be null */
    int frame;                      /* for which they are added */
    GArray *conditions;             /* HwKeyedExpression: what they assume of other frames */
    HwResource *planes[HW_PLANE_COUNT];
    GHashTable *resources_by_key; /* see format_target_key, bind_texture and bind_matte */
    GHashTable *open_passes;      /* the keys of the passes that are being expanded, to detect cycles */
    const HwValue *open_selector; /* the innermost one among those passes; may be null */
    GPtrArray *selectors;
} GraphBuilder;

typedef struct {
    GraphBuilder *builder;
    HwComputePass *pass;
} PassBuilder;

static void compute_grid_extent(const HwRenderSpec *spec, HwGrid grid, double extent[2]) {
    if (grid.base == HW_GRID_TILE) {
        extent[0] = grid.width;
        extent[1] = grid.height;
        return;
    }
    double scale = 1.0 / grid.divisor;
    if (grid.base == HW_GRID_CANVAS)
        scale = fmin(scale * HW_CANVAS_HEIGHT / spec->height, 1);
    extent[0] = scale * (grid.base == HW_GRID_GBUFFER ? spec->gbuffer_width : spec->width);
    extent[1] = scale * (grid.base == HW_GRID_GBUFFER ? spec->gbuffer_height : spec->height);
}

static HwResource *add_resource(HwRenderGraph *graph, HwResourceType type, const char *name) {
    HwResource *resource = g_new(HwResource, 1);
    *resource = (HwResource){type, graph->resources->len, name};
    g_ptr_array_add(graph->resources, resource);
    return resource;
}

static HwResource *add_grid_resource(GraphBuilder *builder, HwResourceType type, const char *name, const char *format,
                                     HwGrid grid) {
    HwResource *resource = add_resource(builder->graph, type, name);
    resource->grid = grid;
    compute_grid_extent(builder->spec, grid, resource->extent);
    resource->description = (HwGpuTexture){
        hw_find_texel_format(format), grid.base == HW_GRID_TILE ? HW_GPU_TEXTURE_REPEATING : HW_GPU_TEXTURE_CLAMPED,
        hw_count_texels(resource->extent[0]), hw_count_texels(resource->extent[1])};
    return resource;
}

/* Returns the resource's GLSL name. */
static char *add_input(HwComputePass *pass, HwResource *resource) {
    unsigned index = pass->inputs->len;
    if (!g_ptr_array_find(pass->inputs, resource, &index))
        g_ptr_array_add(pass->inputs, resource);
    const HwComputePass *producer = resource->producer;
    pass->depends_on_gbuffer |= producer ? producer->depends_on_gbuffer : resource->type != HW_RESOURCE_TEXTURE;
    pass->depends_on_wobble |= producer && producer->depends_on_wobble;
    return hw_format_input_name(pass, index);
}

static const char *get_plane_format(HwPlane plane) {
    if (plane >= HW_FIRST_BYTE_PLANE)
        return "rgba8";
    return plane >= HW_PLANE_NORMAL && plane <= HW_PLANE_OBJECT ? "rgba32i" : "rgba32f";
}

static char *bind_plane(void *data, HwPlane plane) {
    const PassBuilder *pass_builder = data;
    GraphBuilder *builder = pass_builder->builder;
    if (!builder->planes[plane]) {
        builder->planes[plane] =
            add_grid_resource(builder, HW_RESOURCE_PLANE, hw_plane_names[plane], get_plane_format(plane), QUAD_GRID);
        builder->planes[plane]->source_index = (int)plane;
        builder->graph->required_inputs.planes |= 1U << plane;
    }
    return add_input(pass_builder->pass, builder->planes[plane]);
}

static char *bind_matte(void *data, const char *selector) {
    const PassBuilder *pass_builder = data;
    GraphBuilder *builder = pass_builder->builder;
    g_autofree char *key = g_strconcat("matte ", selector, nullptr);
    HwResource *resource = g_hash_table_lookup(builder->resources_by_key, key);
    if (!resource) {
        resource = add_grid_resource(builder, HW_RESOURCE_MASK, "mask", "rgba8", QUAD_GRID);
        resource->source_index = (int)builder->selectors->len;
        g_ptr_array_add(builder->selectors, g_strdup(selector));
        g_hash_table_insert(builder->resources_by_key, g_steal_pointer(&key), resource);
    }
    return add_input(pass_builder->pass, resource);
}

static HwResource *add_texture(HwRenderGraph *graph, const HwValue *value, GError **error) {
    HwTexture *texture = hw_load_texture(value, error);
    if (!texture)
        return nullptr;
    HwResource *resource = add_resource(graph, HW_RESOURCE_TEXTURE, "texture");
    resource->texture = texture;
    resource->description = (HwGpuTexture){hw_find_texel_format(texture->is_lut ? "rgb32f" : "rgba8"),
                                           texture->is_lut ? HW_GPU_TEXTURE_3D : HW_GPU_TEXTURE_ARRAY, texture->width,
                                           texture->height, texture->depth};
    return resource;
}

static char *bind_texture(void *data, const HwValue *value, GError **error) {
    const PassBuilder *pass_builder = data;
    GraphBuilder *builder = pass_builder->builder;
    const HwParameter *parameter = value->parameter;
    g_autofree char *key = g_strdup_printf("value %d %d %s", parameter->type, parameter->layout, value->text);
    HwResource *resource = g_hash_table_lookup(builder->resources_by_key, key);
    if (!resource) {
        resource = add_texture(builder->graph, value, error);
        if (!resource)
            return nullptr;
        g_hash_table_insert(builder->resources_by_key, g_steal_pointer(&key), resource);
    }
    g_hash_table_insert(builder->graph->value_resources, (void *)value, resource);
    return add_input(pass_builder->pass, resource);
}

static void free_pass(HwComputePass *pass) {
    g_free(pass->source);
    hw_free_uniforms(pass->uniforms);
    g_array_unref(pass->keyed_uniforms);
    g_ptr_array_unref(pass->inputs);
    g_ptr_array_unref(pass->outputs);
    g_free(pass);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(HwComputePass, free_pass)

static bool have_equal_bytes(const void *a, const void *b, size_t size) {
    return size == 0 || memcmp(a, b, size) == 0;
}

/* Equal sources have equally many inputs and uniforms. */
static bool have_equal_results(const HwComputePass *a, const HwComputePass *b) {
    const GArray *values = a->uniforms->values;
    return a->declaration == b->declaration && a->uniforms->keyed_digest == b->uniforms->keyed_digest &&
           g_str_equal(a->source, b->source) &&
           have_equal_bytes((void *)a->inputs->pdata, (void *)b->inputs->pdata, a->inputs->len * sizeof(void *)) &&
           have_equal_bytes(values->data, b->uniforms->values->data, values->len * sizeof(float));
}

static HwComputePass *find_duplicate_pass(const HwRenderGraph *graph, const HwComputePass *pass) {
    for (unsigned i = 0; i < graph->passes->len; i++)
        if (have_equal_results(graph->passes->pdata[i], pass))
            return graph->passes->pdata[i];
    return nullptr;
}

static void add_outputs(GraphBuilder *builder, HwComputePass *pass) {
    for (unsigned i = 0; i < pass->declaration->targets->len; i++) {
        const HwTargetDeclaration *target = pass->declaration->targets->pdata[i];
        HwResource *output = add_grid_resource(builder, HW_RESOURCE_TARGET, target->name,
                                               hw_get_layout_texel_format(target->layout), target->grid);
        output->producer = pass;
        output->layout = target->layout;
        g_ptr_array_add(pass->outputs, output);
    }
}

static char *bind_target(void *data, const HwTargetDeclaration *target, const HwSection *layer, const HwValue *selector,
                         GError **error);

/* Adds the pass after those that it reads. An identical pass of another layer or preset is reused. */
static HwComputePass *add_pass(GraphBuilder *builder, const HwPassDeclaration *declaration, const HwSection *layer,
                               const HwValue *selector, GError **error) {
    static const HwResourceBinder BINDER = {bind_plane, bind_target, bind_texture, bind_matte};
    g_autoptr(HwComputePass) pass = g_new(HwComputePass, 1);
    *pass = (HwComputePass){.declaration = declaration,
                            .uniforms = hw_create_uniforms(builder->spec->bakes_values),
                            .library = builder->library,
                            .keyed_uniforms = hw_create_keyed_expression_list(),
                            .inputs = g_ptr_array_new(),
                            .outputs = g_ptr_array_new()};
    compute_grid_extent(builder->spec, declaration->grid, pass->extent);

    HwSymbolContext context = {.spec = builder->spec,
                               .preset = builder->preset,
                               .library = builder->library,
                               .binder = &BINDER,
                               .binder_data = &(PassBuilder){builder, pass},
                               .grid_extent = pass->extent,
                               .is_tile = declaration->grid.base == HW_GRID_TILE,
                               .selector = selector,
                               .point = {builder->frame},
                               .uniforms = pass->uniforms,
                               .keyed_uniforms = pass->keyed_uniforms,
                               .conditions = builder->conditions,
                               .read_values = builder->graph->read_values};
    g_autoptr(GString) prelude = g_string_new(nullptr), body = g_string_new(nullptr);
    if (!hw_preprocess_pass(&context, declaration, layer, prelude, body, error) ||
        !(pass->source = hw_assemble_pass_source(pass, prelude->str, body->str, error)))
        return nullptr;
    HwComputePass *duplicate = find_duplicate_pass(builder->graph, pass);
    (duplicate ? duplicate : pass)->last_preset_index = builder->graph->segments->len - 1;
    if (duplicate)
        return duplicate;

    pass->id = builder->graph->passes->len;
    pass->depends_on_gbuffer |= context.reads_camera;
    pass->depends_on_wobble |= context.reads_frame;
    add_outputs(builder, pass);
    g_ptr_array_add(builder->graph->passes, pass);
    return g_steal_pointer(&pass);
}

static char *format_target_key(const GraphBuilder *builder, const char *name, const HwSection *layer,
                               const HwValue *selector) {
    return g_strdup_printf("target %s %p %d %p %s", name, (const void *)builder->preset, builder->frame,
                           (const void *)layer, selector ? selector->text : "");
}

static char *bind_target(void *data, const HwTargetDeclaration *target, const HwSection *layer, const HwValue *selector,
                         GError **error) {
    const PassBuilder *pass_builder = data;
    GraphBuilder *builder = pass_builder->builder;
    g_autofree char *key = format_target_key(builder, target->name, layer, selector);
    if (!g_hash_table_contains(builder->resources_by_key, key)) {
        if (g_hash_table_contains(builder->open_passes, key)) {
            if (builder->open_selector)
                hw_fail(error, HW_ERROR_USAGE,
                        "the selector '%s' is computed from a value that it controls; use another selector there",
                        builder->open_selector->text);
            else
                hw_fail(error, HW_ERROR_INTERNAL, "Target.%s depends on itself", target->name);
            return nullptr;
        }
        const HwValue *outer_selector = builder->open_selector;
        builder->open_selector = selector ? selector : outer_selector;
        g_hash_table_add(builder->open_passes, key);
        const HwComputePass *producer = add_pass(builder, target->pass, layer, selector, error);
        g_hash_table_remove(builder->open_passes, key);
        builder->open_selector = outer_selector;
        if (!producer)
            return nullptr;
        for (unsigned i = 0; i < producer->outputs->len; i++) {
            HwResource *output = producer->outputs->pdata[i];
            g_hash_table_insert(builder->resources_by_key, format_target_key(builder, output->name, layer, selector),
                                output);
        }
    }
    return add_input(pass_builder->pass, g_hash_table_lookup(builder->resources_by_key, key));
}

/* The passes of a preset for the frames in which its structural expressions have certain results. */
typedef struct {
    const HwComputePass *output_pass;
    GArray *conditions; /* HwKeyedExpression */
} Variant;

static void clear_variant(void *data) {
    g_array_unref(((Variant *)data)->conditions);
}

static bool is_variant_valid(const Variant *variant, const HwRenderSpec *spec, int frame) {
    for (unsigned i = 0; i < variant->conditions->len; i++) {
        const HwKeyedExpression *condition = &g_array_index(variant->conditions, HwKeyedExpression, i);
        HwConstant result = hw_evaluate_keyed_expression(condition, spec, frame);
        if (!have_equal_bytes(result.numbers, condition->result.numbers, result.count * sizeof(double)))
            return false;
    }
    return true;
}

/* Returns the output pass for `builder->frame`, from one of `variants` or from a new one. */
static const HwComputePass *select_variant(GraphBuilder *builder, GArray *variants, GError **error) {
    static const char *const OUTPUT_TARGETS[] = {
        [HW_IMAGE_RGBA8] = "output_rgba8", [HW_IMAGE_RGBA16] = "output_red_green", [HW_IMAGE_YUV420] = "output_yuv420"};
    for (unsigned i = variants->len; i-- > 0;)
        if (is_variant_valid(&g_array_index(variants, Variant, i), builder->spec, builder->frame))
            return g_array_index(variants, Variant, i).output_pass;
    if (variants->len == MAX_VARIANTS) {
        hw_fail(error, HW_ERROR_USAGE,
                "the keyframes need more than %u different sets of shaders; key fewer values, or keep them above 0",
                MAX_VARIANTS);
        return nullptr;
    }
    builder->conditions = hw_create_keyed_expression_list();
    const HwTargetDeclaration *target = hw_find_target_declaration(nullptr, OUTPUT_TARGETS[builder->spec->format]);
    Variant variant = {add_pass(builder, target->pass, nullptr, nullptr, error), builder->conditions};
    g_array_append_val(variants, variant);
    return variant.output_pass;
}

static bool check_lengths(const HwPreset *preset, const HwRenderSpec *spec, GError **error) {
    for (unsigned i = 0; i < preset->sections->len; i++) {
        const HwSection *section = preset->sections->pdata[i];
        for (unsigned j = 0; j < section->values->len; j++) {
            const HwValue *value = section->values->pdata[j];
            if (!hw_check_millimeters(value, hw_get_canvas_pixels_per_mm(spec), error)) {
                g_prefix_error(error, "%s%s%s.%s: ", value->origin ? value->origin : "", value->origin ? ": " : "",
                               section->name, value->parameter->name);
                return false;
            }
        }
    }
    return true;
}

static bool add_preset(GraphBuilder *builder, const HwPreset *preset, GError **error) {
    builder->preset = preset;
    builder->library = nullptr;
    if (preset->layer_types->len > 0) {
        if (!(builder->library = hw_create_shader_library(preset, error)))
            return false;
        g_ptr_array_add(builder->graph->libraries, (void *)builder->library);
    }
    if (!check_lengths(preset, builder->spec, error))
        return false;
    g_autoptr(GArray) variants = g_array_new(false, false, sizeof(Variant));
    g_array_set_clear_func(variants, clear_variant);
    GArray *segments = g_array_new(false, false, sizeof(HwSegment));
    g_ptr_array_add(builder->graph->segments, segments);
    int first_frame = 0, last_frame = 0;
    hw_get_keyframe_range(preset, &first_frame, &last_frame);
    if (first_frame > last_frame)
        first_frame = last_frame = 0;
    for (builder->frame = first_frame; builder->frame <= last_frame; builder->frame++) {
        HwSegment segment = {builder->frame, select_variant(builder, variants, error)};
        if (!segment.output_pass)
            return false;
        if (segments->len == 0 ||
            g_array_index(segments, HwSegment, segments->len - 1).output_pass != segment.output_pass)
            g_array_append_val(segments, segment);
    }
    return true;
}

static bool add_presets(GraphBuilder *builder, GError **error) {
    for (unsigned i = 0; i < builder->spec->presets->len; i++) {
        if (!add_preset(builder, builder->spec->presets->pdata[i], error)) {
            g_prefix_error(error, "%s: ", builder->preset->name);
            return false;
        }
    }
    return true;
}

static void free_resource(void *data) {
    HwResource *resource = data;
    g_clear_pointer(&resource->texture, hw_free_texture);
    g_free(resource);
}

HwRenderGraph *hw_build_render_graph(const HwRenderSpec *spec, GError **error) {
    g_autoptr(HwRenderGraph) graph = g_new(HwRenderGraph, 1);
    *graph = (HwRenderGraph){.resources = g_ptr_array_new_with_free_func(free_resource),
                             .passes = g_ptr_array_new_with_free_func((GDestroyNotify)free_pass),
                             .segments = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref),
                             .libraries = g_ptr_array_new_with_free_func((GDestroyNotify)hw_free_shader_library),
                             .read_values = g_hash_table_new(nullptr, nullptr),
                             .value_resources = g_hash_table_new(nullptr, nullptr)};
    g_autoptr(GHashTable) resources_by_key = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, nullptr);
    g_autoptr(GHashTable) open_passes = g_hash_table_new(g_str_hash, g_str_equal);
    GraphBuilder builder = {.spec = spec,
                            .graph = graph,
                            .resources_by_key = resources_by_key,
                            .open_passes = open_passes,
                            .selectors = g_ptr_array_new()};
    bool is_complete = add_presets(&builder, error);
    g_ptr_array_add(builder.selectors, nullptr);
    graph->required_inputs.mattes = (char **)g_ptr_array_free(builder.selectors, false);
    return is_complete ? g_steal_pointer(&graph) : nullptr;
}

void hw_free_render_graph(HwRenderGraph *graph) {
    g_ptr_array_unref(graph->resources);
    g_ptr_array_unref(graph->passes);
    g_ptr_array_unref(graph->segments);
    g_ptr_array_unref(graph->libraries);
    g_strfreev(graph->required_inputs.mattes);
    g_hash_table_unref(graph->read_values);
    g_hash_table_unref(graph->value_resources);
    g_free(graph);
}

const HwComputePass *hw_get_output_pass(const HwRenderGraph *graph, unsigned preset_index, int frame) {
    const GArray *segments = graph->segments->pdata[preset_index];
    unsigned index = segments->len - 1;
    while (index > 0 && g_array_index(segments, HwSegment, index).first_frame > frame)
        index--;
    return g_array_index(segments, HwSegment, index).output_pass;
}

const char *hw_get_pass_name(const HwComputePass *pass) {
    return ((const HwTargetDeclaration *)pass->declaration->targets->pdata[0])->name;
}
