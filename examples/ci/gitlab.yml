# Two jobs for .gitlab-ci.yml. Both expect accelrun on the runner's PATH, and a lock file from
# `accelrun install --isolated --cuda cu13 --lock accelrun.lock train.py`. In a uv project, add `-r uv.lock`.
default:
  # The Docker executor's checkouts can be written by anyone, and accelrun trusts no settings from there.
  before_script: [chmod -R go-w .]

# This needs no GPU. It fails if a change would send a call back to the CPU.
forecast:
  script: accelrun --forecast --isolated --lock accelrun.lock --fail-on-fallback train.py

gpu-smoke:
  tags: [gpu]
  variables:
    # GitLab caches only what is inside the project's folder.
    ACCELRUN_CACHE_DIR: $CI_PROJECT_DIR/.cache/accelrun
  cache:
    key:
      files: [accelrun.lock]
    paths: [.cache/accelrun]
  script:
    - >-
      accelrun --device gpu --isolated --lock accelrun.lock --timeout 10m
      --fail-on-fallback --junit report.xml --html report.html train.py
  artifacts:
    when: always
    paths: [report.html]
    reports:
      junit: report.xml
