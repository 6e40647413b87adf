// Chooses the direction of each family of strokes. A direction is given by an axis, whose isolines the strokes follow.
#include "api/wobble.glsl"
#include "pen/hatch_surface.glsl"
#include "surface/rest_anchor.glsl"
#if Layer.projection == uv && Layer.direction != screen
#include "surface/uv_anchor.glsl"
#endif

// The axes for curved surfaces. The first is nearly vertical, so its lines wrap around an upright form.
const vec3 FORM_AXES[7] = vec3[](vec3(-0.362, -0.221, 0.905), vec3(0.360, 0.760, 0.540), vec3(0.848, -0.399, -0.349),
                                 vec3(0.240, -0.750, 0.616), vec3(-0.900, -0.420, 0.116), vec3(0.660, 0.050, 0.750),
                                 vec3(-0.450, 0.850, 0.274));
// Where the normal is close to an axis, the isolines are rings, so the axis fades out over this range of the cosine.
const vec2 POLE_COSINE = vec2(0.68, 0.82);
// Keeps walls at 45 degrees away from the border between facing X and facing Y.
const float WALL_AXIS_BIAS = 0.9;

struct HatchFrame {
    Anchor anchor;
    vec3 normal; // in the anchor's space
    bool is_background, is_flat;
    bool follows_form; // uses FORM_AXES, and not straight lines at the layer's angles
    float turn_count;  // multiplies the layer's `turn`
    vec2 recession; // on level ground: the image direction of the depth gradient, times 0 to 1 for the foreshortening
    float tightness;   // 1 if too tightly curved for strokes
};

HatchFrame load_hatch_frame() {
    const float GROUND_NORMAL_Z = 0.9, WALL_NORMAL_Z = 0.5;
    const vec2 RECEDING_SLOPE = vec2(0.7, 1.4);
    TangentPlane plane = load_tangent_plane();
    HatchFrame frame;
    frame.anchor = apply_rest_position(compute_world_anchor(POSITION, plane.inverse_depth, plane.slope), POSITION);
    frame.normal = compute_anchor_normal(frame.anchor);
    frame.is_background = plane.inverse_depth <= 0.0;
    frame.is_flat = plane.flatness > 0.0;
    frame.tightness = frame.is_background ? 0.0 : max(-plane.flatness, 0.0);
    vec3 alignment = abs(frame.normal);
    float steepness = length(plane.slope) + 1e-20;
    frame.recession =
        frame.is_flat && alignment.z > GROUND_NORMAL_Z
            ? plane.slope * (smoothstep(RECEDING_SLOPE.x, RECEDING_SLOPE.y, steepness / Camera.pixel_angle) / steepness)
            : vec2(0);
    frame.turn_count =
        alignment.z > max(alignment.x, alignment.y) ? -0.5 : float(alignment.x <= WALL_AXIS_BIAS * alignment.y);
    // All curved surfaces share their axes, and so have no seams. Only flat walls choose their own.
    frame.follows_form = !frame.is_background && (!frame.is_flat || alignment.z > WALL_NORMAL_Z);
#if Layer.direction != form || Layer.projection != surface
    frame.follows_form = false;
#endif
#if Layer.direction == screen || Layer.projection == uv
    frame.turn_count = 0.0;
#endif
#if Layer.direction == screen || Layer.projection == screen
    frame.anchor = Anchor(vec3(POSITION.x, 0, -POSITION.y), vec3(1, 0, 0), vec3(0, 0, -1), 1.0);
    frame.normal = vec3(0, 1, 0);
#elif Layer.projection == uv
    frame.anchor = frame.is_background ? frame.anchor : load_uv_anchor(POSITION);
    frame.normal = frame.is_background ? frame.normal : vec3(0, 1, 0);
#endif
    frame.anchor = offset_anchor(frame.anchor, compute_wobble(POSITION).xy);
    return frame;
}

// The axis of straight lines at `angle` radians on a face. On a wall, 0 is vertical.
vec3 compute_face_axis(vec3 normal, float angle) {
    vec3 alignment = abs(normal);
    vec2 rotation = vec2(cos(angle), sin(angle));
    return alignment.z > max(alignment.x, alignment.y)  ? vec3(rotation.yx, 0)
           : alignment.x > WALL_AXIS_BIAS * alignment.y ? vec3(0, rotation)
                                                        : vec3(rotation.x, 0, rotation.y);
}

struct HatchAxis {
    vec3 direction;
    float weight; // 0 to 1: how far the axis is usable here
};

// `index` is at most `last_index`, which is constant.
HatchAxis select_hatch_axis(HatchFrame frame, int index, int last_index) {
    const vec2 VERTICAL_STROKE_RANGE = vec2(0.3, 0.5);
    const float BACKGROUND_POLE_BIAS = 0.1;
    vec3 axis = FORM_AXES[0];
    for (int i = 1; i <= last_index; i++)
        axis = index == i ? FORM_AXES[i] : axis;
    float crossing_count = float((index + 1) / 2) * ((index & 1) == 1 ? -1.0 : 1.0); // 0, -1, 1, -2, ...
    float angle = radians(Layer.angle + Layer.turn * frame.turn_count + Layer.crossing * crossing_count);
    axis = frame.follows_form ? axis : compute_face_axis(frame.normal, angle);
    bool has_pole = frame.follows_form;
#if Layer.direction != screen && Layer.projection != screen
    const vec3 SKY_AXIS = normalize(vec3(Layer.sky_slope * vec2(-0.9, -0.4) + 0.025, 1));
    const vec3 ZENITH_AXIS = normalize(cross(SKY_AXIS, vec3(0.4, -0.9, 0))); // takes over around the pole of SKY_AXIS
    axis = !frame.is_background ? axis : index == 0 ? SKY_AXIS : ZENITH_AXIS;
    has_pole = has_pole || frame.is_background;
#endif
    float pole_cosine = abs(dot(frame.normal, axis)) - (frame.is_background ? BACKGROUND_POLE_BIAS : 0.0);
    float weight = has_pole ? smoothstep(POLE_COSINE.y, POLE_COSINE.x, pole_cosine) : 1.0;
    // Strokes that run into the distance would seem to stand upright on the ground.
    vec2 gradient = vec2(dot(frame.anchor.dx, axis), dot(frame.anchor.dy, axis));
    float verticality = square(frame.recession) - square(dot(gradient, frame.recession)) / (square(gradient) + 1e-30);
    return HatchAxis(axis, weight * (frame.follows_form
                                         ? smoothstep(VERTICAL_STROKE_RANGE.y, VERTICAL_STROKE_RANGE.x, verticality)
                                         : 1.0));
}
