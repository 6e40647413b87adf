/* The data and the state of a camera fit. position_fit.h and normal_fit.h run the fits. */
#pragma once

#include "camera/camera.h"
#include "camera/depth_mapping.h"

/* The pixels of a five-point stencil. */
typedef enum : int { HW_CENTER, HW_LEFT, HW_RIGHT, HW_ABOVE, HW_BELOW, HW_STENCIL_SIZE } HwStencilPixel;

/* A stencil that lies on one surface. Each fit uses only some of the members. */
typedef struct {
    double x, y;                   /* image coordinates of the center */
    double radius[2];              /* horizontal and vertical, in image widths */
    double depth[HW_STENCIL_SIZE]; /* as stored */
    HwVector normal;               /* unit length, in the space of its pass */
    HwVector position;
    double view_width; /* the image width in scene units at this depth, estimated from the stencil's positions */
    double weight;     /* 1 for an exact depth; less where quantization makes its gradient noisy */
} HwSurfaceSample;

static inline const HwSurfaceSample *hw_get_surface_sample(const GArray *samples, unsigned index) {
    return &g_array_index(samples, HwSurfaceSample, index);
}

/* Returns the view-space point at image coordinates (x, y), for a value of the depth pass. */
static inline HwVector hw_unproject_stored_depth(const HwCamera *camera, const HwDepthMapping *mapping, double x,
                                                 double y, double stored_depth) {
    double mapped = hw_map_stored_depth(mapping, stored_depth);
    mapped = MAX(mapped, 1e-30);
    HwVector point = hw_unproject_point(camera, x, y, mapping->reciprocal ? 1 / mapped : mapped);
    return mapping->radial && !camera->orthographic && !camera->equirectangular
               ? hw_scale(point, point.z / hw_length(point))
               : point;
}

/* A search compares candidates on few samples, and refines the best on many. */
constexpr int HW_SEARCH_SAMPLE_COUNT = 200;
constexpr int HW_REFINEMENT_SAMPLE_COUNT = 1500;

/* In image widths. */
constexpr double HW_MIN_FITTED_FOCAL_LENGTH = 0.05;
constexpr double HW_MAX_FITTED_FOCAL_LENGTH = 200;

typedef struct {
    /* The initial estimate, which a fit replaces with its result. */
    HwCamera camera;
    HwDepthMapping depth_mapping;

    /* Constraints. Only normal fits read the first three. */
    bool fixed_axes, free_center, free_depth_offset;
    bool fixed_lens;
    int handedness;        /* the sign of the axes' determinant, or 0 if unknown */
    HwMatrix upright_axes; /* the default for the rotations, and the handedness, that the samples leave undetermined */

    /* Results. */
    double reference_scale; /* the HwCamera.scale at which normals are compared */
    double cost;            /* the mean Cauchy loss: 0 for a perfect fit, and about 1 for residuals of 0.01 */
    double median_residual; /* in image widths for positions, and in radians for normals */
    bool well_conditioned;  /* the normals vary enough to determine the lens */
} HwCameraFit;

/* Returns the handedness that a search tries first. */
static inline int hw_get_default_handedness(const HwCameraFit *fit) {
    return fit->handedness ? fit->handedness : hw_determinant(fit->upright_axes) > 0 ? 1 : -1;
}

/* Replaces `best` if `candidate` has a lower cost. A change of handedness must lower it by a quarter. */
static inline void hw_keep_better_fit(HwCameraFit *best, const HwCameraFit *candidate) {
    bool is_mirrored = hw_determinant(candidate->camera.axes) * hw_determinant(best->camera.axes) < 0;
    if (candidate->cost < (is_mirrored ? 0.75 * best->cost - 0.01 : best->cost - 1e-6))
        *best = *candidate;
}
