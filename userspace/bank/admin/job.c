// SPDX-License-Identifier: MIT
#include "bank/admin/admin.h"
#include "common/amount.h"
#include "common/error.h"
#include "common/file.h"
#include "common/text.h"

#define MAX_TEXT 100

struct admin_options admin_options = { .directory = BANK_DIRECTORY };

struct task {
	struct job job;
	int (*work)(struct job *job);
};

static int run_task(struct bank *bank, void *context)
{
	struct task *task = context;

	return task->work(&task->job);
}

int admin_run(enum db_access access, int (*work)(struct job *job), char **arguments)
{
	struct bank *bank = bank_open(admin_options.directory, admin_options.settings_path, 0);
	char *text = NULL;
	size_t size;

	if (!bank)
		return -1;

	struct task task = { { bank, bank->db, .arguments = arguments }, work };
	task.job.json = json_object_new_object();
	task.job.text = open_memstream(&text, &size);
	if (!task.job.text)
		panic("out of memory");

	int result = bank_transact(bank, access, run_task, &task);
	fclose(task.job.text);
	if (!result && admin_options.json)
		json_print(json_object_get(task.job.json));
	else if (!result)
		fputs(text, stdout);
	json_object_put(task.job.json);
	free(text);
	arena_release(&task.job.arena);
	bank_close(bank);
	return result ? result : task.job.status;
}

void say_amount(struct job *job, const char *key, const char *label, int64_t cents)
{
	json_set_number(job->json, key, cents);
	say(job, "%-14s %18s\n", label, AMOUNT(cents));
}

const char *admin_settings_path(struct arena *arena)
{
	return admin_options.settings_path ?
		       admin_options.settings_path :
		       path_join(arena, admin_options.directory, BANK_SETTINGS_FILE);
}

int admin_check_text(const char *what, const char *text)
{
	size_t length = strlen(text);

	if (!length || length > MAX_TEXT || !text_is_printable(text) || text[0] == ' ' ||
	    text[length - 1] == ' ')
		return fail("%s must be 1 to %d bytes of printable UTF-8, with no outer spaces",
			    what, MAX_TEXT);
	return 0;
}
