import subprocess
import sys

CELL = """\
import cflesson, numpy
get_ipython().run_line_magic("precision", "3")
numpy.float64(14 / 3), [numpy.float64(2)]"""


def test_precision_applies_to_numpy_floats_in_any_ipython(tmp_path):
    command = [sys.executable, "-m", "IPython", f"--ipython-dir={tmp_path}", "-c", CELL]
    assert "(4.667, [2.000])" in subprocess.check_output(command, text=True)
