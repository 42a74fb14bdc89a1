# SPDX-License-Identifier: MIT
tangle = static_library('tangle',
  'approval.c',
  'audit.c',
  'channel.c',
  'cone.c',
  'conflict.c',
  'entry.c',
  'gossip.c',
  'identity.c',
  'issuer.c',
  'ledger.c',
  'node.c',
  'orphans.c',
  'records.c',
  'requests.c',
  'settings.c',
  'snapshot.c',
  'store.c',
  'window.c',
  dependencies: [tangle_client_dep, learn_dep])
tangle_dep = declare_dependency(link_with: tangle, dependencies: [tangle_client_dep, learn_dep])

tangled = executable('pufcash-tangled', 'tangled.c',
  dependencies: tangle_dep, install: true, install_rpath: program_rpath)

tangle_cli_sources = files(
  'cli/graph.c',
  'cli/main.c',
  'cli/report.c',
  'cli/status.c',
  'cli/transactions.c')
tangle_cli = executable('pufcash-tangle', tangle_cli_sources,
  dependencies: tangle_dep, install: true, install_rpath: program_rpath)
