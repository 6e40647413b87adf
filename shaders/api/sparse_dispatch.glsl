// Precedes a `sparse` pass: one whose integer target is zero in most texels and expensive in the others.
// Its main is DISPATCH_SPARSE(target, is_needed, compute), with two functions of no arguments that work on TEXEL.
// `compute` returns the raw texel, or its first word.

// Generated: evaluates the mix() values, and the globals that follow them, for TEXEL.
void update_varyings();

#ifdef ON_CPU
// Mesa 22 runs both sides of every `if`, but leaves a loop once all lanes have. So each invocation collects the needed
// texels among its 32 as a bit mask, and loops over those. Eight invocations share a tile of 32x8 texels, interleaved
// so that any straight edge is spread evenly over them.
ivec2 get_assigned_texel(int index) {
    return ivec2((TEXEL.x >> 3) * 32 + (index & 3) * 8 + (TEXEL.x + 3 * (index >> 2) & 7), TEXEL.y * 8 + (index >> 2));
}
ivec2 current_sparse_texel;
#undef TEXEL
#define TEXEL current_sparse_texel

// The renderer has cleared the target. An invocation that is done stores outside it, which has no effect.
#define DISPATCH_SPARSE(target, is_needed, compute) \
    int pending = 0; \
    for (int i = 0; i < 32; i++) { \
        current_sparse_texel = min(get_assigned_texel(i), GRID_SIZE - 1); \
        update_varyings(); \
        pending |= int(is_needed() && current_sparse_texel == get_assigned_texel(i)) << i; \
    } \
    do { \
        current_sparse_texel = pending == 0 ? ivec2(0) : get_assigned_texel(find_lowest_bit(pending)); \
        update_varyings(); \
        store_at(target, pending == 0 ? ivec2(-1) : current_sparse_texel, ivec4(compute())); \
        pending &= pending - 1; \
    } while (pending != 0)
#else
#define DISPATCH_SPARSE(target, is_needed, compute) store(target, is_needed() ? ivec4(compute()) : ivec4(0))
#endif
