- id: mmlint
  name: mmlint
  description: Check OpenMMLab training configs. Files that are no whole configs are skipped.
  entry: mmlint check --only-configs
  # The dataset is often not on the machine that commits. `args: []` has it read.
  args: [--no-data]
  language: python
  types_or: [python, yaml, json]
  require_serial: true
  minimum_pre_commit_version: "2.9.2"
