# Copy to .github/workflows/site.yml. It expects these lines in mkdocs.yml:
#   plugins:
#     - vachaka:
#         voice: !ENV [VACHAKA_VOICE, auto]
#         render: !ENV [VACHAKA_RENDER, true]
# and a requirements.txt that installs mkdocs-vachaka and the site's theme.
name: Site

on:
  push:
    branches: [main]
  workflow_dispatch:

# One run at a time, and a push never cancels one that is rendering.
concurrency:
  group: site
  cancel-in-progress: false

permissions:
  contents: read

defaults:
  run:
    shell: bash

env:
  VACHAKA_VOICE: vagdhenu
  VACHAKA_RENDER: "false"
  # Actions drops a cache after seven idle days. This branch holds the copy that lasts.
  AUDIO_BRANCH: vachaka-audio
  IMPORT_AUDIO: |
    audio="$RUNNER_TEMP/audio"
    git worktree add --force --detach --no-checkout "$audio"
    if [ -n "$(git ls-remote origin "refs/heads/$AUDIO_BRANCH")" ]; then
      git -C "$audio" fetch --depth 1 origin "$AUDIO_BRANCH"
      git -C "$audio" reset --quiet --hard FETCH_HEAD
      mkdocs-vachaka cache import "$audio"
    else
      git -C "$audio" switch --quiet --orphan "audio-$GITHUB_RUN_ID-$GITHUB_RUN_ATTEMPT"
    fi

jobs:
  check:
    runs-on: ubuntu-latest
    outputs:
      missing: ${{ steps.build.outputs.missing }}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - run: pip install -r requirements.txt
      - uses: actions/cache/restore@v4
        with:
          path: .vachaka-cache
          key: audio-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: audio-
      - name: Build from the cache, and find out whether a GPU is needed
        id: build
        run: |
          mkdocs build && exit
          eval "$IMPORT_AUDIO"
          status=0
          mkdocs-vachaka scan --check > "$RUNNER_TEMP/scan.txt" || status=$?
          case $status in
            0) mkdocs build ;;
            3) echo "missing=true" >> "$GITHUB_OUTPUT" ;;
            *) cat "$RUNNER_TEMP/scan.txt"; exit 1 ;;
          esac

  render:
    needs: check
    if: needs.check.outputs.missing == 'true'
    runs-on: [self-hosted, gpu] # Your GPU runner's labels.
    timeout-minutes: 360
    permissions:
      contents: write
    env:
      HF_HOME: ${{ github.workspace }}/.vachaka-weights/hub
      VACHAKA_DOWNLOADS: ${{ github.workspace }}/.vachaka-weights/references
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - run: pip install -r requirements.txt && pip install "mkdocs-vachaka[vagdhenu]"
      - uses: actions/cache/restore@v4
        id: weights
        with:
          path: .vachaka-weights
          key: weights-${{ hashFiles('requirements.txt') }}
      - uses: actions/cache/restore@v4
        with:
          path: .vachaka-cache
          key: audio-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: audio-
      - name: Import the lasting copy
        id: import
        run: eval "$IMPORT_AUDIO"
      - name: Render, leaving the job time to save
        id: render
        timeout-minutes: 320
        run: mkdocs-vachaka render --max-time 5h
      - uses: actions/cache/save@v4
        if: always()
        with:
          path: .vachaka-cache
          key: audio-${{ github.run_id }}-${{ github.run_attempt }}-render
      - name: Update the lasting copy
        if: always() && steps.import.outcome == 'success'
        run: |
          mkdocs-vachaka cache export "$RUNNER_TEMP/audio"
          cd "$RUNNER_TEMP/audio"
          git add --all
          git diff --cached --quiet && exit
          git -c user.name=vachaka -c user.email=vachaka@localhost commit --quiet -m "Add takes"
          git push origin "HEAD:refs/heads/$AUDIO_BRANCH"
      - uses: actions/cache/save@v4
        if: steps.render.outcome == 'success' && steps.weights.outputs.cache-hit != 'true'
        with:
          path: .vachaka-weights
          key: weights-${{ hashFiles('requirements.txt') }}

  publish:
    needs: [check, render]
    if: ${{ !cancelled() && needs.check.result == 'success' && needs.render.result != 'failure' }}
    runs-on: ubuntu-latest
    permissions:
      contents: read
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - run: pip install -r requirements.txt
      - uses: actions/cache/restore@v4
        with:
          path: .vachaka-cache
          key: audio-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: audio-
      - name: Build
        id: build
        run: |
          mkdocs build --strict && exit
          eval "$IMPORT_AUDIO"
          mkdocs build --strict
          echo "imported=true" >> "$GITHUB_OUTPUT"
      - uses: actions/cache/save@v4
        if: steps.build.outputs.imported == 'true'
        with:
          path: .vachaka-cache
          key: audio-${{ github.run_id }}-${{ github.run_attempt }}-publish
      - uses: actions/upload-pages-artifact@v4
        with:
          path: site
      - uses: actions/deploy-pages@v4
        id: deploy
