// As paint/marks.glsl, for a layer whose `projection` is not `brush`.

#pragma pass canvas/4
#pragma target raw_layer_marks raw_marks
#pragma target layer_mixing_noise mixing_noise
#include "paint/triplanar_mapping.glsl"
#if Layer.projection == uv && GBuffer.u
#include "surface/uv_anchor.glsl"
#endif

void main() {
    vec2 position = GRID_POSITION;
#if Layer.projection == screen
    Anchor anchor = create_screen_anchor(position);
    bool has_vertical_strokes = false;
#elif Layer.projection == uv && GBuffer.u
    Anchor anchor = select_valid_anchor(load_uv_anchor(position), load_smooth_anchor(position));
    bool has_vertical_strokes = false;
#else
    Anchor anchor = load_smooth_anchor(position);
    bool has_vertical_strokes = load_channels(Target.features, TEXEL).inverse_depth > 0.0;
#endif
    TriplanarMapping mapping = compute_triplanar_mapping(anchor, has_vertical_strokes);
    store(raw_layer_marks, sample_mark_tile(mapping));
    store(layer_mixing_noise, sample_low_frequency_noise(anchor, mapping).mixing);
}

#pragma pass canvas/4
#pragma target layer_marks fixed16x8
#pragma channel float pools // the channels of Target.raw_marks, without aliasing at silhouettes
#pragma channel float blooms
#pragma channel float strokes
#pragma channel float dabs
#pragma channel vec2 hue_noise // the channels of Target.mixing_noise
#pragma channel float water_noise
#pragma channel float pool_noise
#include "api/grid.glsl"
#include "paint/mark_filter.glsl"

void main() {
    MixingNoise noise = unpack_mixing_noise(downsample(Target.layer_mixing_noise));
    RawMarks marks = add_pool_noise(filter_marks(Target.raw_layer_marks), noise.pools);
    store_channels(layer_marks,
                   LayerMarks(marks.pools, marks.blooms, marks.strokes, marks.dabs, noise.hue, noise.water,
                              noise.pools));
}
