// A faint pencil line along the zero crossings of the contour field. It continues into the margin.
#pragma layer underdrawing wet "A faint pencil line under the paint"
#pragma param color color "#66646c" "Color of the pencil"
#pragma param width number 1 range=0.3..3 unit=px "Width of the line"
#pragma param density number 0.4 range=0..4 "Darkness of the line"
#pragma request smooth_contours

#include "paint/inputs.glsl"

void draw(inout Composite composite) {
#if !Layer.only
    composite.opacity *= composite.wash_mask;
#endif
    const vec2 CONTACT_NOISE = vec2(-2.4, 0.5), NO_DETAIL_AT_BORDER = vec2(1, 0.4);
    const vec2 EDGE_GRADIENT = vec2(0.04, 0.09), ZERO_CROSSING = vec2(-0.03, 0.02);
    Quad contour = scene.contour;
    vec2 differences =
        vec2(contour.y + contour.w - contour.x - contour.z, contour.z + contour.w - contour.x - contour.y);
    float gradient = 0.5 * length(differences) * Output.scale + 1e-6; // per canvas pixel
    // A line that is thinner than an output pixel is drawn paler instead.
    float width = max(Layer.width, 1.0 / Output.scale);
    Quad coverage = saturate(1.25 - abs(contour) * (1.0 / (gradient * width))) *
                    linearstep_range(CONTACT_NOISE, 0.35 * paper.height + shared_marks.jitter.y);
    // Glass would be invisible without its outline.
    float importance = max(scene.major_edge, min(8.0 * scene.non_diffuse, 1.8)) *
                       (1.0 - max(scene.haze, scene.foliage)) *
                       linearstep_range(NO_DETAIL_AT_BORDER, paper.detail * paper.border_proximity * 2.0) *
                       min(2.0 * GBuffer.scale, 1.0);
    float pressure = Layer.density * Layer.width / width * importance * smoothstep_range(EDGE_GRADIENT, gradient) *
                     linearstep_range(ZERO_CROSSING, scene.contour_crossing);
    add_pigment(composite, coverage * pressure, to_color_quad(precompute(absorbance(Layer.color))), 0.0);
}
