- id: whichtests-gaps
  name: changed methods are tested
  description: Fails if no recorded run has executed a changed method. Needs whichtests on PATH.
  entry: whichtests gaps --fail-on-gaps
  language: system
  pass_filenames: false
