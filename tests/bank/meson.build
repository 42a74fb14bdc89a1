# SPDX-License-Identifier: MIT
foreach name : ['access', 'admin', 'money', 'token_store', 'ttp_lies']
  program = executable('test_' + name, 'test_' + name + '.c',
                       dependencies: [support_dep, learn_dep, bank_dep, ttp_dep])
  foreach engine : ['sqlite', 'postgresql']
    test('bank @0@ on @1@'.format(name, engine), program, suite: ['system', engine],
         env: {'PUFCASH_TEST_DATABASE': engine}, depends: programs, timeout: 300)
  endforeach
endforeach

test('bank nullifiers',
     executable('test_nullifiers', 'test_nullifiers.c',
                dependencies: [support_dep, learn_dep, bank_dep]),
     suite: 'unit', timeout: 300)
