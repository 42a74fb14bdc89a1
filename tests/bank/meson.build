# SPDX-License-Identifier: MIT
foreach name : ['access', 'admin', 'money', 'ttp_lies']
  program = executable('test_' + name, 'test_' + name + '.c',
                       dependencies: [support_dep, learn_dep, ttp_dep])
  foreach engine : ['sqlite', 'postgresql']
    test('bank @0@ on @1@'.format(name, engine), program, suite: ['system', engine],
         env: {'PUFCASH_TEST_DATABASE': engine}, depends: programs, timeout: 300)
  endforeach
endforeach

foreach name : ['nullifiers', 'token_store']
  test('bank ' + name,
       executable('test_' + name, 'test_' + name + '.c',
                  dependencies: [support_dep, learn_dep, bank_dep]),
       suite: 'unit', timeout: 300)
endforeach
