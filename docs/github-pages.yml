# Publishes Boundary Lab on GitHub Pages. Copy it to .github/workflows/lab.yml in your course's repository.
# Under Settings → Pages, set the source to "GitHub Actions".
# Under Settings → Secrets and variables → Actions, add a variable BOUNDARY_LAB that holds git+ and the address that
# you clone Boundary Lab from. End it with @ and a commit, so that the lab does not change in the middle of a term.
name: Publish the lab

on:
  push:
    branches: [main]
  workflow_dispatch:

permissions:
  contents: read
  pages: write
  id-token: write

concurrency: pages

jobs:
  publish:
    runs-on: ubuntu-latest
    environment:
      name: github-pages
      url: ${{ steps.publish.outputs.page_url }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - name: Install Boundary Lab
        env:
          SOURCE: ${{ vars.BOUNDARY_LAB }}
        run: pip install "${SOURCE:?Add the variable BOUNDARY_LAB to this repository}"
      - name: Build the site
        # Add your own, such as: --table marks.csv --tour week-3.toml --link 'view=tree&data=marks'
        run: boundary-lab site -o public
      - uses: actions/upload-pages-artifact@v3
        with:
          path: public
      - id: publish
        uses: actions/deploy-pages@v4
