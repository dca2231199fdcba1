on: push
jobs:
  lint:
    runs-on: ubuntu-latets
    stepz: []
    steps:
      - run: wisk-lint
        if: ${{ nothing.here }}
