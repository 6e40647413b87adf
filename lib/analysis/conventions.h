/* The conventions in which renderers differ. UNSPECIFIED is zero, and also stands for "not applicable". */
#pragma once

typedef enum : int {
    HW_NORMAL_UNSPECIFIED,
    HW_NORMAL_SIGNED,      /* -1 to 1 */
    HW_NORMAL_PACKED,      /* n / 2 + 0.5 */
    HW_NORMAL_PACKED_SRGB, /* packed, then sRGB-encoded */
} HwNormalEncoding;

typedef enum : int {
    HW_SPACE_UNSPECIFIED,
    HW_SPACE_WORLD,
    HW_SPACE_VIEW, /* X right, Y up, Z toward the viewer */
    HW_SPACE_VIEW_Y_DOWN,
    HW_SPACE_VIEW_Z_AWAY,
    HW_SPACE_VIEW_Y_DOWN_Z_AWAY,
    HW_SPACE_RAY, /* V-Ray: X right, Y down, Z along each pixel's ray */
} HwNormalSpace;

typedef enum : int { HW_UP_UNSPECIFIED, HW_UP_Z, HW_UP_Y } HwUpAxis;

typedef enum : int { HW_HANDEDNESS_UNSPECIFIED, HW_HANDEDNESS_RIGHT, HW_HANDEDNESS_LEFT } HwHandedness;

/* The kinds from HW_DEPTH_NORMALIZED on map a depth range to [0, 1]. */
typedef enum : int {
    HW_DEPTH_UNSPECIFIED,
    HW_DEPTH_PLANAR,     /* distance along the view axis */
    HW_DEPTH_RADIAL,     /* distance from the eye */
    HW_DEPTH_NORMALIZED, /* linear in planar depth; near is 0 */
    HW_DEPTH_REVERSED,   /* linear in planar depth; near is 1 */
    HW_DEPTH_INVERSE,    /* linear in inverse depth; near is 1 */
    HW_DEPTH_Z_BUFFER,   /* linear in inverse depth; near is 0 */
} HwDepthKind;

typedef enum : int {
    HW_LIGHT_UNSPECIFIED,
    HW_LIGHT_RAW,
    HW_LIGHT_LIT, /* multiplied by the albedo */
} HwLightKind;

typedef enum : int {
    HW_PROJECTION_UNSPECIFIED,
    HW_PROJECTION_PERSPECTIVE,
    HW_PROJECTION_ORTHOGRAPHIC,
    HW_PROJECTION_EQUIRECTANGULAR,
} HwProjection;

/* An index into HwConventions.values. */
typedef enum : int {
    HW_CONVENTION_NORMAL_ENCODING,
    HW_CONVENTION_NORMAL_SPACE,
    HW_CONVENTION_UP_AXIS,
    HW_CONVENTION_HANDEDNESS,
    HW_CONVENTION_DEPTH_KIND,
    HW_CONVENTION_LIGHT_KIND,
    HW_CONVENTION_PROJECTION,
    HW_CONVENTION_COUNT,
} HwConventionKey;

typedef struct {
    union {
        struct { /* in the order of HwConventionKey */
            HwNormalEncoding normal_encoding;
            HwNormalSpace normal_space;
            HwUpAxis up_axis;
            HwHandedness handedness;
            HwDepthKind depth_kind;
            HwLightKind light_kind;
            HwProjection projection;
        };
        int values[HW_CONVENTION_COUNT];
    };
    double depth_range[2]; /* near and far; zeros if unspecified */
    double background;     /* the stored depth of the background; NAN if unspecified */
} HwConventions;

static inline bool hw_has_depth_range(const HwConventions *conventions) {
    return conventions->depth_range[1] > 0;
}
