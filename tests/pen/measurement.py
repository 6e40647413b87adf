"""A camera and a metric for the pen tests. The image is narrow but 1080 lines tall, so a pixel is a canvas pixel."""

import numpy as np
from scipy.ndimage import binary_erosion, gaussian_filter, map_coordinates

from scenes import Camera

SIZE = (400, 1080)


def create_camera(eye=(0, -5, 0), target=(0, 0, 0)):
    return Camera(eye, target, 4, SIZE)


def correlate_detail(first, second, positions, mask):
    """Correlates the high frequencies of two images. `positions` maps each pixel of `first` into `second`."""
    first, second = (ink - gaussian_filter(ink, 4) for ink in (first, second))
    mask = binary_erosion(mask & (positions[1] > 2) & (positions[1] < SIZE[0] - 3), iterations=12)
    return np.corrcoef(first[mask], map_coordinates(second, [p[mask] for p in positions], order=3))[0, 1]
