// The edges of a photo, which has no depth or normals to find them in.
#include "analysis/double_angle.glsl"

struct ImageEdges {
    float contrast; // relative; 0 to about 1
    Quad ridge;     // 1 on the edge, and 0 from a little over one pixel away
};

// At the bottom right corners of the 2x2 pixels at TEXEL. A parabola across the edge locates its maximum, so that a
// soft edge gives a line as narrow as a sharp one.
ImageEdges detect_image_edges() {
    const float RIDGE_RADIUS = 1.3, MIN_RELATIVE_CURVATURE = 0.04;
    float side_distance = max(3.0 * GBuffer.scale, 2.5); // in G-buffer pixels
    vec2 pixel_size = precompute(1 / GBuffer.size), uv = (2.0 * vec2(TEXEL) + 1.5) * pixel_size;
    vec2 gradient = sample_channels(Target.image_gradient, uv).double_angle, normal = halve_angle(gradient);
    float center = length(gradient);
    float next = length(sample_channels(Target.image_gradient, uv + side_distance * normal * pixel_size).double_angle);
    float previous =
        length(sample_channels(Target.image_gradient, uv - side_distance * normal * pixel_size).double_angle);
    float curvature = 2.0 * center - next - previous;
    float offset = 0.5 * side_distance * (next - previous) / max(curvature, 1e-6);
    Quad ridge = saturate(1.0 - abs(normal.x * QUAD_X + normal.y * QUAD_Y - offset) * (1.0 / RIDGE_RADIUS));
    return ImageEdges(center, ridge * saturate(curvature / (MIN_RELATIVE_CURVATURE * center + 1e-6) - 1.0));
}
