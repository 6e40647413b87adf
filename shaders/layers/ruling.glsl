// This layer measures lengths in output pixels and not in canvas pixels, including the wobble.
#pragma layer ruling dry "Straight screen-space lines, at one angle for each face direction"
#pragma param spacing number 5 range=1..200 unit="output pixels" vary=stepped \
    "Distance between lines, at any image size"
#pragma param width number 1 range=0..100 unit="output pixels" "Line width, at any image size"
#pragma param color color "0.25, 0.55, 1" "Color of the lines"
#pragma param glow number 0 range=0..4 "Brightens the lines by this fraction of their color; try 0.6"
#pragma param east number 30 range=-360..360 unit=degrees "Angle of the lines' normal on faces toward +X"
#pragma param west number 150 range=-360..360 unit=degrees "The same on faces toward -X"
#pragma param up number 60 range=-360..360 unit=degrees "The same on faces toward +Z"
#pragma param down number 120 range=-360..360 unit=degrees "The same on faces toward -Z"
#pragma param front number 45 range=-360..360 unit=degrees "The same on faces toward -Y"
#pragma param back number 135 range=-360..360 unit=degrees "The same on faces toward +Y"

#include "api/gbuffer.glsl"
#include "api/wobble.glsl"

ColorQuad load_face_normals(ivec2 quad) { return decode_normals(load(GBuffer.normal, quad)); }

// For each pixel, the component of `positive` or `negative` that belongs to the normal's dominant axis and its sign.
Quad select_by_face(ColorQuad normals, vec3 positive, vec3 negative) {
    Quad x = abs(normals[0]), y = abs(normals[1]), z = abs(normals[2]);
    Quad x_value = mix(Quad(positive.x), Quad(negative.x), lessThan(normals[0], Quad(0)));
    Quad y_value = mix(Quad(positive.y), Quad(negative.y), lessThan(normals[1], Quad(0)));
    Quad z_value = mix(Quad(positive.z), Quad(negative.z), lessThan(normals[2], Quad(0)));
    return mix(mix(y_value, x_value, greaterThan(x, y)), z_value, greaterThanEqual(z, max(x, y)));
}

// The integral of the line pattern from 0 to `u`. A difference of two is a box filter.
Quad integrate_lines(Quad u) {
    const float WIDTH = min(Layer.width, Layer.spacing);
    Quad period_count = floor(u * (1.0 / Layer.spacing));
    return period_count * WIDTH + min(u - period_count * Layer.spacing, WIDTH);
}

void draw(inout Composite composite) {
    const vec3 POSITIVE_ANGLES = radians(vec3(Layer.east, Layer.back, Layer.up));
    const vec3 NEGATIVE_ANGLES = radians(vec3(Layer.west, Layer.front, Layer.down));
    ColorQuad normals = resample_with(load_face_normals);
    vec2 center = 2.0 * vec2(TEXEL) + 1.0;
    Quad u = (center.x + QUAD_X) * select_by_face(normals, cos(POSITIVE_ANGLES), cos(NEGATIVE_ANGLES)) +
             (center.y + QUAD_Y) * select_by_face(normals, sin(POSITIVE_ANGLES), sin(NEGATIVE_ANGLES)) +
             compute_wobble(center).x;
    Quad coverage = (integrate_lines(u + 0.5) - integrate_lines(u - 0.5)) * resample(GBuffer.coverage);
    blend_over(composite, coverage, min(Layer.color * (1.0 + Layer.glow), 1.0));
}
