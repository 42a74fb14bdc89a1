// SPDX-License-Identifier: MIT
/* What people type and save, and the framing of the wire. The first byte picks the parser. */
#include "bank/database.h"
#include "bank/settings.h"
#include "common/address.h"
#include "common/amount.h"
#include "common/armor.h"
#include "common/cli.h"
#include "common/config.h"
#include "common/enrolment.h"
#include "common/error.h"
#include "common/frames.h"
#include "common/text.h"
#include "fuzz/fuzz.h"
#include "fuzz/role_files.h"

#define KIND "PAYMENT"
#define FRAME_LIMIT 1000

static struct arena arena;

static void amount(span input)
{
	int64_t cents, again;

	if (amount_parse(fuzz_text(&arena, input), &cents))
		return;
	fuzz_require(cents > 0 && cents <= AMOUNT_MAX);
	fuzz_require(!amount_parse(AMOUNT(cents), &again) && again == cents);
}

static void armor(span input)
{
	const char *text = fuzz_text(&arena, input);
	span bytes;

	fuzz_require(armor_decode(&arena, KIND, text, &bytes) || armor_has_kind(text, KIND));
	armor_decode_bare(&arena, KIND, text, &bytes);
	fuzz_require(!armor_decode(&arena, KIND, armor_encode(&arena, KIND, input), &bytes));
	fuzz_require(span_equal(bytes, input));
}

static void addresses(span input)
{
	char **list = address_split_list(&arena, fuzz_text(&arena, input));

	for (; list && *list; list++)
		fuzz_require(text_is_printable(*list) && strchr(*list, ':'));
}

static void text(span input)
{
	char *words = fuzz_text(&arena, input);
	uint8_t id[ID_SIZE];
	int64_t number;

	fuzz_require(text_parse_hex(words, SPAN(id)) ||
		     !strcasecmp(words, text_hex(&arena, SPAN(id))));
	fuzz_require(text_parse_number(words, -5, 500, &number) || (number >= -5 && number <= 500));
	database_path(&arena, "bank", words);
	fuzz_require(text_is_printable(text_make_printable(words)));
	fuzz_require(!strpbrk(words, "\033\r\n"));
}

static void settings(span input)
{
	const char *path = fuzz_file(input), *name = NULL;
	int64_t cents = 0, number = 1;
	struct bank_settings bank;
	bool flag;
	const struct setting table[] = {
		{ "a", "name", .text = &name, .repeats = true },
		{ "a", "flag", .flag = &flag },
		{ "a", "title", .text = &name, .verbatim = true },
		{ "b", "cents", .cents = &cents },
		{ "b", "number", .number = &number, 1, 9 },
		{ NULL },
	};

	if (!config_load(&arena, path, table))
		fuzz_require(cents >= 0 && cents <= AMOUNT_MAX && number >= 1 && number <= 9);
	if (bank_settings_load(&bank, &arena, path))
		return;

	const char *moved = bank_settings_with_database(&arena, path, "moved.db");
	fuzz_require(!bank_settings_load(&bank, &arena, fuzz_file(SPAN_TEXT(moved))));
	fuzz_require(!strcmp(bank.database, "moved.db"));
}

/* The armour is put on here, as no mutation would guess its checksum. */
static void invitation(span input)
{
	const char *armored = armor_encode(&arena, INVITATION_KIND, input);
	const Wire__Invitation *loaded = invitation_load(&arena, fuzz_file(SPAN_TEXT(armored)));

	fuzz_require(!loaded || (loaded->device.len == ID_SIZE && text_is_printable(loaded->name)));
}

/* The first byte is the size of each read, and its low bit seals the stream. */
static void frames(span input)
{
	size_t step = input.len ? input.data[0] / 2 + 1 : 1;
	struct frames in = { 0 };
	int found = 0;
	span frame;

	if (input.len && input.data[0] % 2)
		frames_seal(&in, SPAN_TEXT("secret"), SPAN_TEXT("binding"), "to server");
	for (size_t at = 1; at + step <= input.len && found >= 0; at += step) {
		memcpy(frames_room(&in, step).data, input.data + at, step);
		in.end += step;
		while ((found = frames_pop(&in, FRAME_LIMIT, &frame)) > 0)
			fuzz_require(!in.sealed && arena_copy(&arena, frame).len <= FRAME_LIMIT);
		frames_trim(&in);
	}
	frames_release(&in);
}

static int take_one_or_two(char **arguments)
{
	fuzz_require(arguments[0] && (!arguments[1] || !arguments[2]));
	return 0;
}

static void command_line(span input)
{
	static const char *directory, *output, *json;
	static const struct cli_option options[] = {
		{ "directory", 'C', "DIR", "", &directory, true },
		{ "output", 'o', "FILE", "", &output },
		{ "json", 0, NULL, "", &json, true },
		{ NULL },
	};
	static const struct cli_command commands[] = {
		{ "pay", "AMOUNT [NAME]", "output", "", take_one_or_two },
		{ "account fund", "NAME AMOUNT", NULL, "", take_one_or_two },
		{ NULL },
	};
	char *rest = fuzz_text(&arena, input), **words = ARENA_NEW(&arena, char *, input.len + 3);
	int count = 1;

	directory = output = json = NULL;
	words[0] = "tool";
	while ((words[count] = strsep(&rest, " ")))
		count++;
	fuzz_rewind_options();

	int status = cli_run(&(struct cli_program){ "tool", "", options, commands }, count, words);
	fuzz_require(!status || status == EXIT_USAGE);
}

static void (*const parsers[])(span) = { amount,
					 armor,
					 addresses,
					 text,
					 settings,
					 invitation,
					 frames,
					 command_line,
					 role_files_enroll,
					 role_files_key,
					 role_files_ttp_settings };

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	if (size)
		parsers[data[0] % COUNT_OF(parsers)](SPAN_AT(data + 1, size - 1));
	arena_release(&arena);
	return 0;
}

static void seed(void (*parser)(span), span input)
{
	uint8_t index = 0;

	while (parsers[index] != parser)
		index++;
	fuzz_seed_after(index, input);
}

void fuzz_make_seeds(void)
{
	Wire__Invitation invited = WIRE__INVITATION__INIT;
	const char *armored = armor_encode(&arena, KIND, SPAN_TEXT("cash"));

	invited.bank_addresses = invited.ttp_address = invited.name = "bank:7400";
	invited.bank_key = arena_span(&arena, KEY_SIZE);
	invited.device = arena_span(&arena, ID_SIZE);
	invited.challenge = 1;
	role_files_prepare(seed);
	seed(invitation, message_pack(&arena, &invited));
	seed(amount, SPAN_TEXT(" $1234,56 "));
	seed(armor, SPAN_TEXT(armored));
	seed(addresses, SPAN_TEXT("bank:7400, [::1]:7400"));
	seed(text, SPAN_TEXT("00112233445566778899aabbccddeeff"));
	seed(text, SPAN_TEXT("postgres://caf\xc3\xa9\xe2\x80\xae"));
	seed(settings, SPAN_TEXT("[a]\nname = \"x\"\nflag=on\r\n[b]\ncents = 1.50\nnumber: 3 ; c"));
	seed(settings,
	     SPAN_TEXT("[bank]\n database = a.db\naddress = a:1\n[limits]\nconnections=5"));
	seed(settings, SPAN_TEXT("[a]\n\u00a0name =\u00a0x # y\ntitle = a # 1"));
	seed(settings, SPAN_TEXT("[bank]\n\u00a0database\u00a0= a.db"));
	seed(frames, SPAN("\2\0\0\0\3abc\0\0\0\0\0\0\0\1"));
	seed(command_line, SPAN_TEXT("-C here pay 10 --output=file --json"));
	seed(command_line, SPAN_TEXT("account fund -- a -5 --help --version"));
	arena_release(&arena);
}
