# Two jobs for .github/workflows/. The guide to CI says how to make the three files that they read:
# vendor/accelrun-*.whl, accelrun.lock and baseline.json.
name: GPU checks
on: [push, pull_request]

env:
  ACCELRUN_LOCK: accelrun.lock
  ACCELRUN_ISOLATED: 1

jobs:
  # This needs no GPU. It fails if a change would take work off the GPU.
  forecast:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - name: Read the Python version from the lock
        run: sed -n 's/^# for Python \([0-9.]*\).*/\1/p' accelrun.lock > "$RUNNER_TEMP/.python-version"
      - uses: actions/setup-python@v5
        with:
          python-version-file: ${{ runner.temp }}/.python-version
      - run: python -m pip install vendor/accelrun-*.whl
      - run: accelrun --forecast --baseline baseline.json train.py

  # This fails if the GPU gives other answers than the CPU. Remove it if you have no runner with a GPU.
  gpu:
    runs-on: [self-hosted, linux]
    steps:
      - uses: actions/checkout@v4
      - name: Read the Python version from the lock
        run: sed -n 's/^# for Python \([0-9.]*\).*/\1/p' accelrun.lock > "$RUNNER_TEMP/.python-version"
      - uses: actions/setup-python@v5
        with:
          python-version-file: ${{ runner.temp }}/.python-version
      - run: python -m pip install --force-reinstall vendor/accelrun-*.whl
      - uses: actions/cache@v4
        with:
          # The environment, and the code that was compiled for this GPU.
          path: ~/.cache/accelrun
          key: accelrun-${{ runner.arch }}-${{ hashFiles('accelrun.lock') }}
      - run: accelrun --device gpu --verify --timeout 10m --html report.html train.py
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: accelrun-report
          path: report.html
