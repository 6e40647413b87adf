#include "job/job_audio.h"

#include "output/audio.h"

static bool has_audio_stream(const char *path) {
    g_autoptr(HwAvInput) input = g_file_test(path, G_FILE_TEST_IS_REGULAR) ? hw_probe_av_input(path, nullptr) : nullptr;
    for (unsigned i = 0; input && i < input->nb_streams; i++)
        if (input->streams[i]->codecpar->codec_type == AVMEDIA_TYPE_AUDIO)
            return true;
    return false;
}

/* A step divides the frame rate, so evenly spaced, ascending frames play at the speed of the input. */
static bool keeps_input_speed(const HwJob *job, const HwShotInfo *shot) {
    const int *frames = (const int *)(void *)job->frames->data;
    for (unsigned i = 1; i < job->frames->len; i++)
        if (frames[i] <= frames[i - 1] || frames[i] - frames[i - 1] != frames[1] - frames[0])
            return false;
    return !shot->fps[0] || av_cmp_q(job->frame_rate, (AVRational){shot->fps[0], shot->fps[1]}) == 0;
}

void hw_resolve_job_audio(HwJob *job) {
    HwJobSpec *spec = &job->spec;
    const HwShotInfo *shot = hw_get_shot_info(hw_get_prefetcher_shot(spec->prefetcher));
    if (spec->audio_path) {
        if (g_str_equal(spec->audio_path, HW_NO_AUDIO))
            spec->audio_path = nullptr;
        return;
    }
    const char *input = spec->shot_spec->input;
    const HwContainer *container = spec->format->container;
    if (!container->audio_encoder_name || shot->still || !input || !has_audio_stream(input))
        return;
    g_autoptr(GError) error = nullptr;
    g_autoptr(HwAudio) audio = hw_open_audio(input, container, 0, 0, &error);
    if (!audio || !keeps_input_speed(job, shot)) {
        hw_warn(spec->warnings, "the output has no audio: %s",
                error ? error->message : "--fps or --frames changes the speed of the input; add a track with --audio");
        return;
    }
    spec->audio_path = input;
    spec->audio_start_seconds = (g_array_index(job->frames, int, 0) - shot->first_frame) / av_q2d(job->frame_rate);
}
