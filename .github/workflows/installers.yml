name: Installers

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-24.04
    strategy:
      fail-fast: false
      matrix:
        python: ["3.11", "3.13"]
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: ${{ matrix.python }}
      # As root, it installs the system libraries too.
      - run: sudo env "PATH=$PATH" bash .ci/run

  build:
    strategy:
      fail-fast: false
      matrix:
        # The Linux build runs on systems as new as its builder, or newer.
        os: [ubuntu-22.04, windows-2022, macos-14]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 40
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"

      - name: Install Qt's system libraries
        if: runner.os == 'Linux'
        run: |
          sudo apt-get update
          awk '$1 == "window" { print $2 }' packaging/debian-packages.txt | xargs sudo apt-get install --yes xvfb

      - run: python packaging/build.py

      - name: Install and self-test on Linux
        if: runner.os == 'Linux'
        run: |
          sudo apt-get install --yes ./dist/*.deb
          xvfb-run kinecoach self-test

      - name: Install and self-test on Windows
        if: runner.os == 'Windows'
        shell: pwsh
        run: |
          Start-Process -Wait -FilePath (Get-Item dist/*-setup.exe).FullName -ArgumentList '/VERYSILENT', '/SUPPRESSMSGBOXES'
          & "$env:LOCALAPPDATA/Programs/Kinecoach/kinecoach.exe" self-test

      - name: Mount and self-test on macOS
        if: runner.os == 'macOS'
        run: |
          hdiutil attach -nobrowse -mountpoint "$RUNNER_TEMP/image" dist/*.dmg
          "$RUNNER_TEMP/image/Kinecoach.app/Contents/MacOS/kinecoach" self-test

      - uses: actions/upload-artifact@v4
        with:
          name: kinecoach-${{ runner.os }}
          if-no-files-found: error
          path: |
            dist/*.deb
            dist/*.tar.xz
            dist/*-setup.exe
            dist/*.dmg
