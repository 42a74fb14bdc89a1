# SPDX-License-Identifier: MIT
protoc = find_program('protoc-c', native: true)
protoc_command = [protoc, '--proto_path=@CURRENT_SOURCE_DIR@/..', '--c_out=@OUTDIR@/..']
wire = custom_target('wire', input: 'wire.proto', output: ['wire.pb-c.c', 'wire.pb-c.h'],
                     command: [protoc_command, 'common/wire.proto'])

libsystemd = dependency('libsystemd', required: get_option('systemd'))

common_libraries = [
  libpuf_dep,
  crypto_dep,
  json_dep,
  threads_dep,
  dependency('inih'),
  libsystemd,
  dependency('libevent_core'),
  dependency('libevent_extra'),
  dependency('libprotobuf-c'),
  dependency('libsodium'),
  dependency('libssl'),
  dependency('sqlite3'),
]

common = static_library('common',
  wire,
  'address.c',
  'amount.c',
  'armor.c',
  'batch.c',
  'checkpointer.c',
  'cli.c',
  'config.c',
  'connection.c',
  'credentials.c',
  'crypto.c',
  'curve.c',
  'db.c',
  'db_sqlite.c',
  'device_key.c',
  'digests.c',
  'directory.c',
  'enrolment.c',
  'error.c',
  'file.c',
  'frames.c',
  'json_output.c',
  'ladder.c',
  'link.c',
  'listener.c',
  'log.c',
  'login.c',
  'lot.c',
  'memory.c',
  'message.c',
  'metrics.c',
  'payment.c',
  'server.c',
  'service.c',
  'text.c',
  'tls.c',
  'tree.c',
  c_args: libsystemd.found() ? ['-DHAVE_SYSTEMD'] : [],
  include_directories: userspace_include,
  dependencies: common_libraries)

common_dep = declare_dependency(link_with: common, sources: wire[1],
                                include_directories: userspace_include,
                                dependencies: common_libraries)
