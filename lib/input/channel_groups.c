#include "input/channel_groups.h"

#include <string.h>

constexpr unsigned MAX_LISTED_GROUPS = 24;

/* The Blender add-on writes the rest position as the value passes PrefX, PrefY, PrefZ and PrefW, because only value
 * passes stay 32-bit in a half file. They form the group PrefXYZW. */
static const char REST_POSITION_PREFIX[] = "Pref", REST_POSITION_AXES[] = "XYZW";

/* Returns 0 to 3, or -1 if `name` is not that of a component. */
static int parse_component_index(const char *name) {
    static const char *const component_names[][5] = {
        {"r", "red", "x", "u"}, {"g", "green", "y", "v"}, {"b", "blue", "z"}, {"a", "alpha", "w"}};
    g_autofree char *lowercase_name = g_ascii_strdown(name, -1);
    for (int i = 0; i < 4; i++)
        if (g_strv_contains(component_names[i], lowercase_name))
            return i;
    return -1;
}

static const char *get_last_segment(const char *name) {
    const char *dot = strrchr(name, '.');
    return dot ? dot + 1 : name;
}

static bool has_unprefixed_x_channel(const HwImageFile *image, int part) {
    for (int i = 0; i < (int)image->channels->len; i++)
        if (hw_get_channel(image, i)->part == part && g_ascii_strcasecmp(hw_get_channel(image, i)->name, "x") == 0)
            return true;
    return false;
}

/* Returns 0 to 3 for PrefX to PrefW, else -1. */
static int parse_rest_position_axis(const char *pass) {
    size_t prefix_length = strlen(REST_POSITION_PREFIX);
    if (strlen(pass) != prefix_length + 1 || !g_str_has_prefix(pass, REST_POSITION_PREFIX))
        return -1;
    const char *axis = strchr(REST_POSITION_AXES, pass[prefix_length]);
    return axis ? (int)(axis - REST_POSITION_AXES) : -1;
}

/* Returns the name of the channel's group, and sets its index in the group, or -1 for a channel that stands alone. */
static char *derive_group_name(const HwImageFile *image, const HwChannel *channel, int *component) {
    const char *name = channel->name, *suffix = get_last_segment(name);
    *component = parse_component_index(suffix);
    if (suffix == name) {
        bool is_depth = g_ascii_strcasecmp(name, "z") == 0 && !has_unprefixed_x_channel(image, channel->part);
        const char *part_name = hw_get_part(image, channel->part)->name;
        return g_strdup(*component < 0 || is_depth ? name : part_name ? part_name : "");
    }
    g_autofree char *prefix = g_strndup(name, suffix - 1 - name);
    const char *pass = get_last_segment(prefix);
    if (*component < 0) /* Karma repeats the pass name, as in depth.depth */
        return g_strdup(g_ascii_strcasecmp(pass, suffix) == 0 ? prefix : name);
    int axis = parse_rest_position_axis(pass);
    if (axis < 0)
        return g_steal_pointer(&prefix);
    *component = axis;
    return g_strdup_printf("%.*s%s", (int)strlen(prefix) - 1, prefix, REST_POSITION_AXES);
}

static HwChannelGroup *create_group(const char *name) {
    HwChannelGroup *group = g_new(HwChannelGroup, 1);
    *group = (HwChannelGroup){.name = g_strdup(name), .channels = {-1, -1, -1, -1}};
    group->pass = get_last_segment(group->name);
    group->view_layer = g_strndup(name, MAX(group->pass - group->name - 1, 0));
    return group;
}

static void free_group(void *data) {
    HwChannelGroup *group = data;
    g_free(group->name);
    g_free(group->view_layer);
    g_free(group);
}

/* Repeats a group's only color channel, or its only channel if that is alpha, in the first three components. */
static void broadcast_single_channel(HwChannelGroup *group) {
    int *channels = group->channels, color_count = (channels[0] >= 0) + (channels[1] >= 0) + (channels[2] >= 0);
    if (color_count == 1)
        channels[0] = channels[1] = channels[2] = MAX(channels[0], MAX(channels[1], channels[2]));
    if (color_count == 0) {
        channels[0] = channels[1] = channels[2] = channels[HW_ALPHA];
        channels[HW_ALPHA] = -1;
    }
}

GPtrArray *hw_group_channels(const HwImageFile *image) {
    GPtrArray *groups = g_ptr_array_new_with_free_func(free_group);
    g_autoptr(GHashTable) groups_by_name = g_hash_table_new(g_str_hash, g_str_equal);
    for (int i = 0; i < (int)image->channels->len; i++) {
        int component;
        g_autofree char *name = derive_group_name(image, hw_get_channel(image, i), &component);
        HwChannelGroup *group = g_hash_table_lookup(groups_by_name, name);
        if (!group) {
            group = create_group(name);
            g_ptr_array_add(groups, group);
            g_hash_table_insert(groups_by_name, group->name, group);
        }
        if (group->channels[MAX(component, 0)] < 0)
            group->channels[MAX(component, 0)] = i;
    }
    for (unsigned i = 0; i < groups->len; i++)
        broadcast_single_channel(groups->pdata[i]);
    return groups;
}

const HwChannelGroup *hw_find_channel_group(const GPtrArray *groups, const char *view_layer, const char *name) {
    const HwChannelGroup *inexact_match = nullptr;
    for (unsigned i = 0; i < groups->len; i++) {
        const HwChannelGroup *group = groups->pdata[i];
        if (strcmp(group->name, name) == 0)
            return group;
        bool is_in_view_layer = !view_layer || !*group->view_layer || strcmp(group->view_layer, view_layer) == 0;
        if (!inexact_match && (g_ascii_strcasecmp(group->name, name) == 0 ||
                               (is_in_view_layer && g_ascii_strcasecmp(group->pass, name) == 0)))
            inexact_match = group;
    }
    return inexact_match;
}

const HwChannelGroup *hw_find_main_channel_group(const GPtrArray *groups) {
    const HwChannelGroup *unnamed = hw_find_channel_group(groups, nullptr, "");
    return unnamed || groups->len != 1 ? unnamed : groups->pdata[0];
}

char *hw_format_channel_groups(const GPtrArray *groups) {
    GString *text = g_string_new(nullptr);
    for (unsigned i = 0; i < MIN(groups->len, MAX_LISTED_GROUPS); i++) {
        const HwChannelGroup *group = groups->pdata[i];
        g_string_append_printf(text, "%s%s", i > 0 ? ", " : "", *group->name ? group->name : "an unnamed layer");
    }
    if (groups->len > MAX_LISTED_GROUPS)
        g_string_append_printf(text, " and %u more", groups->len - MAX_LISTED_GROUPS);
    return g_string_free(text, false);
}
