# All always run: a commit that only deletes a recipe names no file to a hook.
- id: genindex-check
  name: Check the Vivarium index
  description: Fail unless recipes.json and projects.json are current.
  entry: genindex check
  language: golang
  pass_filenames: false
  always_run: true

- id: genindex
  name: Rebuild the Vivarium index
  description: Write recipes.json and projects.json again.
  entry: genindex
  language: golang
  pass_filenames: false
  always_run: true

- id: genindex-lint
  name: Lint the Vivarium recipes
  description: Find dead pages, another bug's title, leftovers of a template and the like.
  entry: genindex lint
  language: golang
  pass_filenames: false
  always_run: true
