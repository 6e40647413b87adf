// Applies a LUT in the layout of lib/texture/lut.h. Inputs and outputs are sRGB values.

vec3 load_shaper_sample(sampler3D lut, int side, int index) {
    return texelFetch(lut, ivec3(index % side, index / side % side, side + index / (side * side)), 0).rgb;
}

vec3 apply_shaper(sampler3D lut, ivec3 size, vec3 color) {
    int last_index = (size.z - size.x) * size.x * size.y - 1;
    for (int channel = 0; channel < 3; channel++) {
        float position = color[channel] * float(last_index);
        int index = min(int(position), last_index - 1);
        color[channel] = lerp(load_shaper_sample(lut, size.x, index), load_shaper_sample(lut, size.x, index + 1),
                              position - float(index))[channel];
    }
    return color;
}

// `size` is get_size(lut), which is constant, so that a LUT without a shaper does not pay for one.
ColorQuad apply_lut(sampler3D lut, ivec3 size, ColorQuad color) {
    mat4x3 pixels = transpose(saturate_colors(color));
    for (int i = 0; i < 4; i++) {
        vec3 coordinates = size.z > size.x ? apply_shaper(lut, size, pixels[i]) : pixels[i];
        pixels[i] = textureLod(lut, (coordinates * float(size.x - 1) + 0.5) / vec3(size), 0.0).rgb;
    }
    return transpose(pixels);
}
