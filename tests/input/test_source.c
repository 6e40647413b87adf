/* Digests and metadata of sources. The files are created with ffmpeg and oiiotool in a temporary directory. */
#include "formats/png_writer.h"
#include "input/image_loader.h"
#include "input/row_decoder.h"
#include "input/source.h"

#include <fcntl.h>
#include <glib/gstdio.h>
#include <unistd.h>

#define FFMPEG "ffmpeg -v error -y -f lavfi -i testsrc2=s=32x16:r=10:d=0.3,noise=alls=20:allf=t "
#define OIIOTOOL "oiiotool --pattern constant:color=0.25,0.25,0.25 32x16 3 "
#define OUTPUT_COMMENT "hatchwash look=0123"

static void run_command(const char *command) {
    g_autoptr(GError) error = nullptr;
    int status;
    g_spawn_command_line_sync(command, nullptr, nullptr, &status, &error);
    g_assert_no_error(error);
    g_assert_cmpint(status, ==, 0);
}

static HwSource *open_source(const char *path) {
    g_autoptr(GError) error = nullptr;
    HwSource *source = hw_open_source(path, &error);
    g_assert_no_error(error);
    return source;
}

static HwImageFile *open_frame(const HwSource *source, int frame) {
    g_autoptr(GError) error = nullptr;
    HwImageFile *image = hw_open_source_frame(source, frame, &error);
    g_assert_no_error(error);
    return image;
}

static HwImageFile *open_first_frame(const char *path) {
    g_autoptr(HwSource) source = open_source(path);
    return open_frame(source, 1);
}

static uint64_t digest_image(const HwImageFile *image) {
    uint64_t digest = 0;
    g_assert_true(hw_digest_image_file(image, &digest, nullptr));
    return digest;
}

static uint64_t digest_file(const char *path) {
    uint64_t digest = 0;
    g_assert_true(hw_digest_file(path, &digest, nullptr));
    return digest;
}

/* Returns the first pixel of channel 0, or -1 on failure. */
static float read_first_value(HwImageFile *image, GError **error) {
    if (!hw_load_image_file(image, error))
        return -1;
    g_autoptr(HwRowDecoder) decoder = hw_create_row_decoder(image, (int[]){0}, 1);
    g_autofree float *values = g_new(float, image->width);
    return hw_decode_row(decoder, 0, 0, false, values, error) ? values[0] : -1;
}

static void test_digest_covers_every_block(void) {
    constexpr size_t size = 300'000;
    g_autofree char *bytes = g_malloc0(size);
    g_assert_true(g_file_set_contents("a.bin", bytes, size, nullptr));
    g_assert_true(g_file_set_contents("copy.bin", bytes, size, nullptr));
    uint64_t original_digest = digest_file("a.bin");
    g_assert_cmpuint(digest_file("copy.bin"), ==, original_digest);
    for (size_t offset = 0; offset < size; offset += (size - 1) / 2) {
        bytes[offset] = 1;
        g_assert_true(g_file_set_contents("a.bin", bytes, size, nullptr));
        g_assert_cmpuint(digest_file("a.bin"), !=, original_digest);
        bytes[offset] = 0;
    }
    g_assert_true(g_file_set_contents("a.bin", bytes, size - 1, nullptr));
    g_assert_cmpuint(digest_file("a.bin"), !=, original_digest);
}

static void test_digest_does_not_depend_on_earlier_reads(void) {
    constexpr int size = 300'000;
    g_autofree char *bytes = g_malloc(size);
    for (int i = 0; i < size; i++)
        bytes[i] = (char)g_test_rand_int();
    g_assert_true(g_file_set_contents("a.bin", bytes, size, nullptr));
    for (int read_count = 1; read_count < 40; read_count++) {
        g_autoptr(HwInputFile) file = hw_open_input_file("a.bin", nullptr);
        for (int i = 0; i < read_count; i++) {
            int offset = g_test_rand_int_range(0, size), length = g_test_rand_int_range(0, size / 4);
            g_assert_cmpint(hw_read_input_file(file, bytes, length, offset), ==, MIN(length, size - offset));
        }
        uint64_t digest;
        g_assert_true(hw_digest_input_file(file, &digest, nullptr));
        g_assert_cmpuint(digest, ==, digest_file("a.bin"));
    }
}

static void test_source_digest_equals_image_digest(void) {
    run_command(FFMPEG "sequence.%d.png clip.mkv -frames:v 1 still.jpg");
    for (const char *const *path = (const char *[]){"sequence.#.png", "clip.mkv", "still.jpg", nullptr}; *path;
         path++) {
        g_autoptr(HwSource) source = open_source(*path);
        uint64_t digests[2];
        for (int i = 0; i < 2; i++) {
            g_assert_true(hw_digest_source_frame(source, i + 1, &digests[i], nullptr));
            g_autoptr(HwImageFile) image = open_frame(source, i + 1);
            g_assert_cmpuint(digest_image(image), ==, digests[i]);
        }
        g_assert_cmpint(digests[0] == digests[1], ==, source->still != nullptr);
    }
}

static void test_replaced_file_keeps_pixels_and_digest(void) {
    run_command(OIIOTOOL "-o a.exr -o a.tif -o a.png --mulc 2 -o b.exr -o b.tif -o b.png");
    for (const char *const *extension = (const char *[]){"exr", "tif", "png", nullptr}; *extension; extension++) {
        g_autofree char *path = g_strconcat("a.", *extension, nullptr);
        g_autofree char *replacement_path = g_strconcat("b.", *extension, nullptr);
        uint64_t original_digest = digest_file(path);
        g_autoptr(HwImageFile) image = open_first_frame(path);
        g_assert_cmpint(g_rename(replacement_path, path), ==, 0);
        g_assert_cmpuint(digest_image(image), ==, original_digest);
        g_assert_cmpfloat_with_epsilon(read_first_value(image, nullptr), 0.25, 0.01);
    }
}

/* Rewrites the first byte. The explicit time makes the change visible at any timestamp resolution. */
static void modify_in_place(const char *path) {
    int descriptor = open(path, O_RDWR);
    g_assert_cmpint(descriptor, >=, 0);
    char byte;
    g_assert_true(pread(descriptor, &byte, 1, 0) == 1 && pwrite(descriptor, &byte, 1, 0) == 1);
    g_assert_cmpint(futimens(descriptor, (struct timespec[]){{.tv_sec = 1}, {.tv_sec = 1}}), ==, 0);
    close(descriptor);
}

static void assert_modification_error(GError **error) {
    g_assert_error(*error, HW_ERROR, HW_ERROR_INPUT);
    g_assert_nonnull(strstr((*error)->message, "modified while it was read"));
    g_clear_error(error);
}

static void test_file_modified_in_place_is_error(void) {
    run_command(OIIOTOOL "-o a.exr -o a.tif -o a.png");
    GError *error = nullptr;
    for (const char *const *path = (const char *[]){"a.exr", "a.tif", "a.png", nullptr}; *path; path++) {
        g_autoptr(HwImageFile) image = open_first_frame(*path);
        modify_in_place(*path);
        read_first_value(image, &error);
        assert_modification_error(&error);
    }
    g_assert_true(g_file_set_contents("a.bin", "content", -1, nullptr));
    g_autoptr(HwInputFile) file = hw_open_input_file("a.bin", nullptr);
    modify_in_place("a.bin");
    g_assert_false(hw_digest_input_file(file, &(uint64_t){}, &error));
    assert_modification_error(&error);

    run_command(FFMPEG "-vf scale=320:240,fps=200 clip.y4m");
    g_autoptr(HwSource) video = open_source("clip.y4m");
    modify_in_place("clip.y4m");
    g_assert_null(hw_open_source_frame(video, (int)video->frames->len, &error));
    assert_modification_error(&error);
}

static void test_pixel_aspect_ratio(void) {
    run_command(OIIOTOOL "--attrib:type=float PixelAspectRatio 2 -o a.exr -o a.tif -o a.png "
                         "--attrib Orientation 6 -o rotated.tif");
    run_command(FFMPEG "-vf setsar=2 a.mp4 -vf setsar=2 -frames:v 1 ffmpeg.png -vf setsar=2 -frames:v 1 a.jpg "
                       "-c:v ffv1 -aspect 4 container.mkv -vf setsar=1280/1281:max=2000 rounded.mp4 square.gif");
    static const struct {
        const char *path;
        double expected;
    } cases[] = {{"a.exr", 2},      {"a.tif", 2}, {"a.png", 2},         {"rotated.tif", 0.5}, {"a.mp4", 2},
                 {"ffmpeg.png", 2}, {"a.jpg", 2}, {"container.mkv", 2}, {"rounded.mp4", 1},   {"square.gif", 1}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_test_message("%s", cases[i].path);
        g_autoptr(HwImageFile) image = open_first_frame(cases[i].path);
        g_assert_cmpfloat(image->pixel_aspect_ratio, ==, cases[i].expected);
    }
}

/* Inserts `bytes` at `offset`, which counts from the end if it is negative. */
static void insert_bytes(const char *path, ptrdiff_t offset, const char *bytes, size_t size) {
    g_autofree char *content = nullptr;
    size_t content_size;
    g_assert_true(g_file_get_contents(path, &content, &content_size, nullptr));
    g_autoptr(GString) result = g_string_new_len(content, (gssize)content_size);
    g_string_insert_len(result, offset < 0 ? (gssize)content_size + offset : offset, bytes, (gssize)size);
    g_assert_true(g_file_set_contents(path, result->str, (gssize)result->len, nullptr));
}

static void write_png_with_comment(const char *path, const char *comment) {
    g_autoptr(HwImage) image = hw_read_image("plain.png", HW_IMAGE_RGBA8, nullptr);
    g_autoptr(GBytes) bytes = hw_encode_png(image, &(HwPngSpec){.comment = comment}, nullptr);
    g_assert_true(g_file_set_contents(path, g_bytes_get_data(bytes, nullptr), g_bytes_get_size(bytes), nullptr));
}

static void assert_output_detection(const char *const *paths, bool expected) {
    for (; *paths; paths++) {
        g_test_message("%s", *paths);
        g_autoptr(HwImageFile) image = open_first_frame(*paths);
        g_assert_cmpint(image->is_hatchwash_output, ==, expected);
        g_assert_cmpint(hw_is_hatchwash_output(*paths), ==, expected);
    }
}

static void test_hatchwash_output_is_recognized(void) {
    run_command(OIIOTOOL "-o plain.exr -o plain.png --attrib comments '" OUTPUT_COMMENT "' -o output.exr");
    run_command(FFMPEG "plain.mp4 plain.gif output.gif -frames:v 1 plain.jpg -frames:v 1 output.jpg "
                       "-metadata 'comment=" OUTPUT_COMMENT "' output.mp4 "
                       "-metadata 'comment=" OUTPUT_COMMENT "' output.mkv");
    static const char jpeg_segment[] = "\xff\xfe\x00\x15" OUTPUT_COMMENT,
                      gif_extension[] = "\x21\xfe\x13" OUTPUT_COMMENT;
    insert_bytes("output.jpg", 2, jpeg_segment, sizeof jpeg_segment - 1);
    insert_bytes("output.gif", -1, gif_extension, sizeof gif_extension);
    write_png_with_comment("output.png", OUTPUT_COMMENT);
    write_png_with_comment("sheet.png", "hatchwash sheet");
    write_png_with_comment("note.png", "hatchwash needs this pass");
    assert_output_detection((const char *[]){"output.exr", "output.png", "sheet.png", "output.jpg", "output.gif",
                                             "output.mp4", "output.mkv", nullptr},
                            true);
    assert_output_detection(
        (const char *[]){"plain.exr", "plain.png", "note.png", "plain.jpg", "plain.gif", "plain.mp4", nullptr}, false);
    g_assert_false(hw_is_hatchwash_output("missing.png"));
}

/* oiiotool 2.4 cannot write a string vector, so a placeholder attribute of the same size is overwritten. */
static void write_multi_view_file(const char *path) {
    static const char attribute[] = "multiView\0stringvector\0\x11\0\0\0\4\0\0\0left\5\0\0\0right";
    run_command("oiiotool --pattern constant:color=1,2 4x4 2 --chnames Z,right.Z "
                "--sattrib multiViewVector seventeen_letters -o placeholder.exr");
    g_autofree char *content = nullptr;
    size_t size;
    g_assert_true(g_file_get_contents("placeholder.exr", &content, &size, nullptr));
    char *placeholder = memmem(content, size, "multiViewVector\0string", sizeof "multiViewVector\0string");
    g_assert_nonnull(placeholder);
    memcpy(placeholder, attribute, sizeof attribute - 1);
    g_assert_true(g_file_set_contents(path, content, (gssize)size, nullptr));
}

static void test_stereo_view_is_selectable(void) {
    write_multi_view_file("channels.1.exr");
    run_command("oiiotool --pattern constant:color=1 4x4 1 --chnames Z --attrib view left --attrib name z.left "
                "--attrib eye 1 --pattern constant:color=2 4x4 1 --chnames Z --attrib view right --attrib name z.right "
                "--attrib eye 2 --siappend -o parts.exr");
    for (const char *const *path = (const char *[]){"channels.#.exr", "parts.exr", nullptr}; *path; path++) {
        g_autoptr(HwSource) source = open_source(*path);
        g_autoptr(HwImageFile) default_image = open_frame(source, 1);
        g_assert_cmpuint(default_image->channels->len, ==, 1);
        g_assert_cmpfloat(read_first_value(default_image, nullptr), ==, 1);
        g_assert_true(hw_select_source_view(source, "right", nullptr));
        g_autoptr(HwImageFile) image = open_frame(source, 1);
        g_assert_cmpuint(image->views->len, ==, 2);
        g_assert_cmpstr(image->views->pdata[0], ==, "left");
        g_assert_cmpuint(image->channels->len, ==, 1);
        g_assert_cmpstr(hw_get_channel(image, 0)->name, ==, "Z");
        g_assert_cmpfloat(read_first_value(image, nullptr), ==, 2);
        if (source->still) {
            g_assert_cmpint(json_integer_value(json_object_get(image->header, "eye")), ==, 2);
            g_assert_cmpstr(hw_get_part(image, 1)->name, ==, "z");
        }
    }
    g_autoptr(GError) error = nullptr;
    g_assert_null(hw_open_image_view("parts.exr", "center", &error));
    g_assert_nonnull(strstr(error->message, "left, right"));
}

static void test_exr_attributes_are_exposed(void) {
    run_command(OIIOTOOL
                "--sattrib camera/x 1.5 --attrib:type=int count 3 --attrib:type=float[2] shift 0.5,-1 -o a.exr");
    g_autoptr(HwImageFile) image = open_first_frame("a.exr");
    json_auto_t *expected = json_pack("{s:s, s:i, s:[f, f]}", "camera/x", "1.5", "count", 3, "shift", 0.5, -1.0);
    const char *key;
    json_t *value;
    json_object_foreach(expected, key, value) {
        g_assert_true(json_equal(json_object_get(image->header, key), value));
    }
}

static void remove_directory(const char *path) {
    g_autoptr(GDir) directory = g_dir_open(path, 0, nullptr);
    for (const char *name; (name = g_dir_read_name(directory));)
        g_remove(name);
    g_rmdir(path);
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, nullptr);
    g_autofree char *directory = g_dir_make_tmp("hatchwash-XXXXXX", nullptr);
    g_assert_cmpint(g_chdir(directory), ==, 0);
    g_test_add_func("/source/digest-covers-every-block", test_digest_covers_every_block);
    g_test_add_func("/source/digest-does-not-depend-on-earlier-reads", test_digest_does_not_depend_on_earlier_reads);
    g_test_add_func("/source/source-digest-equals-image-digest", test_source_digest_equals_image_digest);
    g_test_add_func("/source/replaced-file-keeps-pixels-and-digest", test_replaced_file_keeps_pixels_and_digest);
    g_test_add_func("/source/file-modified-in-place-is-error", test_file_modified_in_place_is_error);
    g_test_add_func("/source/pixel-aspect-ratio", test_pixel_aspect_ratio);
    g_test_add_func("/source/hatchwash-output-is-recognized", test_hatchwash_output_is_recognized);
    g_test_add_func("/source/stereo-view-is-selectable", test_stereo_view_is_selectable);
    g_test_add_func("/source/exr-attributes-are-exposed", test_exr_attributes_are_exposed);
    int status = g_test_run();
    remove_directory(directory);
    return status;
}
