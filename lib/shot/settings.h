/* What the user specifies about a shot, by options and a shot file. */
#pragma once

#include "passes/pass_discovery.h"
#include "shot/exposure_curve.h"
#include "shot/shot.h"
#include "shot/shot_file.h"

constexpr int HW_MAX_EXPOSURE_STOPS = 30;

typedef struct {
    HwConventions option_conventions; /* those of the options alone */
    HwConventions overrides;          /* those of the options, else those of the shot file */
    double exposure;                  /* stops */
    HwExposureCurve exposure_curve;   /* is added to `exposure` */
    double fov;                       /* degrees; 0 if it is not given */
    HwShotFile *shot_file;            /* may be null */
} HwShotSettings;

/* Sets the defaults. */
void hw_init_shot_settings(HwShotSettings *settings);

/* Parses `options`, as HwShotSpec describes them. Those that select passes go to `query`, and the path of the shot
 * file to `shot_file_path`; both borrow from `options`. */
[[nodiscard]] bool hw_parse_shot_options(const HwShotOptionValue *options, HwShotSettings *settings, HwPassQuery *query,
                                         const char **shot_file_path, GError **error);

/* Loads a shot file into `settings`, and checks that it has a camera for each frame of `bindings` if it has any. */
[[nodiscard]] bool hw_apply_shot_file(HwShotSettings *settings, const char *path, const HwPassBindings *bindings,
                                      HwWarnings *warnings, GError **error);

/* Sets `metadata` to what the options and the shot file specify of the frame's camera. */
[[nodiscard]] bool hw_get_user_camera(const HwShotSettings *settings, int frame, HwCameraMetadata *metadata,
                                      GError **error);

void hw_clear_shot_settings(HwShotSettings *settings);
