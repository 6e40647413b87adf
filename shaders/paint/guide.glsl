// What paint/prefilter.glsl compares between neighbors besides the color, and its packing into Target.scene_guide.

const float GUIDE_STOPS_BIAS = 8.0;

struct Guide {
    vec2 normal; // two projections of the normal; decoding adds a constant, so only differences are meaningful
    float inverse_depth;
    float stops; // the light; -8 to 8. Decoding adds GUIDE_STOPS_BIAS.
};

// Fields of 9, 9 and 11 bits. Bit 29 makes the word a normal float, which a store preserves.
SceneGuide encode_guide(Guide guide) {
    vec3 scaled = vec3(clamp(guide.normal, -2.5, 2.5) * 100.0 + 256.0, (guide.stops + GUIDE_STOPS_BIAS) * 128.0);
    ivec3 fields = round_to_int(scaled) << ivec3(0, 9, 18);
    return SceneGuide(guide.inverse_depth, intBitsToFloat(fields.x | fields.y | fields.z | 1 << 29));
}

Guide decode_guide(SceneGuide encoded) {
    vec3 fields = vec3(floatBitsToInt(encoded.packed_fields) & ivec3(511, 511 << 9, 2047 << 18)) *
                  vec3(0.01, 0.01 / 512.0, 1.0 / float(1 << 25));
    return Guide(fields.xy, encoded.inverse_depth, fields.z);
}
