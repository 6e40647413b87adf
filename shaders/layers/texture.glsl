// A tonal art map: the tone or the viewing angle selects two adjacent textures of a series, and blends them.
#pragma layer texture dry "Hatching from a series of textures, selected by the light or by the viewing angle"
#pragma param follow enum light choices=light,view "What selects the texture: the tone, or 1 - N.V"
#pragma param packed images builtin:hatch count=2 choices=builtin:hatch,builtin:flicks layout=tones \
    "Six tones from light to dark in two RGB images, or four in one RGBA image; builtin:flicks has four"
#pragma param textures images "" count=8 \
    "Separate images from light to dark, which replace \`packed\` and may be colored"
#pragma param thresholds vector "0.25 0.5 0.75" range=0..1 count=3 \
    "For follow = view: the values of 1 - N.V at which the first, second and third textures are unblended"
#pragma param crisp number 0 range=0..1 "For packed tones: 0 cross-fades them; 1 makes new strokes thin instead of pale"
#pragma param color color "#000000" "Color of the ink, which replaces black in the textures"
#pragma param local number 0 range=0..1 "How much the surface's albedo replaces the ink's color"
#pragma param tint color "#ffffff" "Multiplies all geometry, including the paper between the strokes"
#pragma param shadow number 0 range=0..1 "How much cast shadows are multiplied by \`shadow_color\`"
#pragma param shadow_color color "#000000" "Color of cast shadows"
#pragma param projection enum surface choices=surface,screen,uv "The space that the textures are attached to"
#pragma param size number 0 range=0..8000 unit=px vary=time "Width of one tile; 0 uses the width of the images"
#pragma param tiling number 0 range=0..1e6 unit="tiles per unit" vary=time \
    "If set, tiles have a fixed size on the surface, not in pixels"
#pragma param angle number 0 range=-360..360 unit=degrees "Counterclockwise rotation of the textures"
#pragma param turn vector "0 0" range=-360..360 unit=degrees count=2 \
    "Added to the angle on walls that face along X, and on floors"
#pragma param cross number 90 range=20..160 unit=degrees \
    "Angle between the textures' axes, and so between crossing strokes"
#pragma param sway number 0 range=0..20 unit=px "Amplitude of the noise that bends the strokes"
#pragma param retile number 0 range=0..0.5 vary=time \
    "Random change of the tile size at each change of the wobble, as a fraction"
#pragma param tooth number 0 range=0..2 "How much the paper's tooth breaks up the strokes"
#pragma param normal_map images "" "For follow = view: a normal map along the projection's axes; green points up"
#pragma param normal_strength number 1 range=-4..4 "Strength of the normal map"
#pragma param normal_scale number 1 range=0.01..100 vary=stepped \
    "Tile size of the normal map, relative to that of the textures"

// For `packed`.
#pragma pass output/2 sparse
#pragma target texture_gray_ink r32i
#pragma channel unorm8x4 ink // 1 minus the texture's value
#include "pen/texture_projection.glsl"

ivec4 compute_gray_ink() { return pack_texture_gray_ink(TextureGrayInk(compute_texture_ink()[0])); }
void main() { DISPATCH_SPARSE(texture_gray_ink, needs_ink, compute_gray_ink); }

// For `textures`. Each channel is 1 minus the texture's.
#pragma pass output/2
#pragma target texture_color_ink rgba32i
#pragma channel unorm8x4 red
#pragma channel unorm8x4 green
#pragma channel unorm8x4 blue
#include "pen/texture_projection.glsl"

void main() {
    ColorQuad ink = compute_texture_ink();
    store_channels(texture_color_ink, TextureColorInk(ink[0], ink[1], ink[2]));
}

#pragma draw
#include "api/compositor.glsl"
#if Layer.local
#include "pen/local_color.glsl"
#endif
#if Layer.tooth && Paper.grain
#include "paper/paper.glsl"
#endif

void draw(inout Composite composite) {
#if Layer.textures
    TextureColorInk channels = load_channels(Target.texture_color_ink, TEXEL);
    ColorQuad ink = ColorQuad(channels.red, channels.green, channels.blue);
#else
    ColorQuad ink = to_color_quad(load_channels(Target.texture_gray_ink, TEXEL).ink);
#endif
    Quad coverage = resample(GBuffer.coverage);
#if Layer.follow == view
    ink = multiply(coverage, ink);
#endif
#if Layer.tooth && Paper.grain
    const float MEAN_LOSS = 0.2, TOOTH_GAIN = 0.3;
    ink = multiply(saturate(1.0 - Layer.tooth * (MEAN_LOSS - TOOTH_GAIN * load_paper_tooth())), ink);
#endif
    // The ink's color replaces the gray component, which preserves a texture's hues.
#if Layer.local
    ColorQuad color = 1.0 - ink + multiply(min_component(ink), blend_local_color(Layer.color, Layer.local));
#else
    ColorQuad color = 1.0 - ink + multiply(min_component(ink), Layer.color);
#endif
    color = multiply(color, 1.0 + multiply(coverage, Layer.tint - 1.0));
#if Layer.shadow
    Quad shadow = Layer.shadow * coverage * (1.0 - resample(GBuffer.shadow));
    color = multiply(color, 1.0 + multiply(shadow, Layer.shadow_color - 1.0));
#endif
    multiply_color(composite, color);
}
