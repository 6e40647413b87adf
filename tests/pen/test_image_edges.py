"""A photo gets its outlines from the image."""

import numpy as np
from PIL import Image
from scipy.ndimage import gaussian_filter, maximum_filter


def test_soft_edge_in_a_noisy_photo_gets_one_line(render_ink):
    y, x = np.mgrid[:1080, :400]
    radius = np.hypot(x - 200, y - 540)
    photo = gaussian_filter(np.where(radius < 120, 0.55, 0.7), 2) + np.random.default_rng(0).normal(0, 0.02, x.shape)
    Image.fromarray(np.uint8(255 * photo)).convert("RGB").save("photo.jpg", quality=90)
    ink = render_ink("photo.jpg", "[outline]\nbreaks = 0\nstray = 0")
    assert (maximum_filter(ink, 5)[abs(radius - 120) < 0.5] > 0.3).mean() > 0.9
    assert ink[abs(radius - 120) > 6].mean() < 0.001
