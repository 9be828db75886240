# Runs .ci/run, which installs everything else that it needs. No GPU is used.
name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  checks:
    runs-on: ubuntu-24.04
    timeout-minutes: 180
    container:
      image: debian:12 # The HIP stages use its packages.
      # The sanitizers trace their own process, and turn off address randomisation.
      options: --cap-add=SYS_PTRACE --security-opt=seccomp=unconfined
    env:
      DEBIAN_FRONTEND: noninteractive
    steps:
      - name: Install git
        run: |
          apt-get update
          apt-get install -y --no-install-recommends ca-certificates curl git
          git config --global --add safe.directory '*'

      - name: Install the CUDA toolkit
        run: |
          curl --fail --location --output /tmp/cuda-keyring.deb \
            https://developer.download.nvidia.com/compute/cuda/repos/debian12/x86_64/cuda-keyring_1.1-1_all.deb
          dpkg --install /tmp/cuda-keyring.deb
          apt-get update
          apt-get install -y --no-install-recommends cuda-minimal-build-13-0 cuda-nvrtc-dev-13-0 \
            cuda-nvtx-13-0 libcurand-dev-13-0 libcusparse-dev-13-0 libnvjitlink-dev-13-0
          echo /usr/local/cuda/bin >> "$GITHUB_PATH"

      - uses: mamba-org/setup-micromamba@v2
        with:
          micromamba-binary-path: /usr/local/bin/micromamba
          init-shell: none

      - uses: actions/checkout@v4
        with:
          fetch-depth: 0 # A packaging test clones this repository.

      - run: .ci/run

      - uses: actions/upload-artifact@v4
        if: failure()
        with:
          name: logs
          path: build/ci/logs
