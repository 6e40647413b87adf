"""--step holds each image for several frames."""

from program import run_hatchwash
from shots import create_sequence, read_directory, read_report, render_shot


def test_held_frames_repeat_the_first_of_their_step_in_any_chunk():
    shot = create_sequence(range(0, 7))
    render_shot(shot, "ones/#.png")
    render_shot(shot, "twos/#.png", "--step", 2, "--report", "report.json")
    ones, twos = read_directory("ones"), read_directory("twos")
    assert [twos[f"{frame}.png"] for frame in range(7)] == [ones[f"{frame}.png"] for frame in (0, 1, 1, 3, 3, 5, 5)]
    assert (read_report()["frames_read"], read_report()["drawings"]) == (4, 4)

    render_shot(shot, "ones/#.png", "--step", 2, "--frames", "4-6", "--skip-existing", "--report", "report.json")
    assert read_report()["outputs"][0]["written"] == 2
    assert all(read_directory("ones")[f"{frame}.png"] == twos[f"{frame}.png"] for frame in (4, 5, 6))


def test_video_chunks_that_split_a_step_can_be_joined():
    shot = create_sequence(range(1, 7))
    for frames in "1-3", "4-4", "5-6":
        render_shot(shot, f"{frames}.mp4", "--step", 2, "--frames", frames)
    run_hatchwash("join", "1-3.mp4", "4-4.mp4", "5-6.mp4", "-o", "joined.mp4")
    assert "is up to date" in render_shot(shot, "joined.mp4", "--step", 2, "--skip-existing").stderr
