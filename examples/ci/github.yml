# A smoke job for .github/workflows/. It expects a GPU runner with accelrun on its PATH, and a lock
# file from `accelrun install --isolated --cuda cu13 --lock accelrun.lock train.py`.
name: GPU smoke test
on: [push, pull_request]

jobs:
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
