# SPDX-License-Identifier: MIT
libpq = dependency('libpq', version: '>=14', required: get_option('postgresql'))
postgres_sources = ['db_postgres.c', 'postgres_dialect.c', 'postgres_session.c']

bank = static_library('bank',
  libpq.found() ? postgres_sources : [],
  'audit.c',
  'audit_accounts.c',
  'audit_tokens.c',
  'bank.c',
  'claims.c',
  'copier.c',
  'database.c',
  'dispatch.c',
  'gate.c',
  'ledger.c',
  'locked_lots.c',
  'marks.c',
  'nullifiers.c',
  'population.c',
  'publish.c',
  'roster.c',
  'schema.c',
  'serve_batch.c',
  'serve_deposit.c',
  'serve_directory.c',
  'serve_heartbeat.c',
  'serve_wallet.c',
  'serve_withdrawal.c',
  'settings.c',
  'shelf.c',
  'sketch.c',
  'teller.c',
  'token_spending.c',
  'token_store.c',
  'witness.c',
  c_args: libpq.found() ? ['-DHAVE_POSTGRESQL'] : [],
  dependencies: [tangle_client_dep, libpq])
bank_dep = declare_dependency(link_with: bank, dependencies: [tangle_client_dep, libpq])

bankd = executable('pufcash-bankd', 'bankd.c',
  dependencies: bank_dep, install: true, install_rpath: program_rpath)

admin = executable('pufcash-admin',
  'admin/accounts.c',
  'admin/copies.c',
  'admin/devices.c',
  'admin/enroll.c',
  'admin/init.c',
  'admin/job.c',
  'admin/main.c',
  'admin/status.c',
  'admin/ttps.c',
  dependencies: bank_dep, install: true, install_rpath: program_rpath)
