# SPDX-License-Identifier: MIT
project('pufcash', 'c',
  version: '0.2.1',
  license: 'MIT',
  meson_version: '>=0.63',
  default_options: ['c_std=gnu11', 'warning_level=2', 'buildtype=debugoptimized', 'libdir=lib'])

cc = meson.get_compiler('c')
add_project_arguments(
  '-D_GNU_SOURCE', '-D_FILE_OFFSET_BITS=64',
  '-DPUFCASH_VERSION="@0@"'.format(meson.project_version()),
  '-Wformat=2', '-Wmissing-prototypes', '-Wshadow', '-Wstrict-prototypes', '-Wvla',
  '-Wno-unused-parameter', '-Wno-missing-field-initializers', '-fstack-protector-strong',
  language: 'c')

crypto_dep = dependency('libcrypto', version: '>=3.0')
json_dep = dependency('json-c')
math_dep = cc.find_library('m')
threads_dep = dependency('threads')
cmocka_dep = dependency('cmocka', required: get_option('tests'))

# Installed programs find libpuf under any prefix.
program_rpath = '$ORIGIN/../' + get_option('libdir')

subdir('libpuf')
subdir('userspace')
subdir('tools')
subdir('Documentation/man')
install_subdir('Documentation', strip_directory: true, exclude_directories: 'man',
               install_dir: get_option('datadir') / 'doc/pufcash')
if cmocka_dep.found()
  subdir('tests')
endif
