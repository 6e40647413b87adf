// Triplanar mapping that keeps a texture at a nearly constant size on the screen.
//
// A chart is a projection axis, and a quantized scale for each texture axis. chart_blend.glsl selects them, offset by
// noise that is anchored to the surface. So a surface divides into ragged patches, whose borders move during a zoom.
#include "api/noise.glsl"
#include "surface/chart_blend.glsl"
#include "surface/surface_frame.glsl"

struct Chart {
    vec2 uv;       // in tiles
    mat2 jacobian; // the derivatives of `uv` per canvas pixel, in x and in y
    float weight;  // the weights of a pixel's charts sum to 1
};

struct ChartOptions {
    float size;            // of a tile, in canvas pixels
    float tiling;          // if nonzero, replaces `size`: tiles per unit of the anchor's space
    vec3 angles;           // of the texture's x axis on faces toward X, Y and Z, in degrees counterclockwise
    float axis_angle;      // from the texture's x axis to its y axis, in degrees
    bool corrects_shear;   // also quantizes the scale to whole octaves; for marks that set their own size
    bool uses_floor_angle; // applies angles.z to every face
};

// The columns map a face's (right, up) to the texture's x and to its y, which runs down.
mat2 compute_texture_axes(float angle, float axis_angle) {
    float x_angle = radians(angle), y_angle = radians(angle + axis_angle);
    return mat2(sin(y_angle), -cos(y_angle), sin(x_angle), -cos(x_angle));
}

// Mild foreshortening is not corrected: it shows the form, and a correction would change as the object turns.
float ignore_mild_foreshortening(float octaves) {
    const float MILD_OCTAVES = 0.6, STRONG_OCTAVES = 1.9;
    return octaves * linearstep(MILD_OCTAVES, STRONG_OCTAVES, abs(octaves));
}

// `u` and `v` each hold a coordinate and its two derivatives. Scales them to tiles of about options.size, and returns
// a hash key that identifies the scales.
uint quantize_scales(inout vec3 u, inout vec3 v, float pixel_size, ChartOptions options, float t, inout float next_t) {
    float shear = dot(u.yz, v.yz) / square(v.yz), v_octaves = 0.5 * log2_approx(square(v.yz));
    float aspect_octaves = 0.5 * log2_approx(square(options.corrects_shear ? u.yz - shear * v.yz : u.yz)) - v_octaves;
    float frontal_octaves = log2_approx(pixel_size), levels_per_octave = options.corrects_shear ? 1.0 : 2.0;
    float octaves = frontal_octaves + ignore_mild_foreshortening(v_octaves - frontal_octaves);
    float scale_level = quantize_soft(levels_per_octave * octaves, t, next_t) / levels_per_octave;
    float aspect_level = quantize_soft(ignore_mild_foreshortening(aspect_octaves), t, next_t);
    float shear_level = options.corrects_shear
                            ? quantize_soft(ignore_mild_foreshortening(shear * exp2(-aspect_level)), t, next_t)
                            : 0.0;
    float scale = exp2(-scale_level) / options.size;
    u = scale * (exp2(-aspect_level) * u - shear_level * v);
    v *= scale;
    return float_to_key(2.0 * scale_level + 422.0 * aspect_level + 4099.0 * shear_level) * PRIME_Y;
}

// The texture's axes on faces toward X, Y and Z.
mat2[3] compute_face_axes(vec3 angles, float axis_angle) {
    return mat2[3](compute_texture_axes(angles.x, axis_angle), compute_texture_axes(angles.y, axis_angle),
                   compute_texture_axes(angles.z, axis_angle));
}

// Call it while has_next_chart(blend). A sparse pass with variable angles keeps `face_axes` in a global.
Chart get_next_chart(inout ChartBlend blend, Anchor anchor, ChartOptions options, mat2 face_axes[3]) {
    float t = blend.start, next_t = blend.end;
    vec3 normal = compute_anchor_normal(anchor), axis = select_projection_axis(normal, t, next_t);
    bool is_z = axis.z > 0.0, is_x = axis.x > 0.0;
    float mirror = (is_z ? -normal.z : is_x ? -normal.x : normal.y) < 0.0 && options.tiling == 0.0 ? -1.0 : 1.0;
    mat3 coordinates = transpose(mat3(anchor.point, anchor.dx, anchor.dy));
    mat2x3 face = mat2x3(mirror * (is_x ? coordinates[1] : coordinates[0]), is_z ? coordinates[1] : coordinates[2]);
    mat2 axes = is_z || options.uses_floor_angle ? face_axes[2] : is_x ? face_axes[0] : face_axes[1];
    vec3 u = face * axes[0], v = face * axes[1];
    vec2 offset = vec2(0);
    if (options.tiling > 0.0) {
        u *= options.tiling;
        v *= options.tiling;
    } else {
        uint key = quantize_scales(u, v, anchor.size, options, t, next_t) + (is_z ? PRIME_Z : is_x ? PRIME_X : 0u);
        offset = HASH_SCALE * hash_to_vec4(hash(hash(key + SEED))).xz;
    }
    return Chart(vec2(u.x, v.x) + offset, mat2(u.y, v.y, u.z, v.z), advance_chart_blend(blend, next_t));
}

Chart get_next_chart(inout ChartBlend blend, Anchor anchor, ChartOptions options) {
    return get_next_chart(blend, anchor, options, compute_face_axes(options.angles, options.axis_angle));
}

// Multiplies the number of tiles in x and in y.
Chart scale_chart(Chart chart, vec2 factor) {
    return Chart(chart.uv * factor, mat2(chart.jacobian[0] * factor, chart.jacobian[1] * factor), chart.weight);
}

// The factor for scale_chart that keeps a tile's width, and gives it the aspect ratio of `image`.
#define get_aspect_scale(image) vec2(1, float(get_size(image).x) / float(get_size(image).y))

// The texture coordinates of pixel `index` of the quad.
vec2 get_chart_pixel(Chart chart, int index) {
    return fract(chart.uv) + chart.jacobian * (vec2(QUAD_X[index], QUAD_Y[index]) / Output.scale);
}

// The mip level that has one or two texels per output pixel.
float compute_mip_level(Chart chart, sampler2DArray image) {
    vec2 size = vec2(textureSize(image, 0).xy) * precompute(1.0 / Output.scale);
    return max(floor(0.5 * log2_approx(max(square(chart.jacobian[0] * size), square(chart.jacobian[1] * size)))), 0.0);
}
// The same for tiles of `size` canvas pixels. A constant level makes sampling cheaper on llvmpipe.
#define compute_fixed_mip_level(size, image) \
    max(floor(log2(float(get_size(image).x) / ((size) * Output.scale)) + 0.1), 0.0)
