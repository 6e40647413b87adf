// Reads and writes render targets, G-buffer planes and masks. The macros build on the declarations that
// lib/render/pass_source.c generates for each resource.

#define GRID_SIZE GRID_size
// The texel of the pass's grid that this invocation computes.
#define TEXEL ivec2(gl_GlobalInvocationID.xy)
// Its center, from 0 to 1 over the image.
#define UV ((vec2(TEXEL) + 0.5) * precompute(1.0 / Grid.extent))
// The same in canvas pixels.
#define GRID_POSITION ((vec2(TEXEL) + 0.5) * precompute(Canvas.size / Grid.extent))

#define get_size(source) source##_size
// The number of texels that span the image. It is fractional where the last row or column extends past the image.
#define get_extent(source) source##_extent
#define uv_to_texel(source, uv) round_to_int(floor((uv) * get_extent(source)))
// UV in the texels of a source. One multiplication keeps it exact where the two grids are aligned, so that rounding
// does not pick between two texels.
#define get_source_coordinates(source) ((vec2(TEXEL) + 0.5) * source##_step)
#define get_source_texel(source) round_to_int(floor(get_source_coordinates(source)))
// Texel centers are at integers.
#define uv_to_texel_position(source, uv) ((uv) * get_extent(source) - 0.5)

// These return a raw texel. For `load`, `texel` must be inside the source.
#define load(source, texel) source##_load(texel)
#define load_clamped(source, texel) load(source, clamp(texel, ivec2(0), source##_size - 1))
#define sample_nearest(source, uv) load_clamped(source, uv_to_texel(source, uv))
#define sample_bilinear(source, uv) textureLod(source##_sampler, (uv) * source##_scale, 0.0)

// These return the struct of a target's channels.
#define load_channels(target, texel) target##_unpack(load(target, texel))
#define load_channels_clamped(target, texel) target##_unpack(load_clamped(target, texel))
#define sample_channels_nearest(target, uv) target##_unpack(sample_nearest(target, uv))
#define resample_channels_nearest(target) load_channels_clamped(target, get_source_texel(target)) // at UV
#define sample_channels(target, uv) target##_unpack(sample_bilinear(target, uv))

// llvmpipe stores lane by lane, and LLVM sinks the arithmetic before a store into that loop. A min or max stops it.
vec4 block_code_sinking(vec4 value) { return min(value, 3e38); }
ivec4 block_code_sinking(ivec4 value) { return max(value, -0x7FFFFFFF); }

// `name` is a target of this pass, without the `Target.` prefix.
#define store_at(name, texel, value) imageStore(name##_out, texel, block_code_sinking(value))
#define store(name, value) store_at(name, TEXEL, value)
#define store_channels(name, channels) store(name, name##_pack(channels))

// A bilinear sample with its derivatives per texel, which cost nothing if unused.
struct BilinearSample {
    vec4 value, dx, dy;
};
BilinearSample interpolate_bilinear(vec4 top_left, vec4 top_right, vec4 bottom_left, vec4 bottom_right, vec2 t) {
    vec4 top = lerp(top_left, top_right, t.x), bottom = lerp(bottom_left, bottom_right, t.x);
    return BilinearSample(lerp(top, bottom, t.y), lerp(top_right - top_left, bottom_right - bottom_left, t.y),
                          bottom - top);
}
#define load_corner(source, position, i) load_clamped(source, round_to_int(floor(position)) + CORNER(i))
#define load_bilinear_corner(source, uv, i) load_corner(source, uv_to_texel_position(source, uv), i)
#define interpolate_texels(source, position) \
    interpolate_bilinear(load_corner(source, position, 0), load_corner(source, position, 1), \
                         load_corner(source, position, 2), load_corner(source, position, 3), fract(position))
// These interpolate four loads, which on llvmpipe is cheaper than the sampler for 32-bit formats. The second is at UV.
#define sample_with_gradient(source, uv) interpolate_texels(source, uv_to_texel_position(source, uv))
#define resample_with_gradient(source) interpolate_texels(source, get_source_coordinates(source) - 0.5)
