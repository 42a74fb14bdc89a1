// SPDX-License-Identifier: MIT
#include "ttp/ttp.h"

#include "common/address.h"
#include "common/config.h"
#include "common/device_key.h"
#include "common/enrolment.h"
#include "common/error.h"
#include "common/file.h"
#include "common/text.h"

#define KEY_PURPOSE "pufcash ttp"

static const char *path_of(struct ttp *ttp, const char *name)
{
	return path_join(&ttp->arena, ttp->directory, name);
}

static int load_settings(struct ttp *ttp, const char *path)
{
	struct ttp_settings *settings = &ttp->settings;
	const struct setting table[] = {
		{ "ttp", "device", .text = &settings->device },
		{ "ttp", "listen", .text = &settings->listen },
		{ "ttp", "bank", .text = &settings->bank_addresses, .repeats = true },
		{ "batch", "users", .number = &settings->batch_users, 1, MAX_BATCH_LOTS },
		{ "batch", "wait_ms", .number = &settings->batch_wait_ms, 0, 2000 },
		{ "metrics", "listen", .text = &settings->metrics },
		{ "limits", "connections", .number = &settings->max_connections, 1, 1000000 },
		PUBLISH_SETTINGS(&settings->tangle),
		{ NULL },
	};

	*settings = (struct ttp_settings){
		.device = PUF_DEFAULT_DEVICE,
		.listen = ttp->invitation->ttp_address,
		.bank_addresses = ttp->invitation->bank_addresses,
		.batch_users = 128,
		.batch_wait_ms = 250,
		.max_connections = 2000,
	};
	return config_load(&ttp->arena, path ? path : path_of(ttp, TTP_SETTINGS_FILE), table);
}

static int load_invitation(struct ttp *ttp, const char *path)
{
	ttp->invitation = invitation_load(&ttp->arena, path);
	if (ttp->invitation && !ttp->invitation->for_ttp)
		return fail("%s invites a wallet; a TTP's comes from 'pufcash-admin ttp add'",
			    path);
	return ttp->invitation ? 0 : -1;
}

static int unlock(struct ttp *ttp, const char *device,
		  int (*get_key)(struct puf_device *, const char *, const char *, uint8_t *))
{
	uint8_t root[KEY_SIZE], seed[KEY_SIZE];

	ttp->device = device_open(device);
	if (!ttp->device || get_key(ttp->device, ttp->directory, KEY_PURPOSE, root))
		return -1;
	DERIVE(SPAN(seed), SPAN(root), "TTP identity", NO_SPAN);
	DERIVE(SPAN(ttp->owner_key), SPAN(root), "TTP owner key", NO_SPAN);
	signer_init(&ttp->signer, seed);
	WIPE(root);
	WIPE(seed);
	return 0;
}

static int write_settings(struct ttp *ttp, const char *device, const char *listen)
{
	if (!listen)
		listen = ttp->invitation->ttp_address;
	if (address_check(listen))
		return -1;
	if (!text_is_printable(device))
		return fail("the device's name has a control character");

	const char *text = arena_text(
		&ttp->arena, "# See pufcash-ttp.ini(5).\n[ttp]\ndevice = %s\nlisten = %s\n", device,
		listen);
	return file_write(path_of(ttp, TTP_SETTINGS_FILE), SPAN_TEXT(text));
}

/* The invitation is copied last, and marks the directory as complete. */
static int create(struct ttp *ttp, const char *invitation_path, const char *device,
		  const char *listen)
{
	if (file_exists(path_of(ttp, INVITATION_FILE)))
		return fail("%s already holds a TTP", ttp->directory);
	if (load_invitation(ttp, invitation_path) || directory_create(ttp->directory) ||
	    write_settings(ttp, device, listen) || unlock(ttp, device, device_key_create) ||
	    enrolment_answer(ttp->device, ttp->invitation, SPAN(ttp->signer.public_key),
			     ttp->directory))
		return -1;
	return invitation_save(path_of(ttp, INVITATION_FILE), ttp->invitation);
}

int ttp_create(const char *directory, const char *invitation_path, const char *device,
	       const char *listen)
{
	struct ttp *ttp = NEW(struct ttp);

	ttp->directory = directory;

	int result = create(ttp, invitation_path, device, listen);
	ttp_close(ttp);
	return result;
}

struct ttp *ttp_open(const char *directory, const char *settings_path)
{
	struct ttp *ttp = NEW(struct ttp);

	ttp->directory = directory;
	if (!file_exists(path_of(ttp, INVITATION_FILE)))
		error_set(
			"cannot find a TTP in %s (%m); name its directory with -C, or make one with 'pufcash-ttpd init'",
			directory);
	else if (!load_invitation(ttp, path_of(ttp, INVITATION_FILE)) &&
		 !load_settings(ttp, settings_path) &&
		 !unlock(ttp, ttp->settings.device, device_key_load))
		return ttp;
	ttp_close(ttp);
	return NULL;
}

void ttp_close(struct ttp *ttp)
{
	if (!ttp)
		return;
	signer_release(&ttp->signer);
	puf_device_close(ttp->device);
	arena_release(&ttp->arena);
	free_wiped(ttp, sizeof(*ttp));
}
