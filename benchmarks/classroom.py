"""A class on one server, on loopback. Each student's numbers are checked against those of a fit alone."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor
from statistics import median

from benchmarks.measure import heading, megabytes, row, simulated_table
from regression_core.dashboard.housekeeping import SECONDS_BETWEEN_ROUNDS, SECONDS_FOR_A_RELOAD
from tests.browser.driver import serve
from tests.browser.student import Student, attend

STUDENTS = 30
UPLOADS = 200
MODELS = ("ridge", "elastic-net", "lasso")


def content(number, rows=2000, columns=20):
    table = simulated_table(rows, columns, number)
    return (
        table.rename(columns=lambda name: name if name == "y" else f"{name}_student{number}_")
        .to_csv(index=False)
        .encode()
    )


def report(name, waits):
    row(name, f"median {median(waits):.2f} s, worst {max(waits):.2f} s")


def main():
    heading("trial", "result")
    with serve() as server:
        attend(server.url, 0, content(0))
        report("One student alone, a refit at 2,000 × 20", attend(server.url, 0, content(0), MODELS))
        idle, files, start = (
            megabytes("VmRSS", server.pid),
            [content(n) for n in range(STUDENTS)],
            threading.Barrier(STUDENTS),
        )
        with ThreadPoolExecutor(STUDENTS) as pool:
            waits = pool.map(lambda n: attend(server.url, n, files[n], MODELS, start.wait), range(STUDENTS))
            report(
                f"{STUDENTS} students, all clicking at the same moment",
                [wait for each in waits for wait in each],
            )

        with Student(server.url) as heavy, Student(server.url) as light, ThreadPoolExecutor(1) as pool:
            light.upload("light.csv", files[1])
            fitting, waits = pool.submit(heavy.upload, "heavy.csv", content(99, 5000, 1400)), []
            while not fitting.done():
                waits.append(light.press("model", ("Ridge", "Lasso")[len(waits) % 2]))
            report(f"A refit during another's {fitting.result():.0f} s fit of 5,000 × 1,400", waits)
            busy = megabytes("VmRSS", server.pid)
        time.sleep(SECONDS_FOR_A_RELOAD + 3 * SECONDS_BETWEEN_ROUNDS)
        row(
            "Server memory: before, with the class, after it left",
            f"{idle:.0f}, {busy:.0f}, {megabytes('VmRSS', server.pid):.0f} MB",
        )

        file, levels = content(0, 10_000), []
        with Student(server.url) as student:
            for upload in range(1, UPLOADS + 1):
                student.upload("data.csv", file + file.splitlines(keepends=True)[upload])
                if upload in (20, 100, UPLOADS):
                    levels.append(f"{megabytes('VmRSS', server.pid):.0f}")
        row(f"Server memory after 20, 100 and {UPLOADS} uploads of 10,000 × 20", ", ".join(levels) + " MB")


if __name__ == "__main__":
    main()
