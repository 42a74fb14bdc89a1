// SPDX-License-Identifier: MIT
/* The faults must be real, or the tests that survive them prove nothing. */
#include "support/faults.h"

static int set_up(void **state)
{
	faults_enable();
	scratch_enter();
	run_ok(ADMIN "init --test-network && " ADMIN "account open alice");
	return 0;
}

static int tear_down(void **state)
{
	scratch_leave();
	return 0;
}

static void fund_and_die(enum fault fault, int step, const char *reference)
{
	fault_arm(fault_switch_of("bank"), fault, step, 0);
	assert_int_equal(run(ADMIN "account fund alice 1 %s", reference).status, 128 + 9);
}

/* The syncs are of the log as it was found, its header, its folder and the commit. */
static void an_unsynced_commit_survives_a_kill_and_not_a_power_loss(void **state)
{
	fund_and_die(FAULT_KILL, 4, "first");
	assert_int_equal(account_balance("alice"), 100);

	fund_and_die(FAULT_POWER_LOSS, 4, "second");
	assert_true(role_lose_power("bank", 0) > 0);
	assert_int_equal(account_balance("alice"), 100);

	fund_and_die(FAULT_POWER_LOSS, 5, "third");
	role_lose_power("bank", 0);
	assert_int_equal(account_balance("alice"), 200);
	audit_bank();
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(an_unsynced_commit_survives_a_kill_and_not_a_power_loss),
	};

	return cmocka_run_group_tests(tests, set_up, tear_down);
}
