/* Transcodes the audio of a file for an output container, keeping its timing and trimming it to the video. */
#pragma once

#include "output/format.h"

typedef struct HwAudio HwAudio;

/* The value of --audio that omits an input video's own track. */
#define HW_NO_AUDIO "none"

/* Reads `duration` seconds, from `start` seconds into the file's timeline. */
[[nodiscard]] HwAudio *hw_open_audio(const char *path, const HwContainer *container, double start, double duration,
                                     GError **error);

const AVCodecContext *hw_get_audio_encoder(const HwAudio *audio);

/* Returns the next encoded packet, in the encoder's time base. At the end of the track, `packet` stays empty. */
[[nodiscard]] bool hw_read_audio_packet(HwAudio *audio, AVPacket *packet, GError **error);

void hw_free_audio(HwAudio *audio);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(HwAudio, hw_free_audio)
