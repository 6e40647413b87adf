/* Waits for the frames of a sequence that is still being rendered. It polls, since inotify misses NFS clients. */
#pragma once

#include "shot/shot.h"

#include <stdatomic.h>

/* The referenced objects must outlive the follower. */
typedef struct {
    const HwShotSpec *shot; /* its input and pass options give the patterns to poll */
    const GArray *frames;   /* int */
    bool in_order;          /* a frame is returned only after all that precede it in `frames` */
    double timeout;         /* the longest time without a new or growing file, in seconds; 0 for no limit */
    const atomic_bool *canceled;
} HwFollowerSpec;

typedef struct HwFollower HwFollower;

/* Fails unless the shot is named by frame patterns. */
[[nodiscard]] HwFollower *hw_create_follower(const HwFollowerSpec *spec, GError **error);

/* Waits for at least one complete frame that no earlier call returned. Returns at most `max_count` unsigned indices
 * into the spec's frames. */
[[nodiscard]] GArray *hw_wait_for_frames(HwFollower *follower, unsigned max_count, GError **error);

void hw_free_follower(HwFollower *follower);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(HwFollower, hw_free_follower)
