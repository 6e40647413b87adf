/* Writes encoded video packets, a fingerprint and an optional audio track into a file, atomically, or a stream. */
#pragma once

#include "output/fingerprint.h"
#include "output/format.h"

typedef struct HwMuxer HwMuxer;

typedef struct {
    const char *path; /* a file, or a stream; see stream.h */
    const HwContainer *container;
    const HwFingerprint *fingerprint; /* gives the frame rate and the frame count; its digests may be placeholders */
    const char *audio_path;           /* may be null */
    double audio_start_seconds;       /* the position in the audio file at the first video frame */
} HwMuxerSpec;

[[nodiscard]] HwMuxer *hw_open_muxer(const HwMuxerSpec *spec, const AVCodecParameters *video, GError **error);

/* The packet's timestamps are frame indices. Takes the packet's data. */
[[nodiscard]] bool hw_write_video_packet(HwMuxer *muxer, AVPacket *packet, GError **error);

/* `fingerprint` is the final one. It may differ from the one passed to hw_open_muxer only in its digests. */
[[nodiscard]] bool hw_commit_muxer(HwMuxer *muxer, const HwFingerprint *fingerprint, GError **error);

void hw_free_muxer(HwMuxer *muxer);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(HwMuxer, hw_free_muxer)
