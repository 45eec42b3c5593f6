# Copy to .gitlab-ci.yml. mkdocs.yml and requirements.txt are as for github-actions.yml.
# The runners must share a cache (GitLab's distributed cache).
workflow:
  rules: [{ if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH }]

stages: [check, render, deploy]

variables:
  VACHAKA_VOICE: vagdhenu
  VACHAKA_RENDER: "false"
  HF_HOME: $CI_PROJECT_DIR/.vachaka-weights/hub
  VACHAKA_DOWNLOADS: $CI_PROJECT_DIR/.vachaka-weights/references

default:
  image: python:3.12
  before_script: [pip install -r requirements.txt]
  cache: { key: audio, paths: [.vachaka-cache], policy: pull }

# Fails only on a miss, which starts the GPU job. The build reports any other error.
check:
  stage: check
  script: ["mkdocs-vachaka scan --check || test $? != 3"]

render:
  stage: render
  when: on_failure
  tags: [gpu]
  timeout: 6h
  resource_group: vachaka
  cache:
    - { key: audio, paths: [.vachaka-cache], when: always }
    - { key: weights, paths: [.vachaka-weights] }
  script:
    - pip install "mkdocs-vachaka[vagdhenu]"
    - mkdocs-vachaka render --max-time 5h

pages:
  stage: deploy
  when: always
  script: [mkdocs build --strict --site-dir public]
  artifacts: { paths: [public] }
