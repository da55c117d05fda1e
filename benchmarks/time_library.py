"""time_library.py SETTINGS prints the time of the two library calls, on their second use."""

import sys
import time

from addreport import analyse, read_settings, write_report

settings = read_settings(sys.argv[1])
for _ in range(2):
    start = time.perf_counter()
    result = analyse(settings.data, **settings.analysis)
    middle = time.perf_counter()
    write_report(result, **settings.report)
    end = time.perf_counter()
print(f"{middle - start:.2f} s + {end - middle:.2f} s")
