# SPDX-License-Identifier: MIT
learn_sources = files(
  'automaton.c', 'bandit.c', 'random.c', 'sla.c', 'sla_deal.c', 'sla_estimate.c', 'sla_store.c',
  'subset.c',
)
subdir('tips')

# These let a square root, and a call within one file, be inlined.
learn_lib = static_library('learn', learn_sources,
  c_args: ['-fno-math-errno', '-fno-semantic-interposition'],
  include_directories: userspace_include, dependencies: math_dep)
learn_dep = declare_dependency(link_with: learn_lib,
  include_directories: userspace_include, dependencies: math_dep)
