# Two jobs for .gitlab-ci.yml. The guide to CI says how to make the three files that they read:
# vendor/accelrun-*.whl, accelrun.lock and baseline.json.
variables:
  ACCELRUN_LOCK: accelrun.lock
  ACCELRUN_ISOLATED: "1"
  # GitLab caches only what is inside the project's folder.
  ACCELRUN_CACHE_DIR: $CI_PROJECT_DIR/.cache/accelrun

default:
  # The version that the lock's second line names.
  image: python:3.12
  before_script:
    # The Docker executor's checkouts can be written by anyone, and accelrun trusts no settings from there.
    - chmod -R go-w .
    - python -m pip install vendor/accelrun-*.whl

# This needs no GPU. It fails if a change would take work off the GPU.
forecast:
  script:
    - accelrun --forecast --baseline baseline.json train.py

# This fails if the GPU gives other answers than the CPU. Remove it if you have no runner with a GPU.
gpu:
  tags: [gpu]
  cache:
    key:
      files: [accelrun.lock]
    paths: [.cache/accelrun]
  script:
    - accelrun --device gpu --verify --timeout 10m --junit report.xml --html report.html train.py
  artifacts:
    when: always
    paths: [report.html]
    reports:
      junit: report.xml
