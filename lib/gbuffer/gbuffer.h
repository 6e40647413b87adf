/* The canonical G-buffer: all that the renderer receives of a frame. It is independent of the source's conventions.
 *
 * The world is right-handed with Z up. Pixels are square. Colors are linear Rec. 709, with the exposure and any view
 * transform applied. Every value is finite.
 *
 * A plane consists of rows of quads. A quad is 2x2 pixels in the order top left, top right, bottom left, bottom right.
 * An odd size is padded by repeating the last row or column. The shaders' gbuffer.glsl decodes the values. */
#pragma once

#include "analysis/scene_statistics.h"
#include "camera/camera.h"

typedef enum : int {
    /* 32 bits per pixel. The first five planes are always available: missing passes are derived. */

    /* Float: 0 in the background, else positive, and linear in image space on a plane. It is 1 / planar depth or, if
     * orthographic, 1 - depth / (HW_ORTHOGRAPHIC_DEPTH_RANGE * view width). */
    HW_PLANE_INVERSE_DEPTH,
    /* Bits 0, 10 and 20: x, y and z as round(511 n) + 512. Shorter than 1 where anti-aliasing or blur averaged it, and
     * 0 in the background. Bit 30: the quad's four normals are equal, so it lies on a flat face. */
    HW_PLANE_NORMAL,
    /* Bytes 0 to 2: the square root of the albedo. Albedo times light is the beauty, less the specular reflections of
     * diffuse surfaces. That also holds on an unlit material, whose albedo is its emission, and up to white in the
     * background, whose albedo is its color. Byte 3: the non-diffuse fraction (metal, glass, lamps), for which albedo
     * and light are factors of the beauty, and have its noise. */
    HW_PLANE_ALBEDO,
    /* RGB9E5: direct plus indirect diffuse light, without the albedo. 1 is full sun, and the value of unlit materials
     * and of the background. */
    HW_PLANE_LIGHT,
    /* RGB9E5, composited over white where alpha is below 1. Without a beauty pass, albedo times light. */
    HW_PLANE_BEAUTY,
    HW_PLANE_OBJECT, /* an object identifier; 0 for none */
    HW_PLANE_REST_X, /* floats: the rest position, or HW_NO_REST_POSITION */
    HW_PLANE_REST_Y,
    HW_PLANE_REST_Z,
    HW_PLANE_U, /* floats; v points up */
    HW_PLANE_V,

    /* 8 bits per pixel. Always available. */
    HW_PLANE_COVERAGE, /* 0 in the background and 255 on geometry; alpha on transparent surfaces and shadow catchers */
    HW_PLANE_SHADOW,   /* 0 in a cast shadow and 255 outside: the shadow pass, or a threshold on the direct light */
    HW_PLANE_ALPHA,    /* the beauty's alpha. Unlike the coverage, it is 255 in an opaque background. */
    HW_PLANE_COUNT,
} HwPlane;

/* The names in shaders, as in GBuffer.albedo. */
extern const char *const hw_plane_names[HW_PLANE_COUNT];

constexpr HwPlane HW_FIRST_BYTE_PLANE = HW_PLANE_COVERAGE;
constexpr float HW_NO_REST_POSITION = 1e30F;

/* A set of planes, as bits: 1 << HwPlane. */
typedef uint32_t HwPlaneSet;

constexpr HwPlaneSet HW_REST_PLANES = 0b111 << HW_PLANE_REST_X;
constexpr HwPlaneSet HW_UV_PLANES = 0b11 << HW_PLANE_U;

/* What the presets of a job read. Nothing else is decoded. */
typedef struct {
    HwPlaneSet planes;
    char **mattes; /* a null-terminated list of selectors (mask/selector.h), each of which yields a matte */
} HwRequiredInputs;

typedef struct {
    int width, height;
    HwCamera camera;
    HwSceneStatistics scene;
    void *planes[HW_PLANE_COUNT]; /* null where not required */
    GPtrArray *mattes;            /* 8-bit planes, in the order of HwRequiredInputs.mattes */
} HwGBuffer;

/* The planes are not initialized. */
HwGBuffer *hw_create_gbuffer(int width, int height, const HwRequiredInputs *required_inputs);
void hw_free_gbuffer(HwGBuffer *gbuffer);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(HwGBuffer, hw_free_gbuffer)
