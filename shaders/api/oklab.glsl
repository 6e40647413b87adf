// Björn Ottosson's Oklab, to and from linear Rec. 709.

vec3 linear_to_oklab(vec3 color) {
    const mat3 TO_LMS = mat3(0.4122215, 0.5363325, 0.0514460, 0.2119035, 0.6806995, 0.1073970, 0.0883025, 0.2817188,
                             0.6299787);
    const mat3 TO_LAB = mat3(0.2104543, 0.7936178, -0.0040720, 1.9779985, -2.4285922, 0.4505937, 0.0259040, 0.7827718,
                             -0.8086758);
    return pow(max(color * TO_LMS, 1e-12), vec3(1.0 / 3.0)) * TO_LAB;
}

vec3 oklab_to_linear(vec3 lab) {
    const mat3 TO_LMS = mat3(1, 0.3963378, 0.2158038, 1, -0.1055613, -0.0638542, 1, -0.0894842, -1.2914855);
    const mat3 TO_RGB = mat3(4.0767417, -3.3077116, 0.2309699, -1.2684380, 2.6097574, -0.3413194, -0.0041961,
                             -0.7034186, 1.7076147);
    vec3 lms = lab * TO_LMS;
    return (lms * lms * lms) * TO_RGB;
}
