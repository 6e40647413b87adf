// Replaces a world anchor by the anchor in the rest position, where the shot has a usable one.
#include "surface/anchor.glsl"

#if GBuffer.rest_x
Anchor apply_rest_position(Anchor world, vec2 position) {
    ivec2 quad = position_to_pixel(position) >> 1;
    RestPoint origin = load_channels(Target.rest_point, quad);
    RestDx dx = load_channels(Target.rest_dx, quad);
    Anchor rest = Anchor(origin.point, dx.derivative, load_channels(Target.rest_dy, quad).derivative,
                         world.size * dx.scale);
    rest = offset_anchor(rest, position - (2.0 * vec2(quad) + 1.0) * precompute(1.0 / GBuffer.scale));
    world.point += origin.point;
    return origin.is_rest > 0.0 ? rest : world;
}
#else
Anchor apply_rest_position(Anchor world, vec2 position) { return world; }
#endif
