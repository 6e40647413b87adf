#include "ocio_adapter.h"

#include <OpenColorIO/OpenColorIO.h>

#include <sstream>
#include <stdexcept>
#include <string>
#include <vector>

namespace Ocio = OCIO_NAMESPACE;

struct HwOcioConfig {
    Ocio::ConstConfigRcPtr config;
};

struct HwOcioChain {
    std::vector<Ocio::ConstCPUProcessorRcPtr> processors;
};

namespace {

/* Returns false, with the exception's text in `message`, if `function` throws. */
bool catch_exception(char **message, const auto &function) {
    try {
        function();
        return true;
    } catch (const std::exception &exception) {
        *message = g_utf8_make_valid(exception.what(), -1);
        return false;
    }
}

HwOcioConfig *read_config(const char *path, char **message) {
    HwOcioConfig *config = nullptr;
    catch_exception(message, [&] { config = new HwOcioConfig{Ocio::Config::CreateFromFile(path)}; });
    return config;
}

HwOcioConfig *parse_config(const char *text, char **message) {
    HwOcioConfig *config = nullptr;
    catch_exception(message, [&] {
        std::istringstream stream(text);
        config = new HwOcioConfig{Ocio::Config::CreateFromStream(stream)};
    });
    return config;
}

const char *find_color_space(const HwOcioConfig *config, const char *name) {
    Ocio::ConstColorSpaceRcPtr space = config->config->getColorSpace(name);
    return space ? space->getAlias(0) : nullptr;
}

const char *get_color_space_name(const HwOcioConfig *config, int index) {
    return index < config->config->getNumColorSpaces() ? config->config->getColorSpaceNameByIndex(index) : nullptr;
}

/* The default optimization approximates powers and logarithms. */
void append_processor(HwOcioChain *chain, const Ocio::ConstProcessorRcPtr &processor) {
    if (!processor->isNoOp())
        chain->processors.push_back(processor->getOptimizedCPUProcessor(Ocio::OPTIMIZATION_LOSSLESS));
}

bool append_conversion(HwOcioChain *chain, const HwOcioConfig *config, const char *source, const char *destination,
                       char **message) {
    return catch_exception(message,
                           [&] { append_processor(chain, config->config->getProcessor(source, destination)); });
}

/* Throws unless `name` is one of `count` names. The library's own message does not list them. */
void check_name(const char *kind, const char *name, int count, const auto &get_name) {
    std::string names;
    for (int i = 0; i < count; i++) {
        if (g_ascii_strcasecmp(get_name(i), name) == 0)
            return;
        names.append(i > 0 ? ", '" : "'").append(get_name(i)).append("'");
    }
    throw std::runtime_error(std::string("it has no ").append(kind).append(" '").append(name).append("'") +
                             (count > 0 ? "; select one of " + names : ""));
}

bool append_view(HwOcioChain *chain, const HwOcioConfig *wrapper, const char *source, const HwOcioView *spec,
                 char **message) {
    return catch_exception(message, [&] {
        const Ocio::ConstConfigRcPtr &config = wrapper->config;
        const char *display = spec->display ? spec->display : config->getDefaultDisplay();
        check_name("display", display, config->getNumDisplaysAll(), [&](int i) { return config->getDisplayAll(i); });
        const char *view = spec->view ? spec->view : config->getDefaultView(display);
        int shared_count = config->getNumViews(Ocio::VIEW_SHARED, display);
        check_name("view", view, shared_count + config->getNumViews(Ocio::VIEW_DISPLAY_DEFINED, display), [&](int i) {
            return i < shared_count ? config->getView(Ocio::VIEW_SHARED, display, i)
                                    : config->getView(Ocio::VIEW_DISPLAY_DEFINED, display, i - shared_count);
        });
        auto transform = Ocio::DisplayViewTransform::Create();
        transform->setSrc(source);
        transform->setDisplay(display);
        transform->setView(view);
        auto pipeline = Ocio::LegacyViewingPipeline::Create();
        pipeline->setDisplayViewTransform(transform);
        if (spec->look) {
            check_name("look", spec->look, config->getNumLooks(), [&](int i) { return config->getLookNameByIndex(i); });
            pipeline->setLooksOverrideEnabled(true);
            pipeline->setLooksOverride(spec->look);
        }
        append_processor(chain, pipeline->getProcessor(config, config->getCurrentContext()));
    });
}

bool append_file(HwOcioChain *curves, HwOcioChain *table, const char *path, int *grid_size, char **message) {
    return catch_exception(message, [&] {
        Ocio::ClearAllCaches(); /* the file may have changed */
        Ocio::ConstConfigRcPtr config = Ocio::Config::CreateRaw();
        auto file = Ocio::FileTransform::Create();
        file->setSrc(path);
        file->setInterpolation(Ocio::INTERP_BEST);
        Ocio::GroupTransformRcPtr group = config->getProcessor(file)->createGroupTransform();
        bool has_crosstalk = false;
        *grid_size = 0;
        for (int i = 0; i < group->getNumTransforms(); i++) {
            Ocio::ConstTransformRcPtr transform = group->getTransform(i);
            Ocio::ConstProcessorRcPtr processor = config->getProcessor(transform);
            if (!has_crosstalk && transform->getTransformType() == Ocio::TRANSFORM_TYPE_LUT3D)
                *grid_size = static_cast<int>(static_cast<const Ocio::Lut3DTransform &>(*transform).getGridSize());
            has_crosstalk |= processor->hasChannelCrosstalk() || *grid_size > 0;
            append_processor(has_crosstalk ? table : curves, processor);
        }
    });
}

void apply_chain(const HwOcioChain *chain, float *const channels[3], int count, int stride) {
    ptrdiff_t byte_stride = stride * static_cast<ptrdiff_t>(sizeof(float));
    Ocio::PlanarImageDesc image(channels[0], channels[1], channels[2], nullptr, count, 1, Ocio::BIT_DEPTH_F32,
                                byte_stride, byte_stride * count);
    for (const auto &processor : chain->processors)
        processor->apply(image);
}

} // namespace

// NOLINTNEXTLINE(bugprone-throwing-static-initialization): constinit runs no code; the lambdas are only stored
constinit const HwOcioAdapter hw_ocio_adapter = {
    .read_config = read_config,
    .parse_config = parse_config,
    .free_config = [](HwOcioConfig *config) { delete config; },
    .find_color_space = find_color_space,
    .get_color_space_name = get_color_space_name,
    .create_chain = [] { return new HwOcioChain; },
    .free_chain = [](HwOcioChain *chain) { delete chain; },
    .append_conversion = append_conversion,
    .append_view = append_view,
    .append_file = append_file,
    .apply_chain = apply_chain,
    .is_identity = [](const HwOcioChain *chain) { return chain->processors.empty(); },
};
