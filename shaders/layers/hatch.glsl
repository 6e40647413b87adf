// Crosshatching with up to six families of parallel strokes, each of which starts at its own darkness.
#pragma layer hatch dry "Strokes that reproduce the tone and stay attached to their surfaces"
#pragma param nib enum pen choices=pen,pencil,burin \
    "Tapered ink, graphite, or continuous lines that widen in dark tones"
#pragma param color color "#141112" "Color of the ink"
#pragma param local number 0 range=0..1 "How much the surface's albedo replaces the ink's color"
#pragma param spacing number 4.9 range=2..100 unit=px "Distance between strokes; at least 2.7 output pixels"
#pragma param width number 0.95 range=0.1..20 unit=px \
    "Minimum stroke width; lighter tones get fewer and shorter strokes"
#pragma param length number 70 range=8..2000 unit=px "Stroke length"
#pragma param starts numbers "0.13, 0.64, 0.86" range=-1..1.5 count=6 \
    "Darkness at which each direction of strokes starts"
#pragma param covers numbers "0.58, 0.55, 0.7" range=0..1 count=6 \
    "Fraction of the paper that each direction covers at black"
#pragma param swell number 0 range=0..1 "Keeps lines thin in the midtones, and widens them only in dark tones"
#pragma param direction enum form choices=form,face,screen \
    "Whether strokes wrap around curved forms, run straight on each face, or are fixed to the screen"
#pragma param projection enum surface choices=surface,screen,uv "The space that the strokes are attached to"
#pragma param angle number 3 range=-360..360 unit=degrees "Angle of the first direction on a flat wall; 0 is vertical"
#pragma param turn number -34 range=-360..360 unit=degrees "Change of the angle from face to face"
#pragma param crossing number 48 range=-360..360 unit=degrees "Angle between the directions on a face"
#pragma param taper number 0.9 range=0..1 "How pointed the ends of a stroke are"
#pragma param gap number 0.14 range=0..0.6 "Gap between consecutive strokes on a line, as a fraction of their length"
#pragma param stagger number 0.28 range=0..1 "Random offset between the ends of adjacent strokes"
#pragma param pressure number 0.3 range=0..1 "Random variation of the strokes' weight"
#pragma param looseness number 1 range=0..3 "Random bending, tilt and offset of the strokes"
#pragma param overrun number 0 range=0..1 "How much strokes run past small shapes in the tone"
#pragma param spare number 1.3 range=0..3 "How much thin dark features are left to a [blacks] layer"
#pragma param sky number 0.33 range=0..1 "Fraction of the paper that the background's strokes cover at black"
#pragma param smudge number 0.08 range=0..1 "Amount of smudged graphite between a pencil's strokes"
#pragma param sky_slope number 0 range=-2..2 vary=stepped "Slope of the background's strokes; 0 is horizontal"
#pragma request custom_reveal pen_statistics

#pragma pass output/2 sparse
#pragma target hatch_ink r32i
#pragma channel unorm8x4 ink // the coverage; for a pencil, the pressure over MAX_PENCIL_PRESSURE
#include "pen/darkness.glsl"
#include "pen/hatch_directions.glsl"
#include "pen/hatch_strokes.glsl"

float STARTS[] = Layer.starts;
float COVERS[] = Layer.covers;
const int FAMILY_COUNT = Layer.starts.length();
const int LAST_AXIS = min(FAMILY_COUNT + 1, FORM_AXES.length() - 1);
const float MIN_VISIBLE_DARKNESS = 0.012; // above a family's start
const float SMUDGE_START = 0.1;

// A fractional `family` blends two.
Quad compute_family_coverage(float family, Quad darkness) {
    const float FIRST_END = 0.95, OTHER_END = 1.05; // the darkness at which a family reaches its full coverage
    float slope = 0.0, start = 0.0, max_coverage = 0.0;
    for (int i = 0; i < FAMILY_COUNT; i++) {
        float end = i == 0 ? FIRST_END : max(OTHER_END, STARTS[i] + 0.1);
        float ramp_weight = max(1.0 - abs(min(family, float(FAMILY_COUNT - 1)) - float(i)), 0.0);
        slope += ramp_weight * (1.0 / max(end - STARTS[i], 0.05));
        start += ramp_weight * STARTS[i];
        max_coverage += max(1.0 - abs(family - float(i)), 0.0) * COVERS[min(i, COVERS.length() - 1)];
    }
    Quad ramp = saturate((darkness - start) * slope);
#if Layer.nib != burin
    // Isolated strokes look like scratches, so the lightest tones pass quickly to a closed patch.
    const float ONSET_SLOPE = 2.8, ONSET_OFFSET = 0.15;
    ramp = min(ONSET_SLOPE * ramp, lerp(Quad(ONSET_OFFSET), Quad(1), ramp));
#endif
#if Layer.swell
    ramp = lerp(ramp, min(0.12 + 0.88 * ramp * ramp, 2.0 * ramp), Layer.swell);
#endif
    return max_coverage * ramp;
}

float compute_night_weight(Quad darkness) {
    const vec2 NIGHT_DARKNESS = vec2(0.68, 1.0);
    return linearstep(NIGHT_DARKNESS.x, NIGHT_DARKNESS.y, mean(darkness));
}

// The factor on the first family's coverage. A day sky gets light strokes, and those of a night sky nearly close up.
float compute_sky_factor(Quad darkness) {
    const float NIGHT_COVERAGE = precompute(min(2.3 * Layer.sky, max(0.85, Layer.sky)));
    return lerp(Layer.sky, NIGHT_COVERAGE, compute_night_weight(darkness)) / max(COVERS[0], 0.01);
}

StrokeStyle create_stroke_style(HatchFrame frame) {
    // The strokes are enlarged to a spacing of 2.7 output pixels, which is the least that resolves them.
    const float ENLARGEMENT = precompute(max(2.7 / (Layer.spacing * Output.scale), 1));
    const float LOOSENESS = Layer.looseness * ENLARGEMENT;
    StrokeStyle style;
    style.spacing = Layer.spacing * ENLARGEMENT;
    style.min_width = Layer.width * ENLARGEMENT;
    style.stroke_length = Layer.length * ENLARGEMENT;
    style.gap = Layer.gap;
    style.stagger = Layer.stagger;
    style.taper = Layer.taper;
    style.sway = style.jitter = 0.6 * LOOSENESS;
    style.tilt = 0.55 * LOOSENESS;
    style.pressure_variation = Layer.pressure;
    style.end_fade = style.planarity = 0.0;
    style.edge_softness = 1.0;
    style.wobble = get_wobble_amount();
    // Only planes get looser strokes, which would swim on a curved surface as it turns.
    if (frame.is_flat || frame.is_background) {
        style.planarity = 1.0;
        style.sway = 2.2 * LOOSENESS;
        style.tilt = frame.is_background ? 0.0 : 1.3 * LOOSENESS;
    }
#if Layer.nib == pencil
    style.end_fade = 0.9;
    style.edge_softness = 1.4;
#else
    // The background gets long, thin strokes that form no rows.
    if (frame.is_background) {
        style.min_width *= 0.78;
        style.stroke_length *= 2.1;
        style.stagger = 1.0;
        style.sway = 4.5 * LOOSENESS;
    }
#endif
    return style;
}

Quad compute_hatch_darkness() {
    const float OUTLINE_DARKNESS = 0.28; // what dense outlines add by themselves
    const vec2 DENSITY_RANGE = vec2(0.15, 0.5);
    Clutter clutter = load_clutter(get_source_quad(0));
    Quad darkness = resample_darkness();
#if Layer.spare
    darkness -= Layer.spare * resample_thin_darkness();
#endif
#if Layer.overrun
    darkness = lerp(darkness, resample_blurred_darkness(), Layer.overrun * (1.0 - clutter.relief));
#endif
    return darkness * (1.0 - OUTLINE_DARKNESS * smoothstep(DENSITY_RANGE.x, DENSITY_RANGE.y, clutter.edge_density) *
                                 (1.0 - clutter.relief));
}

bool needs_hatching() {
#if Layer.nib == pencil
    return max_component(compute_hatch_darkness()) > min(STARTS[0] + MIN_VISIBLE_DARKNESS, SMUDGE_START);
#elif !Layer.overrun
    return max_component(resample_darkness()) > STARTS[0] + MIN_VISIBLE_DARKNESS;
#else
    return max_component(compute_hatch_darkness()) > STARTS[0] + MIN_VISIBLE_DARKNESS;
#endif
}

ivec4 compute_hatching() {
    HatchFrame frame = load_hatch_frame();
    StrokeStyle style = create_stroke_style(frame);
    Quad darkness = compute_hatch_darkness(), transmittance = Quad(1), pressure = Quad(0);
    float sky_factor = compute_sky_factor(darkness), family = 0.0, required_families = 0.0;
    for (int i = 0; i < FAMILY_COUNT; i++) {
        bool is_required =
            max_component(darkness) > STARTS[i] + MIN_VISIBLE_DARKNESS && !(frame.is_background && i > 0);
        required_families = is_required ? float(i + 1) : required_families;
    }

    // The part of a family that an axis cannot draw passes to the next axis.
    const float NEGLIGIBLE_FRACTION = 0.05;
    int index = frame.follows_form && abs(dot(frame.normal, FORM_AXES[0])) > POLE_COSINE.y ? 1 : 0;
    do {
        HatchAxis axis = select_hatch_axis(frame, index, LAST_AXIS);
        Quad coverage = compute_family_coverage(frame.is_background ? 0.0 : family, darkness) *
                        (axis.weight * (frame.is_background ? (1.0 - family) * sky_factor : 1.0));
#if Minimum.reveal < 1
        const float FAMILY_DELAY = 0.25; // crossing strokes come later
        float delay = FAMILY_DELAY * min(family, 1.0);
        style.reveal = saturate((get_reveal_progress() - delay) / (1.0 - delay));
#endif
#if Layer.nib == burin
        transmittance *= 1.0 - draw_engraved_lines(frame.anchor, axis.direction, style, coverage, derive_seed(index));
#else
        Quad ink = draw_strokes(frame.anchor, axis.direction, style, coverage, derive_seed(index));
        transmittance *= 1.0 - ink;
        pressure += ink * (0.3 + 0.85 * coverage);
#endif
        family += axis.weight;
    } while (++index <= LAST_AXIS && family < required_families - NEGLIGIBLE_FRACTION);

    // Drawing-on adds what has no strokes last.
#if Minimum.reveal < 1
    const vec2 FILL_PROGRESS = vec2(0.6, 0.99);
    darkness *= linearstep(FILL_PROGRESS.x, FILL_PROGRESS.y, get_reveal_progress());
#endif

    // A tightly curved surface gets a fill in place of strokes.
#if Layer.nib == pencil
    const float FILL_PRESSURE = 0.7, DAY_PRESSURE = 0.52, NIGHT_PRESSURE = 1.3;
    float background_pressure = lerp(DAY_PRESSURE, NIGHT_PRESSURE, compute_night_weight(darkness));
    pressure = lerp(pressure, FILL_PRESSURE * COVERS[0] * darkness, frame.tightness) +
               Layer.smudge * linearstep(SMUDGE_START, 1.0, darkness);
    return pack_hatch_ink(
        HatchInk(pressure * ((frame.is_background ? background_pressure : 1.0) / MAX_PENCIL_PRESSURE)));
#else
    const vec2 FILL_DARKNESS = vec2(0.62, 0.7);
    Quad fill = smoothstep(FILL_DARKNESS.x, FILL_DARKNESS.y, darkness) * min(2.0 * COVERS[0], 1.0);
    return pack_hatch_ink(HatchInk(lerp(1.0 - transmittance, fill, frame.tightness)));
#endif
}

void main() { DISPATCH_SPARSE(hatch_ink, needs_hatching, compute_hatching); }

#pragma draw
#include "pen/nib.glsl"
#if Layer.local
#include "pen/local_color.glsl"
#endif

void draw(inout Composite composite) {
    Quad ink = load_channels(Target.hatch_ink, TEXEL).ink;
#if Layer.nib == pencil
    ink *= MAX_PENCIL_PRESSURE;
#endif
#if Layer.local
    blend_over(composite, Layer.nib(ink), blend_local_color(Layer.color, Layer.local));
#else
    blend_over(composite, Layer.nib(ink), Layer.color);
#endif
}
