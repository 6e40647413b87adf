// 1 among leaves, where lines and tones are simplified. Only a preset with a [foliage] layer pays for detecting them;
// in any other, very dense edges count as leaves.
float sample_plant_weight(vec2 uv, float edge_density) {
#if Target.foliage_cover
    return sample_channels_nearest(Target.foliage_mask, uv).foliage;
#else
    const vec2 LEAF_DENSITY = vec2(0.55, 0.85);
    return linearstep(LEAF_DENSITY.x, LEAF_DENSITY.y, edge_density);
#endif
}
