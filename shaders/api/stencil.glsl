// Shifts a quad by one pixel along an axis (0 for x, 1 for y), taking the missing pixels from the adjacent quad.

#define AXIS_STEP(axis) ivec2(1 - axis, axis)

Quad get_previous_pixels(int axis, Quad previous, Quad center) {
    return axis == 0 ? Quad(previous.y, center.x, previous.w, center.z) : Quad(previous.zw, center.xy);
}
Quad get_next_pixels(int axis, Quad center, Quad next) {
    return axis == 0 ? Quad(center.y, next.x, center.w, next.z) : Quad(center.zw, next.xy);
}
ivec4 get_previous_pixels(int axis, ivec4 previous, ivec4 center) {
    return floatBitsToInt(get_previous_pixels(axis, intBitsToFloat(previous), intBitsToFloat(center)));
}
ivec4 get_next_pixels(int axis, ivec4 center, ivec4 next) {
    return floatBitsToInt(get_next_pixels(axis, intBitsToFloat(center), intBitsToFloat(next)));
}
