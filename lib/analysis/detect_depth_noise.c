#include "analysis/detect_depth_noise.h"

#include "analysis/decode_sample.h"

constexpr int MIN_SIGN_CHANGES = 4;
constexpr int SIGN_CHANGES_PER_HOLE = 2;
constexpr int MIN_NOISY_SAMPLES = 5;
constexpr int DETAILED_SAMPLES_PER_FALSE_POSITIVE = 10;
constexpr double MAX_NORMAL_DISTANCE = 0.2;
constexpr double MIN_NORMAL_LENGTH = 0.1;

/* Whether the second difference of the inverse depth along the sample's run changes sign often. */
static bool depth_oscillates(const HwChannelBinding *binding, const HwDecodeParameters *parameters,
                             const HwGridSample *sample) {
    double inverse[HW_DEPTH_RUN_LENGTH], max_inverse = 0;
    for (int i = 0; i < HW_DEPTH_RUN_LENGTH; i++) {
        float depth = sample->depth_run[i];
        if (isnan(depth) || (isinf(depth) && parameters->infinite_depth_is_invalid))
            return false;
        inverse[i] = hw_is_valid_depth(depth) && depth != parameters->background ? 1 / depth : 0;
        max_inverse = MAX(max_inverse, inverse[i]);
    }
    if (max_inverse == 0)
        return false;
    double threshold =
        max_inverse * (3 * HW_MIN_DEPTH_EDGE + 3 * max_inverse * hw_get_depth_step(binding, 1 / max_inverse));
    double previous_curvature = 0;
    int sign_changes = 0;
    for (int i = 1; i < HW_DEPTH_RUN_LENGTH - 1; i++) {
        double curvature = inverse[i - 1] - 2 * inverse[i] + inverse[i + 1];
        curvature = fabs(curvature) > threshold ? curvature : 0;
        bool is_hole = inverse[i] == 0 && inverse[i - 1] > 0 && inverse[i + 1] > 0;
        sign_changes += (curvature * previous_curvature < 0) + SIGN_CHANGES_PER_HOLE * is_hole;
        previous_curvature = curvature;
    }
    return sign_changes >= MIN_SIGN_CHANGES;
}

static bool has_uniform_normals(const HwDecodeParameters *parameters, const HwGridSample *sample) {
    HwVector normal = hw_decode_sample_normal(parameters, sample, HW_CENTER);
    for (int pixel = HW_LEFT; pixel < HW_STENCIL_SIZE; pixel++)
        if (hw_distance(normal, hw_decode_sample_normal(parameters, sample, pixel)) > MAX_NORMAL_DISTANCE)
            return false;
    return hw_length(normal) > MIN_NORMAL_LENGTH;
}

/* Pixel-sized geometry makes both depth and normals oscillate. Some of its stencils have uniform normals by chance,
 * so the threshold rises with the amount of such detail. */
bool hw_detect_depth_noise(const HwDetectionInput *input, const HwSampleGrid *grid,
                           const HwDecodeParameters *parameters) {
    /* Mist is averaged over all rays. Its sampling noise is slight, and the denoiser would blur its edges. */
    if (hw_has_8_bit_depth(input) || hw_is_mist_depth(input))
        return false;
    int noisy_count = 0, detailed_count = 0;
    HW_FOR_EACH_SAMPLE (sample, grid) {
        if (!depth_oscillates(&input->passes[HW_PASS_DEPTH], parameters, sample))
            continue;
        if (has_uniform_normals(parameters, sample))
            noisy_count++;
        else
            detailed_count++;
    }
    return noisy_count >= MIN_NOISY_SAMPLES + detailed_count / DETAILED_SAMPLES_PER_FALSE_POSITIVE;
}
