"""What the server does before it listens, and what it compiles ahead."""

import subprocess
import sys
from pathlib import Path

CODE = """
import sys
import gpcore.ui.server
assert not {"pandas", "scipy", "numba"} & set(sys.modules)

gpcore.ui.starting.compile_loops()
from gpcore.solvers.compressed.lanczos import lanczos
from gpcore.solvers.state_space import loops
for loop in lanczos, loops.forward, loops.backward, loops.replay, loops.carry, loops.scan:
    assert loop.signatures, loop
"""


def test_the_server_imports_nothing_slow_and_then_compiles_every_loop():
    subprocess.run([sys.executable, "-c", CODE], check=True, cwd=Path(__file__).parents[2])
