// The factor by which tone.sky scales the darkness, for a tone of the background; 1 where `geometry_mask` is 1.
// A preset that lightens a day sky still gets a dark one at night, unless tone.sky is 0.
Quad compute_sky_gain(Quad tone, Quad geometry_mask) {
    const vec2 NIGHT_TONE = vec2(0.12, 0.26);
    const float NIGHT_GAIN = precompute(max(Tone.sky, min(2 * Tone.sky, 1)));
    float day_weight = linearstep(NIGHT_TONE.x, NIGHT_TONE.y, max_component(tone));
    return lerp(lerp(NIGHT_GAIN, Tone.sky, day_weight), 1.0, geometry_mask);
}
