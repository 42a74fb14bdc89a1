# SPDX-License-Identifier: MIT
learn_sources += files(
  'baselines.c', 'conflicts.c', 'dag.c', 'gumbel.c', 'learner.c', 'query.c', 'rules_format.c',
  'rules_parse.c', 'select.c', 'settings.c', 'tree.c', 'walk.c', 'weights.c',
)

shipped_policy = files('default.policy')
learn_sources += custom_target('shipped-policy',
  input: [files('embed.sed'), shipped_policy], output: 'shipped_policy.c', capture: true,
  command: [find_program('sed'), '-f', '@INPUT0@', '@INPUT1@'])
