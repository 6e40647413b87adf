#include "render/renderer.h"

#include "core/limits.h"
#include "gpu/kernel.h"
#include "render/camera_block.h"
#include "render/outline_pass.h"
#include "render/pass_source.h"
#include "render/preset_digest.h"
#include "render/readback.h"
#include "render/unused_values.h"
#include "render/wobble.h"

/* On llvmpipe, SPARSE_LANE_COUNT invocations share a tile of a sparse pass: see api/sparse_dispatch.glsl. */
constexpr int SPARSE_TILE_WIDTH = 32;
constexpr int SPARSE_TILE_HEIGHT = 8;
constexpr int SPARSE_LANE_COUNT = 8;

typedef struct {
    HwGpuTexture texture;
    HwStagingBuffer upload; /* of a plane or a mask */
} ResourceState;

/* Counts the changes of the inputs that passes can depend on. */
typedef struct {
    uint64_t gbuffer, wobble;
} InputVersion;

typedef struct {
    HwKernel *kernel;
    HwOutlinePass *outline; /* in place of the kernel of a host pass */
    int dispatch_width, dispatch_height;
    float *uniform_values;         /* as they are set in `kernel` */
    uint64_t visit_time, run_time; /* values of HwRenderer.clock; 0 for never */
    InputVersion version;          /* at its last run */
    HwPassTiming timing;
} PassState;

struct HwRenderer {
    HwRenderSpec spec;
    HwRenderGraph *graph;
    ResourceState *resources; /* by HwResource.id */
    PassState *passes;        /* by HwComputePass.id */
    bool times_passes;

    unsigned camera_buffer, frame_buffer;
    HwFrameBlock frame_block;
    InputVersion version;
    bool on_llvmpipe;
    int frame;
    uint64_t clock; /* counts the rendered images, from 1 */
    HwStagingBuffer downloads[HW_MAX_READBACK_TARGETS];
};

static bool save_shaders(const HwRenderGraph *graph, const char *directory, GError **error) {
    g_mkdir_with_parents(directory, 0777);
    for (unsigned i = 0; i < 2 * graph->passes->len; i++) {
        const HwComputePass *pass = graph->passes->pdata[i / 2];
        bool on_llvmpipe = i % 2 == 0;
        g_autofree char *source = hw_build_kernel_source(pass->source, on_llvmpipe);
        g_autofree char *path = g_strdup_printf("%s/%03u-%s.%s.comp", directory, pass->id, hw_get_pass_name(pass),
                                                on_llvmpipe ? "cpu" : "gpu");
        g_autoptr(GError) cause = nullptr;
        if (!g_file_set_contents_full(path, source, -1, G_FILE_SET_CONTENTS_CONSISTENT, 0666, &cause))
            return hw_fail(error, HW_ERROR_OUTPUT, "HATCHWASH_SHADERS: %s", cause->message);
    }
    return true;
}

HwRenderer *hw_create_renderer(const HwRenderSpec *spec, GError **error) {
    g_autoptr(HwRenderGraph) graph = hw_build_render_graph(spec, error);
    const char *shader_directory = g_getenv("HATCHWASH_SHADERS");
    if (!graph || (shader_directory && !save_shaders(graph, shader_directory, error)))
        return nullptr;
    hw_warn_about_unused_values(spec, graph);
    HwRenderer *renderer = g_new(HwRenderer, 1);
    *renderer = (HwRenderer){.spec = *spec,
                             .clock = 1,
                             .resources = g_new0(ResourceState, graph->resources->len),
                             .passes = g_new0(PassState, graph->passes->len)};
    renderer->graph = g_steal_pointer(&graph);
    return renderer;
}

const HwRequiredInputs *hw_get_required_inputs(const HwRenderer *renderer) {
    return &renderer->graph->required_inputs;
}

uint64_t hw_digest_preset(const HwRenderer *renderer, int preset_index) {
    return hw_compute_preset_digest(&renderer->spec, renderer->graph, renderer->spec.presets->pdata[preset_index]);
}

GArray *hw_list_preset_masks(const HwRenderer *renderer, int preset_index) {
    return hw_list_preset_mattes(renderer->graph, renderer->spec.presets->pdata[preset_index]);
}

uint64_t hw_digest_time_inputs(const HwRenderer *renderer, int preset_index, int frame) {
    const HwPreset *preset = renderer->spec.presets->pdata[preset_index];
    bool has_wobble = hw_get_output_pass(renderer->graph, preset_index, frame)->depends_on_wobble;
    uint64_t wobble_index = has_wobble ? hw_compute_wobble_index(preset, &renderer->spec, frame) : 0;
    return hw_digest_keyed_values(wobble_index, &renderer->spec, preset, frame);
}

static HwGpuTexture *get_texture(const HwRenderer *renderer, const GPtrArray *resources, unsigned index) {
    return &renderer->resources[((HwResource *)resources->pdata[index])->id].texture;
}

static void allocate_resource(ResourceState *state, const HwResource *resource, bool on_llvmpipe) {
    if (state->texture.handle)
        return;
    state->texture = resource->description;
    hw_allocate_gpu_texture(&state->texture);
    if (resource->type == HW_RESOURCE_PLANE || resource->type == HW_RESOURCE_MASK)
        state->upload = hw_create_staging_buffer(&state->texture, !on_llvmpipe);
    if (resource->type != HW_RESOURCE_TEXTURE)
        return;
    const GPtrArray *levels = resource->texture->levels;
    for (unsigned i = 0; i < levels->len; i++)
        hw_upload_gpu_texture(&state->texture, (int)i, g_bytes_get_data(levels->pdata[i], nullptr));
    hw_generate_mipmaps(&state->texture, (int)levels->len);
}

static void add_error_context(GError **error, const HwComputePass *pass) {
    if (!error)
        return;
    g_autofree char *message = (*error)->message;
    /* A message is one line. */
    (*error)->message = g_strdelimit(hw_resolve_source_locations(pass->library, message), "\n", ' ');
    if (pass->library && (*error)->code == HW_ERROR_INTERNAL)
        (*error)->code = HW_ERROR_USAGE;
    g_prefix_error(error, "pass %s: ", hw_get_pass_name(pass));
}

static void upload_uniforms(const HwRenderer *renderer, const HwComputePass *pass) {
    const PassState *state = &renderer->passes[pass->id];
    hw_set_kernel_uniforms(state->kernel, hw_hash_seed(renderer->spec.seed), state->uniform_values,
                           pass->uniforms->values->len);
}

/* Also allocates its outputs. */
static void create_host_pass(HwRenderer *renderer, const HwComputePass *pass) {
    HwOutlinePass *outline = renderer->passes[pass->id].outline = hw_create_outline_pass();
    for (unsigned i = 0; i < pass->inputs->len; i++)
        hw_attach_outline_texture(outline, pass->inputs->pdata[i], get_texture(renderer, pass->inputs, i));
    hw_attach_outline_texture(outline, pass->outputs->pdata[0], get_texture(renderer, pass->outputs, 0));
}

static bool compile_pass(HwRenderer *renderer, const HwComputePass *pass, GError **error) {
    PassState *state = &renderer->passes[pass->id];
    bool on_llvmpipe = renderer->on_llvmpipe;
    for (unsigned i = 0; i < pass->outputs->len; i++) {
        const HwResource *output = pass->outputs->pdata[i];
        allocate_resource(&renderer->resources[output->id], output, on_llvmpipe);
    }
    if (!hw_check_gl_error("allocating textures", error))
        return false;
    if (pass->declaration->is_host) {
        create_host_pass(renderer, pass);
        return true;
    }
    state->kernel = hw_compile_kernel(pass->source, on_llvmpipe, error);
    if (!state->kernel) {
        add_error_context(error, pass);
        return false;
    }
    for (unsigned i = 0; i < pass->inputs->len; i++) {
        g_autofree char *name = hw_format_input_name(pass, i);
        hw_attach_texture(state->kernel, name, get_texture(renderer, pass->inputs, i));
    }
    for (unsigned i = 0; i < pass->outputs->len; i++)
        hw_attach_texture(state->kernel, ((HwResource *)pass->outputs->pdata[i])->name,
                          get_texture(renderer, pass->outputs, i));
    const GArray *values = pass->uniforms->values;
    state->uniform_values = g_memdup2(values->data, values->len * sizeof(float));
    upload_uniforms(renderer, pass);

    state->dispatch_width = hw_count_texels(pass->extent[0]);
    state->dispatch_height = hw_count_texels(pass->extent[1]);
    if (pass->declaration->is_sparse && on_llvmpipe) {
        state->dispatch_width = (state->dispatch_width + SPARSE_TILE_WIDTH - 1) / SPARSE_TILE_WIDTH * SPARSE_LANE_COUNT;
        state->dispatch_height = (state->dispatch_height + SPARSE_TILE_HEIGHT - 1) / SPARSE_TILE_HEIGHT;
        hw_enable_output_clearing(state->kernel);
    }
    return true;
}

static void run_pass(const HwRenderer *renderer, const HwComputePass *pass) {
    PassState *state = &renderer->passes[pass->id];
    if (!renderer->times_passes && !state->outline) {
        hw_run_kernel(state->kernel, state->dispatch_width, state->dispatch_height);
        return;
    }
    double seconds = state->outline ? hw_run_outline_pass(state->outline)
                                    : hw_run_kernel_timed(state->kernel, state->dispatch_width, state->dispatch_height);
    HwPassTiming *timing = &state->timing;
    *timing = (HwPassTiming){hw_get_pass_name(pass), timing->runs + 1, timing->seconds + seconds,
                             timing->runs ? MIN(timing->fastest, seconds) : seconds};
}

/* Returns whether any of them changed. */
static bool update_keyed_uniforms(const HwRenderer *renderer, const HwComputePass *pass) {
    bool has_changed = false;
    for (unsigned i = 0; i < pass->keyed_uniforms->len; i++) {
        const HwKeyedExpression *expression = &g_array_index(pass->keyed_uniforms, HwKeyedExpression, i);
        HwConstant result = hw_evaluate_keyed_expression(expression, &renderer->spec, renderer->frame);
        float *values = renderer->passes[pass->id].uniform_values + expression->uniform_offset;
        for (int j = 0; j < result.count; j++) {
            has_changed |= values[j] != (float)result.numbers[j];
            values[j] = (float)result.numbers[j];
        }
    }
    if (has_changed)
        upload_uniforms(renderer, pass);
    return has_changed;
}

/* Runs the pass, after the producers of its inputs, unless its outputs are up to date. */
// NOLINTNEXTLINE(misc-no-recursion): as deep as the graph
static bool update_pass(HwRenderer *renderer, const HwComputePass *pass, GError **error) {
    PassState *state = &renderer->passes[pass->id];
    if (state->visit_time == renderer->clock)
        return true;
    bool is_outdated = state->run_time == 0 ||
                       (pass->depends_on_gbuffer && state->version.gbuffer != renderer->version.gbuffer) ||
                       (pass->depends_on_wobble && state->version.wobble != renderer->version.wobble);
    for (unsigned i = 0; i < pass->inputs->len; i++) {
        const HwComputePass *producer = ((const HwResource *)pass->inputs->pdata[i])->producer;
        if (producer && !update_pass(renderer, producer, error))
            return false;
        is_outdated |= producer && renderer->passes[producer->id].run_time > state->run_time;
    }
    if (!state->kernel && !state->outline && !compile_pass(renderer, pass, error))
        return false;
    is_outdated |= update_keyed_uniforms(renderer, pass);
    state->visit_time = renderer->clock;
    if (is_outdated) {
        state->run_time = renderer->clock;
        state->version = renderer->version;
        run_pass(renderer, pass);
    }
    return true;
}

static bool has_variants(const HwRenderGraph *graph) {
    for (unsigned i = 0; i < graph->segments->len; i++)
        if (((const GArray *)graph->segments->pdata[i])->len > 1)
            return true;
    return false;
}

bool hw_start_renderer(HwRenderer *renderer, HwGpu *gpu, GError **error) {
    const HwRenderGraph *graph = renderer->graph;
    renderer->on_llvmpipe = hw_get_device_info(gpu)->llvmpipe;
    for (unsigned i = 0; i < graph->resources->len; i++)
        if (((const HwResource *)graph->resources->pdata[i])->type != HW_RESOURCE_TARGET)
            allocate_resource(&renderer->resources[i], graph->resources->pdata[i], renderer->on_llvmpipe);
    const GPtrArray *outputs = hw_get_output_pass(graph, 0, 0)->outputs;
    for (unsigned i = 0; i < outputs->len; i++)
        renderer->downloads[i] =
            hw_create_staging_buffer(&((HwResource *)outputs->pdata[i])->description, !renderer->on_llvmpipe);
    if (!hw_check_gl_error("allocating textures", error))
        return false;

    /* This overlaps with reading the first frame. Of several variants, a run may need only one, so they wait for their
     * frames. */
    for (unsigned i = 0; i < graph->passes->len && !has_variants(graph) && !renderer->spec.renders_once; i++) {
        const HwComputePass *pass = graph->passes->pdata[i];
        bool is_constant = !pass->depends_on_gbuffer && !pass->depends_on_wobble;
        if (!(is_constant ? update_pass : compile_pass)(renderer, pass, error))
            return false;
    }
    return hw_check_gl_error("compiling the shaders", error);
}

bool hw_upload_gbuffer(HwRenderer *renderer, const HwGBuffer *gbuffer, GError **error) {
    for (unsigned i = 0; i < renderer->graph->resources->len; i++) {
        const HwResource *resource = renderer->graph->resources->pdata[i];
        ResourceState *state = &renderer->resources[i];
        if (resource->type == HW_RESOURCE_PLANE)
            hw_upload_texels(&state->upload, &state->texture, gbuffer->planes[resource->source_index]);
        else if (resource->type == HW_RESOURCE_MASK)
            hw_upload_texels(&state->upload, &state->texture, gbuffer->mattes->pdata[resource->source_index]);
    }
    HwCameraBlock camera_block = hw_compute_camera_block(gbuffer, &renderer->spec);
    hw_set_uniform_buffer(&renderer->camera_buffer, HW_CAMERA_BLOCK_BINDING, &camera_block, sizeof camera_block);
    renderer->version.gbuffer++;
    return hw_check_gl_error("uploading the G-buffer", error);
}

static void set_frame(HwRenderer *renderer, const HwPreset *preset, int frame) {
    HwFrameBlock block = hw_compute_frame_block(preset, &renderer->spec, frame), *last = &renderer->frame_block;
    renderer->version.wobble +=
        block.wobble_seed != last->wobble_seed || block.time[0] != last->time[0] || block.time[1] != last->time[1];
    *last = block;
    hw_set_uniform_buffer(&renderer->frame_buffer, HW_FRAME_BLOCK_BINDING, &block, sizeof block);
}

static void free_finished_passes(HwRenderer *renderer, unsigned preset_index) {
    for (unsigned i = 0; i < renderer->graph->passes->len; i++) {
        const HwComputePass *pass = renderer->graph->passes->pdata[i];
        if (pass->last_preset_index != preset_index)
            continue;
        g_clear_pointer(&renderer->passes[i].kernel, hw_free_kernel);
        g_clear_pointer(&renderer->passes[i].uniform_values, g_free);
        renderer->passes[i].run_time = 0;
        for (unsigned j = 0; j < pass->outputs->len; j++)
            hw_delete_gpu_texture(get_texture(renderer, pass->outputs, j));
    }
}

bool hw_render_image(HwRenderer *renderer, int preset_index, int frame, HwImage *image, GError **error) {
    g_return_val_if_fail(renderer->version.gbuffer > 0 && image->format == renderer->spec.format, false);
    set_frame(renderer, renderer->spec.presets->pdata[preset_index], frame);
    renderer->frame = frame;
    renderer->clock++;
    const HwComputePass *output_pass = hw_get_output_pass(renderer->graph, preset_index, frame);
    if (!update_pass(renderer, output_pass, error))
        return false;
    const void *quads[HW_MAX_READBACK_TARGETS] = {};
    for (unsigned i = 0; i < output_pass->outputs->len; i++)
        quads[i] = hw_download_texels(&renderer->downloads[i], get_texture(renderer, output_pass->outputs, i));
    hw_unpack_image(image, quads);
    for (unsigned i = 0; i < output_pass->outputs->len; i++)
        if (!renderer->downloads[i].buffer && sizeof(uint32_t) * image->width * image->height > HW_MAX_RETAINED_BYTES)
            hw_clear_staging_buffer(&renderer->downloads[i]);
    if (renderer->spec.renders_once)
        free_finished_passes(renderer, preset_index);
    return hw_check_gl_error("rendering", error);
}

const HwStrokeSet *hw_get_rendered_strokes(const HwRenderer *renderer, int preset_index) {
    const GPtrArray *inputs = hw_get_output_pass(renderer->graph, preset_index, renderer->frame)->inputs;
    for (unsigned i = 0; i < inputs->len; i++) {
        const HwComputePass *producer = ((const HwResource *)inputs->pdata[i])->producer;
        if (producer && producer->declaration->is_host)
            return hw_get_outline_strokes(renderer->passes[producer->id].outline);
    }
    g_assert_not_reached();
}

void hw_enable_pass_timing(HwRenderer *renderer) {
    renderer->times_passes = true;
}

GArray *hw_get_pass_timings(const HwRenderer *renderer) {
    GArray *timings = g_array_new(false, false, sizeof(HwPassTiming));
    for (unsigned i = 0; i < renderer->graph->passes->len; i++)
        if (renderer->passes[i].timing.runs)
            g_array_append_val(timings, renderer->passes[i].timing);
    return timings;
}

void hw_free_renderer(HwRenderer *renderer) {
    for (unsigned i = 0; i < renderer->graph->passes->len; i++) {
        g_clear_pointer(&renderer->passes[i].kernel, hw_free_kernel);
        g_clear_pointer(&renderer->passes[i].outline, hw_free_outline_pass);
        g_free(renderer->passes[i].uniform_values);
    }
    for (unsigned i = 0; i < renderer->graph->resources->len; i++) {
        hw_clear_staging_buffer(&renderer->resources[i].upload);
        hw_delete_gpu_texture(&renderer->resources[i].texture);
    }
    for (int i = 0; i < HW_MAX_READBACK_TARGETS; i++)
        hw_clear_staging_buffer(&renderer->downloads[i]);
    hw_delete_uniform_buffer(&renderer->camera_buffer);
    hw_delete_uniform_buffer(&renderer->frame_buffer);
    hw_free_render_graph(renderer->graph);
    g_free(renderer->passes);
    g_free(renderer->resources);
    g_free(renderer);
}
