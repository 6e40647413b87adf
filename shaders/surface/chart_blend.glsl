// Blends between discrete choices, such as a projection axis or an octave. Each choice is floor(x + t) for a smooth x,
// and t sweeps a short interval. So a pixel gets one set of choices or, near a border, a few, each weighted by the
// fraction of the interval over which it holds.

// The part of the interval that remains.
struct ChartBlend {
    float start, end;
    float inverse_length; // of the whole interval
};

// `noise` shifts the interval, which makes the borders ragged. `softness` is its length.
ChartBlend begin_chart_blend(float noise, float softness) {
    float start = (0.5 + 0.3 * clamp(noise, -1.0, 1.0)) * (1.0 - softness);
    return ChartBlend(start, start + softness, 1.0 / softness);
}

bool has_next_chart(ChartBlend blend) { return blend.start < blend.end; }

// Returns floor(x + t), and lowers `next_t` to the t at which that changes.
float quantize_soft(float x, float t, inout float next_t) {
    float level = floor(x + t + 1e-4);
    next_t = min(next_t, level + 1.0 - x);
    return level;
}

// Advances to `next_t`, and returns the weight of the part that was passed. The weight is at least MIN_WEIGHT, also
// for a NaN, so that a loop over the charts is bounded.
float advance_chart_blend(inout ChartBlend blend, float next_t) {
    const float MIN_WEIGHT = 0.12;
    float t = blend.start, min_next_t = t + MIN_WEIGHT / blend.inverse_length;
    next_t = next_t > min_next_t ? next_t : min_next_t;
    blend.start = next_t > blend.end - MIN_WEIGHT / blend.inverse_length ? blend.end : next_t;
    return (blend.start - t) * blend.inverse_length;
}

// Returns the unit vector of the world axis that is closest to `direction`.
vec3 select_projection_axis(vec3 direction, float t, inout float next_t) {
    const vec3 AXIS_BIAS = vec3(0.8, 1.0, 1.22); // keeps faces at 45 degrees away from the borders
    vec3 alignment = abs(direction) * AXIS_BIAS;
    float is_z = quantize_soft(saturate(0.5 + 2.0 * (alignment.z - max(alignment.x, alignment.y))), t, next_t);
    float is_x = quantize_soft(is_z > 0.0 ? 0.0 : saturate(0.5 + 2.0 * (alignment.x - alignment.y)), t, next_t);
    return vec3(is_x, 1.0 - is_x - is_z, is_z);
}
