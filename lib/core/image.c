#include "core/image.h"

constexpr int ROW_ALIGNMENT = 64;

static int align_stride(int byte_count) {
    return (byte_count + ROW_ALIGNMENT - 1) / ROW_ALIGNMENT * ROW_ALIGNMENT;
}

HwImage *hw_create_image(HwImageFormat format, int width, int height) {
    static const int BYTES_PER_PIXEL[] = {[HW_IMAGE_RGBA8] = 4, [HW_IMAGE_RGBA16] = 8, [HW_IMAGE_YUV420] = 1};
    int half_width = (width + 1) / 2, half_height = (height + 1) / 2;
    int stride = align_stride(2 * half_width * BYTES_PER_PIXEL[format]);
    int chroma_stride = format == HW_IMAGE_YUV420 ? align_stride(half_width) : 0;
    size_t plane_bytes = (size_t)stride * 2 * half_height, chroma_bytes = (size_t)chroma_stride * half_height;
    uint8_t *memory = g_aligned_alloc(1, plane_bytes + 2 * chroma_bytes, ROW_ALIGNMENT);

    HwImage *image = g_new(HwImage, 1);
    *image = (HwImage){format, width, height, {memory}, {stride, chroma_stride, chroma_stride}};
    if (chroma_bytes) {
        image->data[1] = memory + plane_bytes;
        image->data[2] = memory + plane_bytes + chroma_bytes;
    }
    return image;
}

void hw_free_image(HwImage *image) {
    g_aligned_free(image->data[0]);
    g_free(image);
}
