#include "shot/frame_rate.h"

#include "camera/metadata.h"

/* While a shot is being rendered, its last files may be empty placeholders. */
static constexpr unsigned MAX_UNREADABLE_FRAMES = 256;

/* The timecode of the last frame determines the rate most precisely. */
static void infer_blender_rate(const HwSource *source, int fps[2]) {
    unsigned frame_count = source->frames->len;
    for (unsigned i = 1; i <= MIN(frame_count, MAX_UNREADABLE_FRAMES); i++) {
        int frame = g_array_index(source->frames, int, frame_count - i);
        g_autoptr(HwImageFile) image = hw_open_source_frame(source, frame, nullptr);
        if (image) {
            hw_infer_blender_frame_rate(image, fps);
            return;
        }
    }
}

void hw_detect_frame_rate(const HwPassBindings *bindings, int fps[2]) {
    fps[0] = fps[1] = 0;
    for (int i = 0; i < bindings->pass_source_count && fps[0] == 0; i++) {
        const HwSource *source = hw_get_bound_source(bindings, i);
        if (source->video)
            hw_get_video_frame_rate(source->video, fps);
        else
            hw_read_header_frame_rate(hw_get_frame_image(bindings->reference_frame, i), fps);
    }
    for (int i = 0; i < bindings->pass_source_count && fps[0] == 0; i++)
        if (json_object_get(hw_get_frame_image(bindings->reference_frame, i)->header, "Time"))
            infer_blender_rate(hw_get_bound_source(bindings, i), fps);
}
