"""Measures every configuration of a spec, and then searches it, to show what the search gives up.

usage: compare.py GPUASSAY SPEC FOLDER [SEARCHES]

FOLDER gets each run's result file, and a full run that is there already is used again. Each search
has a tenth of the full run's time. Its winner is judged by the time that the full run measured for
the same configuration. Every run starts with an empty cache of NVIDIA's and Mesa's shaders.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

Result = dict[str, Any]


def tune(command: list[str], file: Path) -> Result:
    """Returns the result, with the time from the command's start to its end as `wall_s`."""
    with tempfile.TemporaryDirectory() as cache:
        caches = {"__GL_SHADER_DISK_CACHE_PATH": cache, "MESA_SHADER_CACHE_DIR": cache}
        start = time.monotonic()
        subprocess.run(
            [*command, "--json", str(file)],
            env=os.environ | caches,
            stdout=subprocess.DEVNULL,
            check=True,
        )
        seconds = time.monotonic() - start
    result: Result = json.loads(file.read_text()) | {"wall_s": seconds}
    file.write_text(json.dumps(result))
    return result


def main() -> None:
    if len(sys.argv) not in (4, 5):
        sys.exit(__doc__)
    command = [sys.argv[1], "kernel", sys.argv[2]]
    folder = Path(sys.argv[3])
    folder.mkdir(exist_ok=True)
    saved = folder / "full.json"
    full = json.loads(saved.read_text()) if saved.exists() else tune(command, saved)
    rates = {json.dumps(row["params"]): row["value"] for row in full["results"] if row["verified"]}
    best = max(rates.values())
    close = sum(rate >= best / 1.03 for rate in rates.values())
    print(f"{len(rates)} verified in {full['wall_s']:.1f} s, and {close} are within 3% of the best")
    print(f"best: {best:.4g} {full['results'][0]['unit']} at {full['winners'][0]['params']}")

    for seed in range(int(sys.argv[4]) if len(sys.argv) == 5 else 5):
        budget = ["--search-time", f"{full['wall_s'] / 10:.1f}s", "--seed", str(seed)]
        found = tune(command + budget, folder / f"search-{seed}.json")
        loss = best / rates[json.dumps(found["winners"][0]["params"])] - 1
        print(
            f"seed {seed}: tried {len(found['results'])} in {found['wall_s']:.1f} s "
            f"({found['wall_s'] / full['wall_s']:.1%} of the time), {loss:.1%} slower than the best",
            flush=True,
        )


if __name__ == "__main__":
    main()
