import numpy as np
import pytest
from scipy.ndimage import gaussian_filter

from program import render_image
from scenes import Camera, Plane, Sphere, save, trace

NO_WOBBLE = ("--set", "wobble.amount=0")
BLUE = np.array([0.25, 0.55, 1.0])
GRAY = 0.4614  # sRGB of 0.18


def get_line_coverage(image):
    """The fraction of each pixel that the lines cover, over a gray render."""
    return (image[..., 2] - GRAY) / (1 - GRAY)


def save_wall(normal, size=(320, 180)):
    """A gray plane that fills the image."""
    eye = 5 * np.array(normal) + (0.2, 0.3, 0.1)
    return save("wall.exr", trace([Plane(normal=normal, albedo=(0.18,) * 3)], Camera(eye, size=size), light=1))


def find_dominant_wave(lines):
    """Returns the angle of its normal in degrees, and its period in pixels."""
    fft_size = 2048
    window = np.outer(*map(np.hanning, lines.shape))
    spectrum = abs(np.fft.rfft2((lines - lines.mean()) * window, (fft_size, fft_size)))
    row, column = np.unravel_index(spectrum.argmax(), spectrum.shape)
    fy, fx = np.fft.fftfreq(fft_size)[row], column / fft_size
    return np.degrees(np.arctan2(fy, fx)) % 180, 1 / np.hypot(fx, fy)


@pytest.mark.parametrize("normal, angle", [((1, 0, 0), 30), ((-1, 0, 0), 150), ((0, 0, 1), 60), ((0, 0, -1), 120),
                                           ((0, -1, 0), 45), ((0, 1, 0), 135)])
def test_each_face_has_its_angle_spacing_and_width(normal, angle):
    lines = get_line_coverage(render_image(save_wall(normal), "blueprint", *NO_WOBBLE))
    measured_angle, spacing = find_dominant_wave(lines)
    assert measured_angle == pytest.approx(angle, abs=0.3)
    assert spacing == pytest.approx(5, abs=0.02)
    assert lines.mean() * spacing == pytest.approx(1, abs=0.02)


def test_parameters_are_in_output_pixels_at_any_size():
    image = render_image(save_wall((0, -1, 0)), "blueprint", *NO_WOBBLE, "--size", "200%",
                         "--set", "ruling.spacing=12", "--set", "ruling.width=4", "--set", "ruling.front=10")
    assert find_dominant_wave(get_line_coverage(image)) == pytest.approx((10, 12), abs=0.3)
    assert get_line_coverage(image).mean() * 12 == pytest.approx(4, abs=0.05)
    assert image[get_line_coverage(image) > 0.99][:, :3].mean(0) == pytest.approx(BLUE, abs=0.005)


def test_render_is_unchanged_between_lines_and_in_background():
    passes = trace([Sphere(albedo=(0.18,) * 3)], light=1)
    background = passes["Depth"][..., 0] > 1e9
    passes["Combined"][background] = (0.05, 0.2, 0.5)
    image = render_image(save("sphere.exr", passes), "blueprint", *NO_WOBBLE)[..., :3]
    assert abs(image[background] - (0.2478, 0.4845, 0.7354)).max() < 0.005
    assert np.median(image[~background], 0) == pytest.approx(GRAY, abs=0.004)


def test_wobble_is_bounded_and_drifts():
    shot = save_wall((0, -1, 0))
    y, x = np.indices((180, 320)) + 0.5
    wave = np.exp(2j * np.pi * ((x + y) * np.sqrt(0.5) - 0.5) / 5)

    def demodulate_frame(frame):
        lines = get_line_coverage(render_image(shot, "blueprint", "--frames", frame, out=f"{frame}.png"))
        return gaussian_filter(lines * wave, 3)[10:-10, 10:-10]

    first, second, later = demodulate_frame(1), demodulate_frame(2), demodulate_frame(49)
    offset = np.angle(first) * 5 / (2 * np.pi)
    assert 0.7 < offset.std() < 1.5
    assert 0 < abs(np.angle(second / first)).mean() < 0.15 * abs(np.angle(later / first)).mean()
