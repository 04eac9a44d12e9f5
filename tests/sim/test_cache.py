"""The cache of compiled kernels only saves time."""

import os
import subprocess
import sys

import pytest

PROGRAM = """
from terrarium.native.jit import kernel

@kernel
def double(number):
    return 2 * number

print(double(21), sum(double.stats.cache_hits.values()))
"""


@pytest.mark.parametrize(("suffix", "share"), [("nbi", 0), ("nbi", 0.5), ("nbc", 0), ("nbc", 0.5)])
def test_a_damaged_file_is_compiled_again_and_replaced(tmp_path, suffix, share):
    (tmp_path / "program.py").write_text(PROGRAM)

    def run():
        env = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path / "cache")}
        return subprocess.check_output([sys.executable, "program.py"], cwd=tmp_path, env=env, text=True).split()

    run()
    [file] = tmp_path.rglob(f"*.{suffix}")
    os.truncate(file, int(file.stat().st_size * share))
    assert [run(), run()] == [["42", "0"], ["42", "1"]]


def test_a_second_install_knows_that_the_first_ones_kernels_do_not_serve_it(tmp_path):
    program = PROGRAM.replace(
        "print(", "from terrarium.native.cache import awaits_caching\nprint(awaits_caching(double), "
    )

    def awaits(install):
        (tmp_path / install).mkdir(exist_ok=True)
        (tmp_path / install / "program.py").write_text(program)
        env = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path / "cache")}
        return subprocess.check_output([sys.executable, "program.py"], cwd=tmp_path / install, env=env).split()[0]

    assert [awaits("one"), awaits("one"), awaits("two")] == [b"True", b"False", b"True"]


def test_declaring_the_laws_does_not_load_the_compiler():
    program = "import sys, terrarium.cli, terrarium.sim.control.commands; sys.exit('numba' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", program]).returncode == 0
