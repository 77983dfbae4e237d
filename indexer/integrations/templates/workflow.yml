# Written by `mapgen install`. Delete this line to keep your own edits.
name: mapgen

on:
  schedule:
    - cron: "17 4 * * *"
  workflow_dispatch:

permissions:
  contents: write
  pull-requests: write

concurrency: mapgen

jobs:
  documents:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v6
        with:
          submodules: recursive
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - name: Install mapgen
        env:
          MAPGEN_SOURCE: __SOURCE__
        run: pip install -- "$MAPGEN_SOURCE"
      - uses: actions/cache@v5
        with:
          path: .mapgen/cache
          key: mapgen-${{ github.run_id }}
          restore-keys: mapgen-
      - run: mapgen build
      - name: Open a pull request if the documents changed
        env:
          GH_TOKEN: ${{ github.token }}
          BRANCH: mapgen/documents
          TITLE: Update the repository map
        run: |
          git add --force -- .mapgen/MAP.md .mapgen/CONFUSABLES.md
          if git diff --cached --quiet; then
            echo "The documents are up to date."
            exit 0
          fi
          git config user.name "github-actions[bot]"
          git config user.email "41898282+github-actions[bot]@users.noreply.github.com"
          git commit --message "$TITLE"
          git push --force origin "HEAD:refs/heads/$BRANCH"
          open=$(gh pr list --head "$BRANCH" --state open --json number --jq length)
          if [ "$open" = 0 ]; then
            gh pr create --head "$BRANCH" --base "$GITHUB_REF_NAME" --title "$TITLE" \
              --body "The code changed, so mapgen rebuilt its documents."
          fi
