/* Groups an image's channels by name into layers, such as ViewLayer.Normal.{X,Y,Z}. */
#pragma once

#include "formats/image_file.h"

/* The index of alpha in HwChannelGroup.channels. */
constexpr int HW_ALPHA = 3;

typedef struct {
    char *name;       /* empty for the unprefixed channels R, G, B and A */
    char *view_layer; /* `name` before its last dot; may be empty */
    const char *pass; /* `name` after its last dot */
    int channels[4];  /* channel indices, or -1; a single channel is repeated in the first three */
} HwChannelGroup;

/* Returns an array of HwChannelGroup, in file order. */
GPtrArray *hw_group_channels(const HwImageFile *image);

/* Prefers an exact match of the full name. Else returns the first case-insensitive match of the full name, or of the
 * pass within `view_layer`, or null. A null `view_layer` matches any. */
const HwChannelGroup *hw_find_channel_group(const GPtrArray *groups, const char *view_layer, const char *name);

/* Returns the unnamed group, else the only group, else null. */
const HwChannelGroup *hw_find_main_channel_group(const GPtrArray *groups);

/* Returns a comma-separated list of the names, shortened for a message. Free it with g_free. */
char *hw_format_channel_groups(const GPtrArray *groups);
