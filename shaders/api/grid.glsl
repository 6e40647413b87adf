// Sampling patterns on the grid of a pass. In a small image, a canvas/N grid is coarser than N canvas pixels.

// One canvas pixel, in UV units.
vec2 CANVAS_PIXEL = precompute(1.0 / Canvas.size);
// One texel of this pass, in canvas pixels.
float TEXEL_SIZE = Grid.spacing;

// Point `index` of `count` on the unit circle. The phase keeps the points off the axes.
vec2 get_ring_point(int index, int count) {
    const float PHASE = 0.3;
    float angle = PHASE + 6.2831853 * float(index) / float(count);
    return vec2(cos(angle), sin(angle));
}

// One of 16 points that cover the unit disk evenly.
vec2 get_disk_point(int index) { return sqrt((float(index) + 0.5) / 16.0) * get_ring_point(6 * index, 16); }

// The Michelson contrast of two inverse depths: 0 if they are equal, and 1 if `a` is geometry and `b` is background.
float compute_depth_contrast(float a, float b) { return (a - b) / (a + b + 1e-30); }
float compute_depth_distance(float a, float b) { return abs(compute_depth_contrast(a, b)); }

// The mean of four bilinear samples, `radius` texels of this pass away in x and in y.
#define sample_box(source, uv, radius) \
    (0.25 * (sample_bilinear(source, (uv) + (radius) * TEXEL_SIZE * CANVAS_PIXEL) + \
             sample_bilinear(source, (uv) - (radius) * TEXEL_SIZE * CANVAS_PIXEL) + \
             sample_bilinear(source, (uv) + vec2(radius, -(radius)) * TEXEL_SIZE * CANVAS_PIXEL) + \
             sample_bilinear(source, (uv) + vec2(-(radius), radius) * TEXEL_SIZE * CANVAS_PIXEL)))
// A source blurred over about two texels of this pass: one level of a pyramid.
#define downsample(source) sample_box(source, UV, 0.5)
