// Finds the ridge of the total edge strength in a cell, with subpixel precision. A cell is centered on the top left
// corner of its quad, so its block of 4x4 pixels takes four loads.
#include "pen/edge_encoding.glsl"

#if Layer.mode == sobel || Layer.objects && GBuffer.object || !Layer.silhouettes || !Layer.creases || !Layer.marks || Layer.depth_gain > 1
ivec4 load_edge_words(ivec2 quad) { return load_channels_clamped(Target.outline_edge_strengths, quad).words; }
#else
ivec4 load_edge_words(ivec2 quad) { return load_channels_clamped(Target.edge_strengths, quad).words; }
#endif
Quad load_total_strength(ivec2 quad) { return decode_total_strength(load_edge_words(quad)); }

// The middle four of eight consecutive values, after a 5-tap Gaussian blur of about one canvas pixel.
vec4 blur_5_taps(vec4 first, vec4 second) {
    // exp(-x^2 / (2 sigma^2)) at x = 1 and at x = 2, with sigma from 0.72 to 1.35.
    const float INNER_WEIGHT = precompute(exp(-0.5 / pow(min(max(0.3 + 0.9 * GBuffer.scale, 0.72), 1.35), 2)));
    const float OUTER_WEIGHT = square(square(INNER_WEIGHT));
    return (vec4(first.zw, second.xy) + INNER_WEIGHT * (vec4(first.yzw, second.x) + vec4(first.w, second.xyz)) +
            OUTER_WEIGHT * (first + second)) /
           (1.0 + 2.0 * (INNER_WEIGHT + OUTER_WEIGHT));
}

// Two rows of the block, blurred in x.
mat2x4 load_blurred_rows(ivec2 quad) {
    Quad a = load_total_strength(quad - ivec2(2, 0)), b = load_total_strength(quad - ivec2(1, 0));
    Quad c = load_total_strength(quad), d = load_total_strength(quad + ivec2(1, 0));
    return mat2x4(blur_5_taps(vec4(a.xy, b.xy), vec4(c.xy, d.xy)), blur_5_taps(vec4(a.zw, b.zw), vec4(c.zw, d.zw)));
}

struct Ridge {
    vec2 position; // in pixels of the block
    vec2 normal;
    float sharpness; // 0 to 1; 0 if there is no ridge
    float score;
    float column, row; // 0 or 1: which of the block's inner 2x2 pixels it was found from
};

// One Newton step along the Hessian's principal axis (Steger, 1998), from pixel (x, y) of the blurred block f[x][y].
Ridge fit_ridge(mat4 f, int x, int y) {
    const float MAX_NORMAL_STEP = 0.62, MAX_TANGENT_STEP = 0.9, STRENGTH_BIAS = 0.02;
    // A real line rises well above its surroundings. Unresolved edges in a coarse G-buffer give spurious, blunt ridges.
    const float MIN_CURVATURE = 0.03 / clamp(GBuffer.scale, 0.5, 1.0);
    float dxx = f[x - 1][y] + f[x + 1][y] - 2.0 * f[x][y], dyy = f[x][y - 1] + f[x][y + 1] - 2.0 * f[x][y];
    float dxy = 0.25 * (f[x + 1][y + 1] - f[x + 1][y - 1] - f[x - 1][y + 1] + f[x - 1][y - 1]);
    // The eigenvalues are (dxx + dyy) / 2 -+ half_gap.
    float half_difference = 0.5 * (dyy - dxx), half_gap = sqrt(half_difference * half_difference + dxy * dxy);
    float curvature = max(half_gap - 0.5 * (dxx + dyy), 1e-5);
    vec2 normal =
        half_difference > 0.0 ? vec2(half_gap + half_difference, -dxy) : vec2(-dxy, half_gap - half_difference);
    normal *= inversesqrt(square(normal) + 1e-20);
    vec2 newton_step = vec2(f[x + 1][y] - f[x - 1][y], f[x][y + 1] - f[x][y - 1]) * (0.5 / curvature);
    float normal_step = dot(normal, newton_step), tangent_step = normal.x * newton_step.y - normal.y * newton_step.x;
    float sharpness =
        abs(normal_step) < MAX_NORMAL_STEP && abs(tangent_step) < MAX_TANGENT_STEP
            ? smoothstep(MIN_CURVATURE, 3.0 * MIN_CURVATURE, min(curvature, -dxx - dyy) / (f[x][y] + STRENGTH_BIAS))
            : 0.0;
    return Ridge(vec2(x, y) + normal_step * normal, normal, sharpness, sharpness * f[x][y], float(x - 1), float(y - 1));
}

Ridge select_stronger_ridge(Ridge a, Ridge b) { return b.score > a.score ? b : a; }

Ridge find_strongest_ridge(ivec2 cell) {
    mat2x4 a = load_blurred_rows(cell - ivec2(0, 2)), b = load_blurred_rows(cell - ivec2(0, 1));
    mat2x4 c = load_blurred_rows(cell), d = load_blurred_rows(cell + ivec2(0, 1));
    mat4 block;
    for (int x = 0; x < 4; x++)
        block[x] = blur_5_taps(vec4(a[0][x], a[1][x], b[0][x], b[1][x]), vec4(c[0][x], c[1][x], d[0][x], d[1][x]));
    return select_stronger_ridge(select_stronger_ridge(fit_ridge(block, 1, 1), fit_ridge(block, 2, 1)),
                                 select_stronger_ridge(fit_ridge(block, 1, 2), fit_ridge(block, 2, 2)));
}

// The strength of each kind of edge.
struct EdgeSample {
    float depth, crease, albedo;
};

// Filters the 3x3 pixels around the ridge's pixel.
EdgeSample sample_edges(ivec2 cell, Ridge ridge) {
    const ivec4 KERNEL = ivec4(4, 7, 4, 0);
    const float KERNEL_SUM = 225.0, GAIN = 2.94; // the gain offsets the spreading of a thin edge
    ivec4 block[4];
    for (int i = 0; i < 4; i++)
        block[i] = load_edge_words(cell - 1 + CORNER(i));
    ivec4 x_weights = ridge.column == 0.0 ? KERNEL : KERNEL.wxyz, y_weights = ridge.row == 0.0 ? KERNEL : KERNEL.wxyz;
    ivec2 sums = ivec2(0); // the depth edge and the crease as the halves of one word, and the total
    for (int y = 0; y < 4; y++) {
        ivec2 row_sums = ivec2(0);
        for (int x = 0; x < 4; x++) {
            int word = block[y / 2 * 2 + x / 2][y % 2 * 2 + x % 2];
            row_sums += x_weights[x] * ivec2(word & 255 | (word & 0xFF00) << 8, word >> 16);
        }
        sums += y_weights[y] * row_sums;
    }
    vec2 depth_and_crease = vec2(ivec2(sums.x, sums.x >> 16) & 0xFFFF) * (MAX_EDGE_STRENGTH / 255.0);
    float albedo =
        recover_albedo_edge(float(sums.y) * (MAX_TOTAL_STRENGTH / 32767.0), depth_and_crease.x, depth_and_crease.y);
    vec3 strengths = vec3(depth_and_crease, albedo) * (GAIN / KERNEL_SUM);
    return EdgeSample(strengths.x, strengths.y, strengths.z);
}
