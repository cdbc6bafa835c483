name: tests-diet
description: Runs only the pytest tests that a change affects, and removes the tests that protect nothing.
branding:
  icon: scissors
  color: green

inputs:
  mode:
    description: >-
      The one job to do: `test`, `review`, `apply`, `plan`, `gate`, `measure`, `audit`, `verify` or
      `publish`. Without it, the step does all that its event calls for.
  github-token:
    description: The token for GitHub's API and for fetching commits. An App's token works too.
    default: ${{ github.token }}
  api-key:
    description: The model provider's key. Give it only to `review` and `audit` jobs.
  base-url:
    description: The address of a gateway, or of an OpenAI-compatible provider.
  model:
    description: Overrides the `model` setting.
  max-cost:
    description: Overrides the `maxCost` setting, in US dollars.
  root:
    description: The project's folder in the repository.
    default: .
  name:
    description: >-
      Keeps this step's map, artifacts and comments apart from those of other steps with the same
      `root`. Jobs that hand over to each other need the same name.
  python:
    description: Overrides the `python` setting.
  pytest-args:
    description: Extra arguments for pytest, one per line.
  all:
    description: Run every test.
    default: "false"
  shadow:
    description: Run every test, and report what selection would have saved and missed.
    default: "false"
  junit:
    description: Write the results as JUnit XML to this file.
  evidence:
    description: In a pull request's `test` job, measure the touched tests for the review.
    default: "true"
  max-comments:
    description: The most open inline comments on a pull request. The rest go in the summary.
    default: "5"
  max-edits:
    description: The most deletions and merges in the scheduled pruning pull request.
    default: "20"
  shard:
    description: One entry of the `plan` step's `matrix` output, such as `2/4`.
  max-shards:
    description: The widest matrix that `plan` may emit.
    default: "8"
  shard-seconds:
    description: The recorded test time that `plan` aims to give each shard.
    default: "120"
  handover-folder:
    description: >-
      Jobs hand over through files in this folder, which the workflow must carry between them,
      instead of artifacts. For GitHub Enterprise Server.

outputs:
  verdict:
    description: "`passed`, `failed`, `incomplete` or `interrupted`. Set by `test` and `gate`."
  tests-run:
    description: How many tests ran.
  tests-failed:
    description: How many tests failed.
  seconds-saved:
    description: The recorded time of the tests that were left out, or would have been.
  missed-failures:
    description: In a shadow or default-branch run, the failures that selection would have missed.
  matrix:
    description: From `plan`, a JSON list of shards such as `["1/2","2/2"]`.
  shards:
    description: From `plan`, the length of `matrix`. It is 0 when no test is affected.
  findings:
    description: From `review` and `audit`, how many deletions, merges and repairs are proposed.
  commit:
    description: From `apply`, the commit that it made.
  pull-request:
    description: From `publish`, the number of the pruning pull request.

runs:
  using: node24
  main: dist/action.js
