// Bit fields of 32-bit words.

// Returns `count` bits of each word, from bit `first`, as an integer-valued float.
Quad extract_bits(ivec4 words, int first, int count) { return Quad(ivec4(uvec4(words) >> first) & (1 << count) - 1); }

// Four numbers from 0 to 1 as the bytes of one word.
int pack_unorm8(Quad q) {
    ivec4 bytes = round_to_int(saturate(q) * 255.0) << ivec4(0, 8, 16, 24);
    return bytes.x | bytes.y | (bytes.z | bytes.w);
}
Quad unpack_unorm8(int word) { return Quad(ivec4(uvec4(word) >> uvec4(0, 8, 16, 24) & 255u)) * (1.0 / 255.0); }
