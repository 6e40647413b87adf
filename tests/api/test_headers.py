"""The public headers are self-contained C11 and C++, and the manual's example works."""

import os
import re
import subprocess
from pathlib import Path

import pytest

from program import BUILD, ROOT

INCLUDE = ROOT / "lib/include"
HEADERS = sorted(str(path.relative_to(INCLUDE)) for path in INCLUDE.rglob("*.h"))


@pytest.mark.parametrize("compiler, language, standard", [("cc", "c", "c11"), ("c++", "c++", "c++11")])
def test_each_header_compiles_alone(compiler, language, standard):
    assert "hatchwash.h" in HEADERS and "hatchwash/job.h" in HEADERS
    for header in HEADERS:
        subprocess.run([compiler, f"-std={standard}", "-Wall", "-Wextra", "-pedantic", "-Werror", "-fsyntax-only",
                        f"-I{INCLUDE}", "-x", language, "-"], input=f"#include <{header}>\n", text=True, check=True)


@pytest.mark.skipif("HATCHWASH_SANITIZE" in os.environ, reason="needs the sanitizers' compiler flags")
def test_manual_example_renders():
    example = re.findall(r"^```c\n(.*?)^```", (ROOT / "man/libhatchwash.3.md").read_text(), re.M | re.S)[-1]
    Path("example.c").write_text(example + """
        static float normal[540][64][3], depth[540][64], mask[540][64], rgba[540][64][4];
        int main(void) {
            for (int y = 0; y < 540; y++)
                for (int x = 0; x < 64; x++)
                    normal[y][x][1] = -1, depth[y][x] = x < 32 ? 2 : 9, mask[y][x] = y < 270;
            if (render(64, 540, normal[0][0], depth[0], mask[0], rgba[0][0]))
                return 1;
            float alpha_sums[2] = {0, 0};
            for (int y = 0; y < 540; y++)
                for (int x = 0; x < 64; x++)
                    alpha_sums[y > 280] += rgba[y][x][3];
            printf("%f %f", alpha_sums[0], alpha_sums[1]);
        }""")
    subprocess.run(["cc", "-std=c11", f"-I{INCLUDE}", "example.c", f"-L{BUILD}", f"-Wl,-rpath,{BUILD}", "-lhatchwash"],
                   check=True)
    inside_mask, outside_mask = map(float, subprocess.check_output("./a.out").split())
    assert inside_mask > 50 and outside_mask == 0
