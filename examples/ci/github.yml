# Two jobs for .github/workflows/. Both expect accelrun on the runner's PATH, and a lock file from
# `accelrun install --isolated --cuda cu13 --lock accelrun.lock train.py`. In a uv project, add `-r uv.lock`.
name: GPU smoke test
on: [push, pull_request]

jobs:
  # This needs no GPU. It fails if a change would send a call back to the CPU.
  forecast:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - run: accelrun --forecast --isolated --lock accelrun.lock --fail-on-fallback train.py

  smoke:
    runs-on: [self-hosted, gpu]
    steps:
      - uses: actions/checkout@v4
      - uses: actions/cache@v4
        with:
          # The environment, and the kernels that were compiled for this GPU.
          path: ~/.cache/accelrun
          key: accelrun-${{ runner.arch }}-${{ hashFiles('accelrun.lock') }}
      - run: >-
          accelrun --device gpu --isolated --lock accelrun.lock --timeout 10m
          --fail-on-fallback --html report.html train.py
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: accelrun-report
          path: report.html
