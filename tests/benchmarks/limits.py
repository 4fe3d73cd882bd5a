"""Every stated limit, just under and far over, each in a process capped in time and memory.

python -m tests.benchmarks.limits [LIMIT...]

What is under must work. What is over must be refused in words that name the limit, and quickly.
"""

import argparse
import sys
from pathlib import Path

from tests.benchmarks.stress.capped import run_capped
from tests.benchmarks.stress.limit_trials import LIMITS
from tests.benchmarks.stress.scratch import scratch_user

REFUSAL_CPU_SECONDS = 5


def fault_in(trial, ended):
    said = ended.out + ended.err
    if ended.status != trial.status or trial.says not in said or "Traceback" in said:
        return f"FAULT: status {ended.status}, {' '.join(said.split())[-200:]}"
    if trial.status == 2 and ended.cpu_seconds > REFUSAL_CPU_SECONDS:
        return "FAULT: refused slowly"
    return ""


def main(names):
    faults = 0
    print(f"{'limit':<15}{'input':<25}{'CPU s':>6}{'MB':>6}  outcome")
    for limit in (limit for limit in LIMITS if not names or limit.__name__ in names):
        with scratch_user() as (_, server):
            for trial in limit(Path.home(), server):
                fault = fault_in(trial, ended := run_capped(trial.command))
                faults += bool(fault)
                outcome = ended.out.strip() if trial.says == "shown" else "refused" if trial.status == 2 else "works"
                figures = f"{ended.cpu_seconds:>6.1f}{ended.megabytes:>6}"
                print(f"{limit.__name__:<15}{trial.label:<25}{figures}  {fault or outcome}", flush=True)
    sys.exit(f"{faults} faults" if faults else 0)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="LIMIT", help=", ".join(limit.__name__ for limit in LIMITS))
    main(parser.parse_args().names)
