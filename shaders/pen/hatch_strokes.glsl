// Draws one family of parallel strokes on a quad. They follow the isolines of u = dot(anchor.point, axis).
// The four pixels share their lines and hashes, and each has its own target coverage and distance from a line.
#include "api/reveal.glsl"
#include "api/wobble.glsl"
#include "pen/line_coverage.glsl"
#include "surface/anchor.glsl"

// Lengths are in canvas pixels.
struct StrokeStyle {
    float spacing;
    float min_width;
    float stroke_length;
    float gap, stagger, taper; // the layer's parameters of these names
    float sway;                // the amplitude of the noise that bends adjacent lines together
    float tilt;                // of each stroke from its line
    float jitter;              // the random offset of each stroke's ends
    float pressure_variation;
    float end_fade;      // how much lighter the ends are
    float edge_softness; // 1 is sharp
    float planarity;     // 1 on a plane, where lines may slide to equalize their spacing; otherwise 0
    float wobble;        // the offset of each stroke for each wobble index
    float reveal;        // the progress of this family: see api/reveal.glsl
};

// The lines are a power of two apart in u, so the levels nest. As the surface recedes, `level_fraction` rises from 0 to
// 1 and the odd lines fade out.
struct Isolines {
    float u, period, level_fraction;
    float spacing; // in canvas pixels
    vec2 normal;   // in the image, of unit length
};

Isolines compute_isolines(Anchor anchor, vec3 axis, float spacing) {
    const float MIN_GRADIENT = 0.08, LEVEL_BIAS = 0.3;
    vec2 gradient = vec2(dot(anchor.dx, axis), dot(anchor.dy, axis));
    float magnitude = max(length(gradient), MIN_GRADIENT * anchor.size);
    float ideal_period = magnitude * spacing * exp2(LEVEL_BIAS);
    float period = floor_power_of_two(ideal_period), inverse_magnitude = 1.0 / magnitude;
    return Isolines(dot(anchor.point, axis), period, fract_log2_approx(ideal_period), period * inverse_magnitude,
                    gradient * inverse_magnitude);
}

// The offsets of the four pixels across the lines, in output pixels.
Quad compute_pixel_offsets(Isolines lines) { return lines.normal.x * QUAD_X + lines.normal.y * QUAD_Y; }

// A line is identified by its u, which is the same at every level. Adding 0 turns -0 into 0.
uint hash_line(float u, uint seed) { return hash(hash(floatBitsToUint(u + 0.0) + seed)); }

// Drawing-on: patches start at random times, and in a patch the strokes follow one another.
float compute_drawn_weight(float line, float distance_along, StrokeStyle style) {
#if Minimum.reveal < 1
    const float LINES_PER_PATCH = 14.0, PATCH_DURATION = 0.3, TIP_LENGTH = 0.08;
    float patch_position = line * (1.0 / LINES_PER_PATCH), index = floor(distance_along);
    uint key = hash(hash(float_to_key(floor(patch_position)) * PRIME_X + float_to_key(index) * PRIME_Y + SEED));
    float rank = lerp(0.5 + 0.5 * HASH_SCALE * hash_to_vec4(key).x, fract(patch_position), PATCH_DURATION);
    float tip = compute_stroke_progress(style.reveal, rank) * (1.0 + 2.0 * TIP_LENGTH);
    return saturate((tip - (distance_along - index)) * (1.0 / TIP_LENGTH));
#else
    return 1.0;
#endif
}

// Continuous lines. As an odd line thins, its neighbors widen, so the coverage stays constant.
Quad draw_engraved_lines(Anchor anchor, vec3 axis, StrokeStyle style, Quad coverage, uint seed) {
    const float LEVEL_BIAS = 0.05, FADE_START = 0.68, WIDTH_VARIATION = 0.2;
    const float DRAWN_LENGTH = 260.0; // canvas pixels that drawing-on cuts at a time
    const vec2 MOIRE_SPACING = vec2(3.0, 5.0); // closer lines are blurred more, or they would alias
    Isolines lines = compute_isolines(anchor, axis, style.spacing * exp2(LEVEL_BIAS));
    float phase = lines.u * invert_power_of_two(lines.period), first_line = floor(phase);
    float fade = smoothstep(FADE_START, 1.0, lines.level_fraction);
    float spacing = lines.spacing * Output.scale;
    float blur = 0.15 + 0.2 * linearstep(MOIRE_SPACING.y, MOIRE_SPACING.x, spacing);
    Quad ink = Quad(0);
    for (int i = 0; i < 2; i++) {
        float weight = 1.0 + (((round_to_int(first_line) + i) & 1) == 1 ? -fade : fade);
        weight *= 1.0 + WIDTH_VARIATION * style.pressure_variation * HASH_SCALE *
                            hash_to_vec4(hash_line((first_line + i) * lines.period, seed)).x;
#if Minimum.reveal < 1
        weight *= compute_drawn_weight(first_line + i, dot(POSITION, vec2(0.8, 0.6)) / DRAWN_LENGTH, style);
#endif
        Quad offset = compute_pixel_offsets(lines) + (phase - first_line - i) * spacing;
        Quad width = coverage * (spacing * weight);
        ink += 0.5 * (compute_box_coverage(offset - blur, width) + compute_box_coverage(offset + blur, width));
    }
    return min(ink, 1.0);
}

// One point of a stroke.
struct StrokeSample {
    float offset;   // from its line, in canvas pixels
    float profile;  // 0 at the ends, and up to 1
    float rank;     // -0.5 to 0.5; strokes of a low rank appear first
    float pressure; // -0.5 to 0.5
    float drawn;    // 0 where drawing-on has not reached it
};

// `line` counts the lines, and `distance_along` is in stroke lengths.
StrokeSample sample_stroke(uint line_hash, float line, float distance_along, StrokeStyle style) {
    const float INVERSE_GOLDEN_RATIO = 0.618, ATTACK_LENGTH = 0.07, TAIL_START = 0.6;
    float index = floor(distance_along), t = distance_along - index;
    vec4 random = hash_to_vec4(hash(line_hash + float_to_key(index) * PRIME_X)) * (0.5 * HASH_SCALE);
    // The tilt is a slope, which strokes side by side share, and an arc.
    float offset =
        style.jitter * lerp(random.w + random.x, random.y - random.z, t) +
        style.tilt * ((fract(index * INVERSE_GOLDEN_RATIO) - 0.5) * (4.0 * t - 2.0) + 2.0 * t * (1.0 - t) - 0.3);
    float drawn = compute_drawn_weight(line, distance_along, style);
    // The stroke ends at t = 1, which leaves a random gap before the next.
    t = (t + 0.02) * (0.91 + style.gap * (0.46 + 0.95 * random.y));
    float tail = linearstep(1.0, TAIL_START, t);
    return StrokeSample(offset, sqrt(min(t * (1.0 / ATTACK_LENGTH), tail * (0.72 + 0.28 * tail))), random.z, random.w,
                        drawn);
}

StrokeSample blend_strokes(StrokeSample a, StrokeSample b, float t) {
    return StrokeSample(lerp(a.offset, b.offset, t), lerp(a.profile, b.profile, t), lerp(a.rank, b.rank, t),
                        lerp(a.pressure, b.pressure, t), lerp(a.drawn, b.drawn, t));
}

// The coordinate along the strokes: the better of two fixed directions that are perpendicular to the axis.
struct StrokeCoordinate {
    float v;
    float dv;        // its change per canvas pixel along a stroke
    float dominance; // -1 to 1; near 0, the two directions are equally good
    float facing;    // 0 to 1; low where the surface is foreshortened
};

// `line_hash` makes each line switch directions at a different point.
StrokeCoordinate compute_stroke_coordinate(Anchor anchor, vec3 axis, Isolines lines, uint line_hash) {
    const vec3 ARBITRARY_DIRECTION = vec3(0.31, 0.93, 0.2);
    const float MIN_DERIVATIVE = 0.3, DITHER = 0.12;
    vec3 first = cross(axis, ARBITRARY_DIRECTION);
    first *= inversesqrt(square(first) + 1e-6);
    vec3 second = cross(axis, first), tangent = anchor.dx * lines.normal.y - anchor.dy * lines.normal.x;
    float first_rate = abs(dot(tangent, first)), second_rate = abs(dot(tangent, second));
    float dv = max(max(first_rate, second_rate), MIN_DERIVATIVE * anchor.size);
    float dominance = (first_rate - second_rate) / dv;
    bool uses_first = dominance > DITHER * HASH_SCALE * hash_to_vec4(line_hash).y;
    return StrokeCoordinate(dot(anchor.point, uses_first ? first : second), dv, dominance,
                            saturate(1.5 * dv * inversesqrt(max(square(anchor.dx), square(anchor.dy)))));
}

// Tapered strokes whose mean coverage is about `coverage`.
Quad draw_strokes(Anchor anchor, vec3 axis, StrokeStyle style, Quad coverage, uint seed) {
    const float PLANAR_SPACING_REDUCTION = 0.135;
    Isolines lines = compute_isolines(anchor, axis, style.spacing * (1.0 - PLANAR_SPACING_REDUCTION * style.planarity));
    float phase = lines.u * invert_power_of_two(lines.period);
    StrokeCoordinate along =
        compute_stroke_coordinate(anchor, axis, lines, hash_line(floor(phase + 0.5) * lines.period, seed));

    // Strokes side by side start together, in rows. Two octaves of the stroke length are cross-faded. The components of
    // the noise displace the rows, sway the lines, vary the pressure, and dither the change of level.
    const float NOISE_SIZE = 1.1, ROW_DISPLACEMENT = 0.4;
    const vec2 SWAY_DOMINANCE = vec2(0.1, 0.35);
    float row_period = floor_power_of_two(along.dv * style.stroke_length);
    float octave_blend =
        saturate(0.5 + (fract_log2_approx(along.dv * style.stroke_length) - 0.5) * (1.0 + 0.8 * style.planarity));
    vec2 row_position = vec2(lines.u, along.v) * invert_power_of_two(row_period);
    uint octave_seed = seed + (floatBitsToUint(row_period) >> 23) * (3u * PRIME_Z);
    vec4 fine_noise = sample_value_noise(row_position * (1.0 / NOISE_SIZE), octave_seed);
    vec4 coarse_noise = sample_value_noise(row_position * (1.0 / (2.0 * NOISE_SIZE)), octave_seed + 3u * PRIME_Z);
    vec4 noise = lerp(fine_noise, coarse_noise, octave_blend);
    vec2 rows = vec2(row_position.y + ROW_DISPLACEMENT * fine_noise.x,
                     0.5 * row_position.y + ROW_DISPLACEMENT * coarse_noise.x);
    phase += noise.y * smoothstep(SWAY_DOMINANCE.x, SWAY_DOMINANCE.y, abs(along.dominance)) * style.sway *
             along.facing / lines.spacing;

    // In each group of four lines, the second fades out and then the fourth. In between, the remaining three slide to
    // an equal spacing.
    const float TRANSITION_CENTER = 0.8, MAX_DITHER = 0.22, PLANAR_LEAD = 3.3;
    float transition = (lines.level_fraction - TRANSITION_CENTER) * (3.6 + 3.0 * style.planarity) + 0.5 +
                       clamp(0.6 * noise.w, -MAX_DITHER, MAX_DITHER) * (1.0 + 2.0 * style.planarity);
    vec2 fade = saturate(transition + vec2(PLANAR_LEAD * style.planarity, 0)); // of the second line, and of the fourth
    float spacing = lines.spacing * Output.scale, slide = (fade.y - fade.x) * (1.0 / 3.0);
    float mean_spacing = spacing * (1.0 + dot(fade * (0.36 + 0.64 * fade), vec2(1, 2) / 3.0));
    float group = 4.0 * floor(0.25 * phase), group_offset = phase - group - 2.0 - 2.0 * slide;
    float stretch = group_offset < 0.0 ? 1.0 + slide : 1.0 - slide;
    phase = group + 2.0 + group_offset / stretch;
    spacing *= stretch;

    const float WOBBLE_ACROSS = 0.3, WOBBLE_ALONG = 0.025;
    float min_width = style.min_width * Output.scale, first_line = floor(phase);
    Quad ink = Quad(0), taper = style.taper * (1.0 - 1.2 * coverage); // dense strokes taper less
    for (int i = 0; i < 2; i++) {
        uint line_hash = hash_line((first_line + i) * lines.period, seed);
        vec2 wobble = style.wobble * HASH_SCALE * hash_to_vec4(hash(line_hash + get_wobble_seed())).xy;
        vec2 distances =
            rows + style.stagger * (0.5 + 0.5 * HASH_SCALE * hash_to_vec4(line_hash).x) + WOBBLE_ALONG * wobble.y;
        StrokeSample stroke = blend_strokes(sample_stroke(line_hash, first_line + i, distances.x, style),
                                            sample_stroke(line_hash, first_line + i, distances.y, style), octave_blend);
        float pressure = 0.4 * noise.z + 1.4 * stroke.pressure;
        Quad ideal_width = coverage * (mean_spacing * (1.0 + style.pressure_variation * pressure));
        Quad width = max(ideal_width, min_width) * (1.0 + (stroke.profile - 1.0) * taper);
        // A stroke that the tone or the level does not need shrinks toward its middle, in order of rank. It does so
        // more slowly on a curved surface, whose light changes as it turns.
        Quad tone_presence =
            0.5 + (ideal_width * ((2.0 + 3.0 * stroke.profile) / min_width) - (2.75 * stroke.rank + 2.375)) *
                      (0.5 + 0.5 * style.planarity);
        int line = round_to_int(first_line) + i;
        float level_presence =
            (line & 1) == 1 ? 3.4 - 7.0 * ((line & 2) == 0 ? fade.x : fade.y) + 4.6 * stroke.rank + 1.2 * stroke.profile
                            : 1.0;
        width *= hermite(max(min(tone_presence, min(level_presence, 1.0)), 0.0)) * stroke.drawn;
        float offset = (phase - first_line - i) * spacing +
                       (stroke.offset * along.facing + WOBBLE_ACROSS * wobble.x) * Output.scale;
        Quad stroke_coverage = compute_line_coverage((compute_pixel_offsets(lines) + offset) / style.edge_softness,
                                                     width / style.edge_softness);
        ink = max(ink,
                  min(stroke_coverage, 1.0) * (1.0 - style.end_fade * (1.0 - stroke.profile * (0.6 + 0.5 * pressure))));
    }
    return ink;
}
