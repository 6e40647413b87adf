// A unit vector at half the angle of `double_angle`. Its sign is arbitrary.
vec2 halve_angle(vec2 double_angle) {
    float magnitude = length(double_angle) + 1e-9;
    return normalize(double_angle.x > 0.0 ? vec2(magnitude + double_angle.x, double_angle.y)
                                          : vec2(double_angle.y, magnitude - double_angle.x));
}
