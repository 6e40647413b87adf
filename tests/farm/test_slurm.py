"""slurm.sh on a private single-node Slurm cluster."""

import contextlib
import getpass
import os
import re
import shutil
import socket
import subprocess
import tempfile
import time
from pathlib import Path

import pytest

from farm_jobs import (VIDEO_PATH, assert_video_equals_single_run, get_stream_types, run_script, write_audio_file,
                       write_input_frames)

MAX_ARRAY_SIZE = 3


def find_free_port():
    with socket.socket() as listener:
        listener.bind(("127.0.0.1", 0))
        return listener.getsockname()[1]


def wait_until(condition, timeout_seconds):
    deadline = time.monotonic() + timeout_seconds
    while not condition() and time.monotonic() < deadline:
        time.sleep(0.2)
    return condition()


def format_slurm_config(directory):
    host, user = socket.gethostname().split(".")[0], getpass.getuser()
    return f"""ClusterName=test
        SlurmctldHost={host}(127.0.0.1)
        SlurmctldPort={find_free_port()}
        SlurmdPort={find_free_port()}
        SlurmUser={user}
        SlurmdUser={user}
        AuthInfo=socket={directory}/munge.socket
        StateSaveLocation={directory}
        SlurmdSpoolDir={directory}
        SlurmctldPidFile={directory}/slurmctld.pid
        SlurmdPidFile={directory}/slurmd.pid
        ProctrackType=proctrack/pgid
        SelectType=select/cons_tres
        SelectTypeParameters=CR_CPU
        MaxArraySize={MAX_ARRAY_SIZE}
        SchedulerParameters=sched_interval=1,batch_sched_delay=0,max_array_tasks={MAX_ARRAY_SIZE + 10}
        SlurmdParameters=config_overrides
        NodeName={host} NodeAddr=127.0.0.1 CPUs=6
        PartitionName=all Nodes=ALL Default=YES
        """


@pytest.fixture(scope="module", autouse=True)
def slurm_cluster():
    """Starts the daemons with their own key, ports and state directory."""
    with contextlib.ExitStack() as stack:
        monkeypatch = stack.enter_context(pytest.MonkeyPatch.context())
        monkeypatch.setenv("PATH", os.environ["PATH"] + ":/usr/sbin")
        if not all(map(shutil.which, ["munged", "slurmctld", "slurmd", "sbatch"])):
            pytest.skip("Slurm is not installed; run `cli/install-packages slurm`")
        directory = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        directory.chmod(0o755)
        (directory / "key").touch(0o600)
        (directory / "key").write_bytes(os.urandom(128))
        (directory / "slurm.conf").write_text(format_slurm_config(directory))
        monkeypatch.setenv("SLURM_CONF", str(directory / "slurm.conf"))
        log_file = stack.enter_context(open(directory / "log", "w"))

        def start_daemon(*command):
            daemon = stack.enter_context(subprocess.Popen(command, stdout=log_file, stderr=log_file))
            stack.callback(daemon.terminate)

        start_daemon("munged", "--foreground", f"--key-file={directory}/key", f"--socket={directory}/munge.socket",
                     f"--pid-file={directory}/munge.pid", f"--seed-file={directory}/seed")
        wait_until((directory / "munge.socket").exists, 10)
        start_daemon("slurmctld", "-D")
        start_daemon("slurmd", "-D")
        if not wait_until(lambda: "idle" in subprocess.getoutput("sinfo -h -o %t").split("\n"), 30):
            pytest.skip("Slurm's daemons did not start: " + (directory / "log").read_text()[-600:])
        yield


def list_queued_jobs():
    return subprocess.check_output(["squeue", "--noheader"], text=True).splitlines()


def test_joined_chunks_equal_single_run():
    write_input_frames()
    assert re.fullmatch(r"\d+ \d+\n", run_script("slurm.sh", HATCHWASH_AUDIO=write_audio_file()).stdout)
    assert wait_until(lambda: not list_queued_jobs(), 120)
    assert Path(VIDEO_PATH).exists(), [path.read_text() for path in Path().glob("slurm-*.out")]
    assert_video_equals_single_run()
    assert get_stream_types(VIDEO_PATH) == ["video", "audio"]


def test_more_chunks_than_max_array_size_are_refused():
    write_input_frames()
    message = run_script("slurm.sh", chunk_size=2, code=2).stderr
    assert f"4 chunks exceed this cluster's limit of {MAX_ARRAY_SIZE}" in message and "use larger chunks" in message
    assert not list_queued_jobs()
