"""Times the reading of simulated tables and curves, to show that it is linear in their size.

Usage: python3 tests/bench/reading.py [BUILD]
"""
import ctypes
import os
import pathlib
import random
import sys
import tempfile
import time
import zipfile
from typing import Callable, Iterator

SIZES = (100_000, 1_000_000)
NAMES = ["material", "layer_mm", "temp_c", "speed_mm_s", "uts_mpa", "modulus_mpa"]


def specimens(rows: int) -> Iterator[list[str]]:
    draw = random.Random(0)
    yield NAMES
    for _ in range(rows):
        yield [draw.choice(["PLA", "PETG"]), draw.choice(["0.1", "0.2"]),
               str(draw.randrange(190, 240)), str(draw.randrange(20, 99)),
               f"{draw.gauss(40, 5):.4f}", f"{draw.gauss(3e3, 99):.1f}"]


def write_commas(path: pathlib.Path, rows: int) -> None:
    path.write_text("".join(",".join(row) + "\n" for row in specimens(rows)))


def write_semicolons(path: pathlib.Path, rows: int) -> None:
    path.write_text("".join(";".join(row).replace(".", ",") + "\r\n" for row in specimens(rows)))


def write_workbook(path: pathlib.Path, rows: int) -> None:
    def cell(text: str) -> str:
        if text[0].isdigit():
            return f"<c><v>{text}</v></c>"
        return f'<c t="inlineStr"><is><t>{text}</t></is></c>'

    body = "".join("<row>" + "".join(map(cell, row)) + "</row>" for row in specimens(rows))
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as book:
        book.writestr("xl/workbook.xml", '<workbook><sheet name="data" id="1"/></workbook>')
        book.writestr("xl/_rels/workbook.xml.rels",
                      '<Relationships><Relationship Id="1" Type="/worksheet" Target="data.xml"/>'
                      "</Relationships>")
        book.writestr("xl/data.xml", f"<worksheet><sheetData>{body}</sheetData></worksheet>")


def write_curve(path: pathlib.Path, rows: int) -> None:
    points = (f"{i / 1000},{5 * i / rows:.6f},{min(100 * i / rows, 40):.5f}\n" for i in range(rows))
    path.write_text("Time (s),Strain (%),Stress (MPa)\n" + "".join(points))


def cpu_seconds(library: ctypes.CDLL, path: pathlib.Path, is_curve: bool) -> float:
    """The least of three readings, on the calling thread."""
    context, made = ctypes.c_void_p(), ctypes.c_void_p()
    name = ctypes.c_char_p(os.fsencode(path))
    library.ams_context_new(ctypes.byref(context))
    times = []
    for _ in range(3):
        start = time.thread_time()
        if is_curve:
            status = library.ams_tensile_files(context, ctypes.byref(name), ctypes.c_size_t(1),
                                               None, ctypes.byref(made))
        else:
            status = library.ams_table_read(context, name, None, ctypes.byref(made))
        times.append(time.thread_time() - start)
        if status != 0:
            sys.exit(f"{path} was not read")
        (library.ams_result_free if is_curve else library.ams_table_free)(made)
    library.ams_context_free(context)
    return min(times)


def main() -> None:
    build = pathlib.Path(sys.argv[1] if len(sys.argv) > 1 else "build")
    library = ctypes.CDLL(str(build.resolve() / "lib" / "libamsurrogate.so"))
    writers: dict[str, Callable[[pathlib.Path, int], None]] = {
        "commas": write_commas, "semicolons": write_semicolons, "xlsx": write_workbook,
        "curve": write_curve}
    print(f"{'file':12}" + "".join(f"{rows:>14,}" for rows in SIZES) + f"{'ratio':>8}")
    with tempfile.TemporaryDirectory() as folder:
        path = pathlib.Path(folder) / "file"
        for kind, write in writers.items():
            seconds = []
            for rows in SIZES:
                write(path, rows)
                seconds.append(cpu_seconds(library, path, kind == "curve"))
            print(f"{kind:12}" + "".join(f"{s:>12.2f} s" for s in seconds)
                  + f"{seconds[1] / seconds[0]:>8.1f}")


if __name__ == "__main__":
    main()
