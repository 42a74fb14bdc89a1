# SPDX-License-Identifier: MIT
foreach name : ['crypto', 'storage', 'text', 'tokens']
  test('common ' + name,
       executable('test_' + name, 'test_' + name + '.c',
                  dependencies: [support_dep, learn_dep, bank_dep]),
       suite: 'unit', timeout: 300)
endforeach
