// The lines are fixed to the screen, so they are exactly straight and evenly spaced, whatever the depth's precision.
#pragma layer shading dry "Ruled lines of one width along the world's axes; darker tones halve their spacing"
#pragma param color color "#000000" "Color of the lines"
#pragma param spacing number 6 range=2..100 unit=px vary=stepped \
    "Distance between lines in the darkest tone; at least 4 output pixels"
#pragma param width number 1.1 range=0.1..20 unit=px "Line width"
#pragma param starts numbers "0.12, 0.28, 0.52" range=-1..1.5 count=5 \
    "Darkness at which the widest spacing starts, and each that halves it"

#include "api/camera.glsl"
#include "api/gbuffer.glsl"
#include "pen/darkness.glsl"
#include "pen/line_coverage.glsl"

float STARTS[] = Layer.starts;
// In output pixels, and at least 4. A whole number gives all vertical lines the same width at 1 bit.
float SPACING = max(round(Layer.spacing * Output.scale), 4.0);

ColorQuad load_shading_normals(ivec2 quad) { return decode_normals(load(GBuffer.normal, quad)); }

// The lines with this unit normal in the image. Each level adds those halfway between the earlier ones.
Quad draw_ruled_lines(vec2 normal, float darkness) {
    Quad phase = (dot(2.0 * vec2(TEXEL) + 1.0, normal) + normal.x * QUAD_X + normal.y * QUAD_Y) / SPACING;
    Quad index = round(phase), start = Quad(STARTS[STARTS.length() - 1]);
    for (int level = STARTS.length() - 2; level >= 0; level--)
        start = mix(start, Quad(STARTS[level]), equal(fract(index / float(1 << STARTS.length() - 1 - level)), Quad(0)));
    return step(start, Quad(darkness)) * compute_box_coverage((phase - index) * SPACING,
                                                              Quad(Layer.width * Output.scale));
}

vec3 load_nearest_normal(vec2 position) {
    return decode_normal(sample_nearest(GBuffer.normal, position * (1.0 / Canvas.size)).x);
}

// How much the surface bends along a direction in the image. An edge on one side does not count.
float measure_bending(vec2 direction) {
    const float DISTANCE = 14.0;
    vec3 center = load_nearest_normal(POSITION);
    return sqrt(min(square(load_nearest_normal(POSITION + DISTANCE * direction) - center),
                    square(load_nearest_normal(POSITION - DISTANCE * direction) - center)));
}

// The median of five samples along a line, so that noise and narrow details neither break it nor add dashes.
float sample_line_darkness(vec2 direction) {
    const float STEP = 5.0;
    // The samples are on the nearest line's center, so that it starts and ends across its whole width.
    vec2 normal = vec2(-direction.y, direction.x);
    float across = round(dot(POSITION, normal) * Output.scale / SPACING) * SPACING / Output.scale;
    vec2 center = across * normal + round(dot(POSITION, direction) / STEP) * STEP * direction;
    float s[5];
    for (int i = 0; i < 5; i++) {
        vec2 uv = (center + STEP * float(i - 2) * direction) * (1.0 / Canvas.size);
        s[i] = MAX_DARKNESS * mean(sample_channels_nearest(Target.darkness_map, uv).blurred_darkness);
    }
    float low = max(min(s[0], s[1]), min(s[2], s[3])), high = min(max(s[0], s[1]), max(s[2], s[3]));
    return clamp(s[4], min(low, high), max(low, high));
}

void draw(inout Composite composite) {
    // A surface takes the axis that lies in it, which on a cylinder is the cylinder's. Ties go to Z, then to X.
    const vec3 AXIS_COST = vec3(0.015, 0.03, 0);
    const float FORESHORTENED_LENGTH = 0.4, MAX_BENDING_COST = 0.1;
    ColorQuad normals = resample_with(load_shading_normals);
    Quad ink = Quad(0), min_cost = Quad(1e9);
    for (int axis = 0; axis < 3; axis++) {
        vec2 normal = vec2(-normalize(Camera.down)[axis], normalize(Camera.right)[axis]) + 1e-6;
        vec2 direction = normalize(vec2(normal.y, -normal.x));
        Quad cost = abs(normals[axis]) + AXIS_COST[axis] + max(FORESHORTENED_LENGTH - length(normal), 0.0) +
                    min(measure_bending(direction), MAX_BENDING_COST);
        ink = mix(ink, draw_ruled_lines(normalize(normal), sample_line_darkness(direction)), lessThan(cost, min_cost));
        min_cost = min(min_cost, cost);
    }
    blend_over(composite, ink * step(0.5, resample(GBuffer.coverage)), Layer.color);
}
