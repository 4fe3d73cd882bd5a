import pytest

from hindsift.research.rewriting import error_line

TRACEBACK = """Traceback (most recent call last):
  File "/home/mara/app.py", line 3, in <module>
KeyError: 'x'
During handling of the above exception, another exception occurred:
ModuleNotFoundError: No module named 'httpx'
"""


@pytest.mark.parametrize(
    ("output", "line"),
    [
        (TRACEBACK, "ModuleNotFoundError: No module named httpx"),
        (
            "Compiling shop\n\x1b[31merror[E0382]\x1b[0m: use of moved value: `basket`\nerror: could not compile",
            "error[E0382]: use of moved value:",
        ),
        ("# shop\n./cart/total.go:12:5: declared and not used: err", "declared and not used: err"),
        ("fatal: couldn't find remote ref Okonkwo", "fatal: couldn't find remote ref"),
        ("ok\n" * 100_000 + "cat: /srv/zorvan/a.txt: No such file or directory", "cat: No such file or directory"),
        ("Exit code 1\n3 passed", ""),
        ("x" * 1_000_000, ""),
    ],
    ids=["python", "rust", "go", "git", "long", "none", "one line"],
)
def test_the_line_that_names_the_failure(output, line):
    assert error_line(output) == line
