/* The limits that the manual states. */
#pragma once

#include "core/error.h"

G_BEGIN_DECLS

constexpr int HW_MAX_SIDE = 16384;
constexpr int HW_MAX_PIXELS = 140'000'000;
constexpr int HW_MAX_CHANNELS = 2048;
constexpr int HW_MAX_FRAMES = 1'000'000;
constexpr int HW_MAX_PRESET_BYTES = 1'000'000;
constexpr int HW_MAX_LAYERS = 64;
constexpr int HW_MAX_EXTENDS = 16;
constexpr int HW_MAX_DRAWING_STROKES = 1'000'000;
constexpr int HW_MAX_PASS_INPUTS = 48;

/* A scratch buffer of more bytes is freed after each use, so that a poster fits in memory. */
constexpr size_t HW_MAX_RETAINED_BYTES = 64 << 20;

/* Fails with `code` unless an image of this size is within the limits. */
[[nodiscard]] bool hw_check_size(int64_t width, int64_t height, HwError code, GError **error);

G_END_DECLS
