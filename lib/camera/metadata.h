/* Parses the camera and the frame rate that renderers write into EXR headers. */
#pragma once

#include "camera/camera.h"
#include "formats/image_file.h"

/* Returns the valid parts of the camera in the header, in the world space of the passes. */
HwCameraMetadata hw_read_header_camera(const HwImageFile *image);

/* Sets `fps` to a numerator and a denominator, or to zeros if the header states no frame rate. */
void hw_read_header_frame_rate(const HwImageFile *image, int fps[2]);

/* As hw_read_header_frame_rate, from Blender's `Frame` number and `Time` timecode. They determine the rate only after
 * the first second, and tell 29.97 from 30 only after 500 frames, so pass the last frame of a sequence. */
void hw_infer_blender_frame_rate(const HwImageFile *image, int fps[2]);
