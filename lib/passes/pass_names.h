/* The passes, and the names that renderers give to their layers and files. */
#pragma once

#include "input/channel_groups.h"

typedef enum : int {
    HW_PASS_NORMAL,
    HW_PASS_DEPTH,
    HW_PASS_POSITION,
    HW_PASS_ALBEDO,
    HW_PASS_LIGHT, /* total diffuse light; direct light if there is an indirect pass */
    HW_PASS_INDIRECT,
    HW_PASS_BEAUTY,
    HW_PASS_SHADOW,
    HW_PASS_ID,
    HW_PASS_REST,
    HW_PASS_UV,
    HW_PASS_EMISSION,
    HW_PASS_GLOSSY, /* these two are colors, without light */
    HW_PASS_TRANSMISSION,
    HW_PASS_DENOISING_ALBEDO, /* these two show what is behind glass */
    HW_PASS_DENOISING_NORMAL,
    HW_PASS_CRYPTOMATTE, /* the first layer of the object Cryptomatte */
    HW_PASS_COUNT,

    /* These occur only in a HwPassMatch. */
    HW_PASS_DIRECT = HW_PASS_COUNT, /* is bound as HW_PASS_LIGHT */
    HW_PASS_MIST,                   /* is bound as HW_PASS_DEPTH */
    HW_PASS_NONE,
} HwPass;

/* The names in options and reports. */
extern const char *const hw_pass_names[HW_PASS_COUNT];

typedef enum : int {
    HW_RENDERER_UNKNOWN,
    HW_RENDERER_BLENDER,
    HW_RENDERER_ARNOLD,
    HW_RENDERER_KARMA,
    HW_RENDERER_RENDERMAN,
    HW_RENDERER_REDSHIFT,
    HW_RENDERER_VRAY,
    HW_RENDERER_UNREAL,
} HwSourceRenderer;

extern const char *const hw_source_renderer_names[];

/* Detects the renderer from the header or else from its `layers` (HwChannelGroup). */
HwSourceRenderer hw_detect_source_renderer(const HwImageFile *image, const GPtrArray *layers);

typedef struct {
    HwPass pass;
    int priority;         /* among matches of one pass, the lowest value is preferred */
    bool includes_albedo; /* of a light pass */
    float gray_albedo;    /* of the uniform material on which a light pass was rendered; 0 if there is none */
} HwPassMatch;

/* Matches a whole layer name, ignoring case and separators. */
HwPassMatch hw_match_pass_name(const char *name, HwSourceRenderer renderer);

/* Matches the words at the end of a file's stem (shot_normal), or else those at its start (normal_final). */
HwPassMatch hw_match_pass_stem(const char *stem, HwSourceRenderer renderer);

/* Returns the suffix of `stem` that starts with a pass's name, such as depth_raw in shot_depth_raw; else null. */
const char *hw_find_pass_word(const char *stem);

/* Returns the file name without directory, frame number, version and extension. Free with g_free. */
char *hw_get_path_stem(const char *path);
