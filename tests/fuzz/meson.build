# SPDX-License-Identifier: MIT
# Every tests/SUITE/fuzz/NAME.c becomes fuzz-SUITE-NAME. Without libFuzzer it is a test of its seeds.
with_libfuzzer = '-fsanitize=fuzzer-no-link' in get_option('c_args')

fuzz_dep = declare_dependency(
  link_whole: static_library('fuzz', 'fuzz.c', with_libfuzzer ? [] : 'replay.c',
                             include_directories: tests_include, dependencies: common_dep),
  link_args: with_libfuzzer ? '-fsanitize=fuzzer' : [],
  include_directories: tests_include,
  dependencies: [common_dep, learn_dep])

script = custom_target('script', input: 'script.proto', output: ['script.pb-c.c', 'script.pb-c.h'],
  command: [protoc_command, '--proto_path', meson.project_source_root() / 'userspace',
            'fuzz/script.proto'])

gossip = custom_target('gossip', input: 'gossip.proto', output: ['gossip.pb-c.c', 'gossip.pb-c.h'],
  command: [protoc_command, '--proto_path', meson.project_source_root() / 'userspace',
            'fuzz/gossip.proto'])

# Linked whole and first, so that they keep the real objects out.
stand_ins_dep = declare_dependency(
  link_whole: static_library('stand-ins', script[1], 'loopback.c', 'mutator.c', 'stand_ins.c',
                             dependencies: [support_dep, wallet_dep]),
  link_args: '-Wl,--wrap=gauge_init',
  sources: script[1])

world_dep = declare_dependency(
  link_whole: static_library('world', script, 'script.c', 'world.c',
                             dependencies: [support_dep, wallet_dep]),
  dependencies: [stand_ins_dep, support_dep, bank_dep, ttp_dep, wallet_service_dep])

node_dep = declare_dependency(
  sources: [gossip, 'tangle_clients.c'],
  link_with: static_library('tangle-cli', tangle_cli_sources, dependencies: tangle_dep,
                            c_args: ['-Dmain=tangle_cli_main', '-Wno-missing-prototypes']),
  link_args: '-Wl,--wrap=db_open_sqlite,--wrap=event_base_new,--wrap=event_base_free',
  dependencies: [stand_ins_dep, support_dep, tangle_dep, wallet_dep])

suite_dependencies = {
  'bank': world_dep,
  'libpuf': libpuf_internal_dep,
  'tangle': tangle_dep,
  'wallet': world_dep,
}

# A target that is named here has this in place of its suite's.
target_dependencies = {
  'common-network': declare_dependency(sources: 'local_sockets.c'),
  'common-parsers': declare_dependency(
    sources: ['role_files.c', meson.project_source_root() / 'userspace/bank/admin/enroll.c'],
    link_args: '-Wl,--wrap=device_open',
    dependencies: [support_dep, bank_dep, tangle_dep, ttp_dep]),
  'tangle-node': node_dep,
}

found = run_command('sh', '-c', 'cd "$0/.." && find . -path "./*/fuzz/*.c"',
                    meson.current_source_dir(), check: true)
foreach path : found.stdout().split()
  suite = path.split('/')[1]
  name = path.split('/')[3].split('.')[0]
  target = suite + '-' + name
  needs = target_dependencies.get(target, suite_dependencies.get(suite, []))
  program = executable('fuzz-' + target, '..' / path, dependencies: [needs, fuzz_dep])
  test('fuzz @0@ @1@'.format(suite, name), program, suite: 'unit', timeout: 300,
       args: meson.current_source_dir() / '..' / suite / 'fuzz' / name + '.seeds')
endforeach
