# A smoke job for .gitlab-ci.yml. It expects a GPU runner with accelrun on its PATH, and a lock file
# from `accelrun install --isolated --cuda cu13 --lock accelrun.lock train.py`.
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
