#include "job/prefetcher.h"

#include "core/clock.h"
#include "core/thread_pool.h"

constexpr int MAX_SLOTS = 16;
/* Several threads per frame shorten the latency of the first frame and keep the ring small; more than 3 scale badly. */
constexpr int PREFERRED_THREADS_PER_FRAME = 3;
/* Up to this size, the ring may have a slot per thread plus one. */
constexpr int64_t RING_BUDGET_BYTES = 60 << 20;

/* While `task` runs, only its thread accesses the other members. */
typedef struct {
    const HwPrefetcher *prefetcher;
    HwTask *task;
    GError *error;
    int frame;
    bool is_loaded; /* `gbuffer` and `digests` hold `frame` */
    HwGBuffer *gbuffer;
    uint64_t *digests;
    double read_seconds;
} Slot;

struct HwPrefetcher {
    HwShot *shot;
    HwRequiredInputs required_inputs;
    int gbuffer_width, gbuffer_height;

    GArray *frames;      /* null while stopped */
    unsigned next_index; /* into `frames`: the frame that hw_wait_for_gbuffer returns */
    unsigned slot_count;
    int threads_per_frame;
    Slot slots[MAX_SLOTS];
};

HwPrefetcher *hw_open_prefetcher(const HwShotSpec *spec, GError **error) {
    HwShot *shot = hw_open_shot(spec, error);
    if (!shot)
        return nullptr;
    HwPrefetcher *prefetcher = g_new0(HwPrefetcher, 1);
    prefetcher->shot = shot;
    return prefetcher;
}

HwShot *hw_get_prefetcher_shot(const HwPrefetcher *prefetcher) {
    return prefetcher->shot;
}

static void clear_selection(HwPrefetcher *prefetcher) {
    for (Slot *slot = prefetcher->slots; slot < prefetcher->slots + MAX_SLOTS; slot++) {
        g_clear_pointer(&slot->gbuffer, hw_free_gbuffer);
        g_clear_pointer(&slot->digests, g_free);
        slot->is_loaded = false;
    }
    g_clear_pointer(&prefetcher->required_inputs.mattes, g_strfreev);
}

/* Keeps the loaded frames if the selection is unchanged, as it usually is under --watch. */
static bool select_inputs(HwPrefetcher *prefetcher, const HwRequiredInputs *inputs, int width, int height,
                          GError **error) {
    char **selectors = inputs->mattes ? inputs->mattes : (char *[]){nullptr};
    const HwRequiredInputs *current = &prefetcher->required_inputs;
    if (current->mattes && inputs->planes == current->planes && width == prefetcher->gbuffer_width &&
        height == prefetcher->gbuffer_height && g_strv_equal((const char **)selectors, (const char **)current->mattes))
        return true;
    clear_selection(prefetcher);
    if (!hw_select_shot_inputs(prefetcher->shot, inputs, error))
        return false;
    prefetcher->required_inputs = (HwRequiredInputs){inputs->planes, g_strdupv(selectors)};
    prefetcher->gbuffer_width = width;
    prefetcher->gbuffer_height = height;
    return true;
}

void hw_fit_render_spec_to_shot(HwRenderSpec *spec, const HwShot *shot) {
    spec->planes = hw_get_shot_info(shot)->planes;
    spec->equirectangular = hw_get_shot_info(shot)->equirectangular;
    spec->is_photo = hw_get_shot_info(shot)->is_photo;
    hw_get_gbuffer_size(shot, spec->width, spec->height, &spec->gbuffer_width, &spec->gbuffer_height);
}

HwRenderer *hw_create_shot_renderer(HwPrefetcher *prefetcher, HwRenderSpec spec, GError **error) {
    hw_fit_render_spec_to_shot(&spec, prefetcher->shot);
    g_autoptr(HwRenderer) renderer = hw_create_renderer(&spec, error);
    if (!renderer ||
        !select_inputs(prefetcher, hw_get_required_inputs(renderer), spec.gbuffer_width, spec.gbuffer_height, error))
        return nullptr;
    return g_steal_pointer(&renderer);
}

unsigned hw_count_input_digests(const HwPrefetcher *prefetcher) {
    return 1 + g_strv_length(prefetcher->required_inputs.mattes);
}

static bool read_slot(void *data, GError **error) {
    Slot *slot = data;
    const HwPrefetcher *prefetcher = slot->prefetcher;
    double start_time = hw_get_monotonic_seconds();
    if (!slot->gbuffer) {
        slot->gbuffer =
            hw_create_gbuffer(prefetcher->gbuffer_width, prefetcher->gbuffer_height, &prefetcher->required_inputs);
        slot->digests = g_new(uint64_t, hw_count_input_digests(prefetcher));
    }
    slot->is_loaded = hw_read_and_digest_shot_frame(prefetcher->shot, slot->frame, prefetcher->threads_per_frame,
                                                    slot->gbuffer, slot->digests, error);
    slot->read_seconds += hw_get_monotonic_seconds() - start_time;
    return slot->is_loaded;
}

static void start_read(HwPrefetcher *prefetcher, unsigned index) {
    if (index >= prefetcher->frames->len)
        return;
    Slot *slot = &prefetcher->slots[index % prefetcher->slot_count];
    int frame = g_array_index(prefetcher->frames, int, index);
    if (slot->is_loaded && slot->frame == frame)
        return;
    slot->prefetcher = prefetcher;
    slot->frame = frame;
    slot->is_loaded = false;
    slot->task = hw_start_task(read_slot, slot, &slot->error);
}

/* One slot more than threads keeps all CPUs busy while a frame is uploaded. */
static void distribute_threads(HwPrefetcher *prefetcher, int thread_count) {
    int plane_count = MAX(1, __builtin_popcount(prefetcher->required_inputs.planes));
    int64_t slot_bytes =
        (int64_t)sizeof(uint32_t) * prefetcher->gbuffer_width * prefetcher->gbuffer_height * plane_count;
    int64_t slot_count = CLAMP(RING_BUDGET_BYTES / slot_bytes, MIN(thread_count, MAX_SLOTS) / 2, thread_count + 1);
    prefetcher->slot_count = CLAMP(MIN(slot_count, prefetcher->frames->len), 1, MAX_SLOTS);
    int threads_per_slot = thread_count / (int)prefetcher->slot_count;
    prefetcher->threads_per_frame =
        threads_per_slot > 0 ? MAX(threads_per_slot, MIN(thread_count, PREFERRED_THREADS_PER_FRAME)) : 1;
}

void hw_start_prefetcher(HwPrefetcher *prefetcher, const GArray *frames, int thread_count) {
    prefetcher->frames = g_array_copy((GArray *)frames);
    prefetcher->next_index = 0;
    distribute_threads(prefetcher, thread_count);
    for (unsigned index = 0; index < prefetcher->slot_count; index++)
        start_read(prefetcher, index);
}

const HwGBuffer *hw_wait_for_gbuffer(HwPrefetcher *prefetcher, GError **error) {
    Slot *slot = &prefetcher->slots[prefetcher->next_index % prefetcher->slot_count];
    if (!slot->error && hw_finish_task(&slot->task, &slot->error))
        return slot->gbuffer;
    g_propagate_error(error, g_error_copy(slot->error));
    return nullptr;
}

const uint64_t *hw_get_input_digests(const HwPrefetcher *prefetcher) {
    return prefetcher->slots[prefetcher->next_index % prefetcher->slot_count].digests;
}

void hw_release_gbuffer(HwPrefetcher *prefetcher) {
    start_read(prefetcher, prefetcher->next_index + prefetcher->slot_count);
    prefetcher->next_index++;
}

double hw_stop_prefetcher(HwPrefetcher *prefetcher) {
    double read_seconds = 0;
    for (Slot *slot = prefetcher->slots; slot < prefetcher->slots + MAX_SLOTS; slot++) {
        (void)hw_finish_task(&slot->task, nullptr);
        g_clear_error(&slot->error);
        read_seconds += slot->read_seconds;
        slot->read_seconds = 0;
    }
    g_clear_pointer(&prefetcher->frames, g_array_unref);
    return read_seconds;
}

void hw_free_prefetcher(HwPrefetcher *prefetcher) {
    hw_stop_prefetcher(prefetcher);
    clear_selection(prefetcher);
    hw_free_shot(prefetcher->shot);
    g_free(prefetcher);
}
