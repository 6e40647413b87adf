// What is fixed to the paper, and so is computed once per run: the displacement of wet paint by the fibers, the ragged
// border of the painting, and the pattern of granulation.
#include "api/noise.glsl"

// Scales sample_value_noise to a standard deviation of 1.
const float UNIT_DEVIATION_GAIN = 2.3;

// Four noises on a rotated lattice, with cells of `size`. They do not depend on the seed.
vec4 sample_fiber_noise(vec2 position, float size, int stream) {
    const mat2 ROTATION = mat2(0.8, 0.6, -0.6, 0.8);
    return UNIT_DEVIATION_GAIN * sample_value_noise(ROTATION * position / size, uint(stream) * PRIME_Z);
}

// The noises have a standard deviation of about paper.grain.
#pragma pass output/2
#pragma target paper_fibers fixed16x8
#pragma channel vec2 fine_offset      // noise that roughens every edge
#pragma channel vec2 coarse_offset    // noise that displaces wet paint
#pragma channel float border_distance // from the canvas's edge, in margins, plus noise
#pragma channel float streaks         // horizontal noise, for a dry brush
#pragma channel vec2 border_gradient  // of border_distance, per output pixel
#include "api/resample.glsl"

float compute_border_distance(vec2 position) {
#if Air.margin && !Output.equirectangular
    const float CORNER_RADIUS = 25.0, MAX_DISTANCE = 8.0;
    const float X_SCALE = 0.77; // widens the side margins
    // A soft minimum of the distances to the four edges rounds the corners.
    vec4 terms = exp(vec4(position, Canvas.size - position) * vec4(X_SCALE, 1, X_SCALE, 1) * (-1.0 / CORNER_RADIUS));
    float inside = min(-CORNER_RADIUS * log(sum_components(terms) + 1e-30) / max(Air.margin, 1.0), MAX_DISTANCE);
    float noise = 1.1 * sample_value_noise(position / 280.0, derive_seed(83)).x +
                  0.55 * sample_value_noise(position / 110.0, derive_seed(84)).x - 0.05;
    return inside + (0.2 + 0.8 * saturate(inside)) * noise;
#else
    return 16.0; // the format's maximum
#endif
}

void main() {
    const vec2 STREAK_SIZE = vec2(22, 3.5);
    vec2 position = POSITION, paper_position = position / Paper.scale;
    vec4 fine = sample_fiber_noise(paper_position, 4.5, 11) * min(1.5 * Output.scale, 1.0);
    vec4 medium = sample_fiber_noise(paper_position.yx, 12.0, 12);
    vec2 fine_offset = 0.5 * fine.xy + 0.7 * medium.xy;
    vec2 coarse_offset = sample_fiber_noise(paper_position, 60.0, 13).xy +
                         0.22 * sample_fiber_noise(paper_position.yx, 24.0, 14).xy + 0.05 * medium.zw;
    float streaks = UNIT_DEVIATION_GAIN * sample_value_noise(paper_position / STREAK_SIZE, 15u * PRIME_Z).x *
                    min(Output.scale, 1.0);
    float border_distance = compute_border_distance(position);
    vec2 border_gradient =
        0.5 * vec2(compute_border_distance(position + vec2(2.0 / Output.scale, 0)) - border_distance,
                   compute_border_distance(position + vec2(0, 2.0 / Output.scale)) - border_distance);
    store_channels(paper_fibers, PaperFibers(Paper.grain * fine_offset, Paper.grain * coarse_offset, border_distance,
                                             Paper.grain * streaks, border_gradient));
}

// Heavy pigment settles in the paper's valleys, and in a network between them.
#pragma pass output/2
#pragma target sediment r32i
#pragma channel unorm8x4 density // maps -4 to 4 onto 0 to 1
#include "paper/paper.glsl"

void main() {
    Quad network;
    for (int i = 0; i < 4; i++) {
        vec2 position = (2.0 * vec2(TEXEL) + 1.0 + vec2(QUAD_X[i], QUAD_Y[i])) * (1.0 / (Output.scale * Paper.scale));
        network[i] =
            0.8 - abs(0.7 * (sample_fiber_noise(position, 4.6, 16).x + sample_fiber_noise(position.yx, 3.7, 17).x));
    }
    Quad density = 0.8 * Paper.grain * min(Output.scale * Paper.scale * 1.5, 1.0) * network + 0.3 * load_paper_tooth() -
                   0.62 * load_paper_height();
    store_channels(sediment, Sediment(0.125 * density + 0.5));
}
