// SPDX-License-Identifier: MIT
/* What people type, paste and save. */
#include "common/address.h"
#include "common/amount.h"
#include "common/armor.h"
#include "common/config.h"
#include "common/file.h"
#include "common/text.h"
#include "learn/random.h"
#include "support/shell.h"

static void amounts_as_people_type_them(void **state)
{
	static const struct {
		const char *text;
		int64_t cents;
	} cases[] = { { "10", 1000 },
		      { "10.5", 1050 },
		      { "10.50", 1050 },
		      { "10,50", 1050 },
		      { "$10.50", 1050 },
		      { " 10.50 ", 1050 },
		      { "0.01", 1 },
		      { ".5", 50 },
		      { "1234.56\r\n", 123456 },
		      { "10000000", AMOUNT_MAX } };

	for (size_t i = 0; i < COUNT_OF(cases); i++) {
		int64_t cents;

		assert_int_equal(amount_parse(cases[i].text, &cents), 0);
		assert_int_equal(cents, cases[i].cents);
	}
	assert_string_equal(AMOUNT(-5), "-$0.05");
	assert_string_equal(AMOUNT(123456), "$1234.56");
}

static void doubtful_amounts_are_refused_by_cause(void **state)
{
	static const char *const cases[][2] = {
		{ "1,000", "ambiguous" },
		{ "1.000", "ambiguous" },
		{ "0,240", "ambiguous" },
		{ "10.505", "two decimals" },
		{ "1.2345", "two decimals" },
		{ "-5", "negative" },
		{ "$-5", "negative" },
		{ "0", "zero" },
		{ "0.00", "zero" },
		{ "1e3", "exponent" },
		{ "", "empty" },
		{ " $ ", "empty" },
		{ "1,234.56", "thousands" },
		{ "1 000", "not a number" },
		{ "10.", "not a number" },
		{ ".", "not a number" },
		{ "0x10", "not a number" },
		{ "ten", "not a number" },
		{ "10000000.01", "too large" },
		{ "21474836.47", "too large" },
		{ "21474836.48", "too large" },
		{ "92233720368547758.07", "too large" },
		{ "184467440737095516.17", "too large" },
	};
	int64_t cents;

	for (size_t i = 0; i < COUNT_OF(cases); i++) {
		assert_int_equal(amount_parse(cases[i][0], &cents), -1);
		assert_contains(error_text(), cases[i][1]);
	}
}

static void armor_survives_pasting_and_catches_every_typo(void **state)
{
	struct rng rng;
	span decoded;

	rng_seed(&rng, 1, 0);
	for (size_t size = 0; size < 40; size++) {
		span bytes = arena_span(&test_arena, size);

		for (size_t i = 0; i < size; i++)
			bytes.data[i] = rng_below(&rng, 256);

		char *text = armor_encode(&test_arena, "TEST", bytes);
		int cut = rng_below(&rng, strlen(text));
		assert_int_equal(armor_decode(&test_arena, "TEST",
					      TEXT("\xef\xbb\xbfPay me:\r\n\r\n  %.*s\r\n> %s \r\n",
						   cut, text, text + cut),
					      &decoded),
				 0);
		assert_true(span_equal(decoded, bytes));
		for (char *digit = strrchr(text, ':') + 1; *digit; digit++) {
			char right = *digit;

			*digit = right == '7' ? '6' : '7';
			assert_int_equal(armor_decode(&test_arena, "TEST", text, &decoded), -1);
			assert_contains(error_text(), "checksum");
			*digit = right;
		}
	}
}

static void armor_ends_where_other_words_begin(void **state)
{
	static const char *const closings[] = {
		" thanks",
		".",
		"\r\n\r\nBest regards\r\nAlice\r\n",
		"\n-- \nAlice Smith\n555 0100 000 0 00\nSent from my phone",
		"\n\n> PUFCASH1:OTHER:0000000\n",
		"\xc2\xa0\xc3\xa0 bient\xc3\xb4t",
	};
	span decoded;

	for (size_t size = 0; size < 20000; size += size < 10 ? 1 : size) {
		span bytes = arena_span(&test_arena, size);

		memset(bytes.data, size, size);

		char *text = armor_encode(&test_arena, "TEST", bytes);
		char *wrapped = arena_alloc(&test_arena, strlen(text) + 1, 2), *end = wrapped;
		for (size_t i = 0; text[i]; i++) {
			if (i % 8 == 0)
				*end++ = '\n';
			*end++ = text[i];
		}
		for (size_t i = 0; i < 2 * COUNT_OF(closings); i++) {
			char *mail = TEXT("%s%s", i % 2 ? wrapped : text, closings[i / 2]);

			assert_int_equal(armor_decode(&test_arena, "TEST", mail, &decoded), 0);
			assert_true(span_equal(decoded, bytes));
			mail = TEXT("%.*s%s", (int)strlen(text) - 2, text, closings[i / 2]);
			assert_int_equal(armor_decode(&test_arena, "TEST", mail, &decoded), -1);
		}
		assert_int_equal(
			armor_decode(&test_arena, "TEST", TEXT("%sthanks", text), &decoded), -1);
		assert_contains(error_text(), "runs into what follows");
	}
}

static void armor_names_what_it_found_instead(void **state)
{
	const char *text = armor_encode(&test_arena, "PAYMENT", NO_SPAN);
	span bytes;

	assert_int_equal(armor_decode(&test_arena, "REQUEST", text, &bytes), -1);
	assert_contains(error_text(), "this is PAYMENT");
	assert_int_equal(armor_decode(&test_arena, "PAYMENT", TEXT("%s\n%s", text, text), &bytes),
			 -1);
	assert_contains(error_text(), "more than one");
	assert_int_equal(armor_decode(&test_arena, "PAYMENT", "PUFCASH2:PAYMENT:00", &bytes), -1);
	assert_contains(error_text(), "newer format");
}

static const char *name, *peers;
static int64_t count, limit;
static bool quiet;

static int load(const char *contents)
{
	const struct setting settings[] = {
		{ "main", "name", .text = &name, .verbatim = true },
		{ "main", "peer", .text = &peers, .repeats = true },
		{ "main", "count", .number = &count, 1, 9 },
		{ "main", "limit", .cents = &limit },
		{ "main", "quiet", .flag = &quiet },
		{ NULL },
	};

	assert_int_equal(file_write("test.ini", SPAN_TEXT(contents)), 0);
	return config_load(&test_arena, "test.ini", settings);
}

static void settings_as_people_save_them(void **state)
{
	assert_int_equal(
		load("\xef\xbb\xbf; title\r\n\r\n[Main]\r\n  NAME = \"a b\"\r\n  peer: x\r\n\tpeer = y ; why\r\ncount=3\r\nlimit = 1,50\r\nquiet = Yes"),
		0);
	assert_string_equal(name, "a b");
	assert_string_equal(peers, "x y");
	assert_int_equal(count, 3);
	assert_int_equal(limit, 150);
	assert_true(quiet);
	assert_int_equal(load("# title\r[main]\rcount = 4\r"), 0);
	assert_int_equal(count, 4);
}

#define NBSP "\u00a0"

static void settings_copied_from_a_page_and_annotated(void **state)
{
	assert_int_equal(load("[main] # all\n" NBSP "count" NBSP "=" NBSP "5\t# five\n"
			      "peer = a#1" NBSP "# first\n" NBSP
			      "peer = \"b\" #\npeer = \"c # d\"\n"
			      "name = Stall # 4"),
			 0);
	assert_int_equal(count, 5);
	assert_string_equal(peers, "a#1 b c # d");
	assert_string_equal(name, "Stall # 4");
}

static void bad_settings_are_named_by_line(void **state)
{
	const char *const cases[][2] = {
		{ "[main]\r\n\r\nnmae = x", "test.ini:3: there is no setting \"nmae\"" },
		{ "[main]\ncount = 10", "test.ini:2: \"10\" is not a whole number from 1 to 9" },
		{ "[main]\ncount = 1\ncount = 2", "test.ini:3: count is set twice" },
		{ "[main]\nwhat\nnmae = x", "test.ini:2: expected" },
		{ TEXT("[main]\nname = %05000d", 1), "test.ini:2: the line is longer" },
	};

	for (size_t i = 0; i < COUNT_OF(cases); i++) {
		assert_int_equal(load(cases[i][0]), -1);
		assert_contains(error_text(), cases[i][1]);
	}
}

static void hostile_text_is_made_harmless(void **state)
{
	assert_true(text_is_printable("Zoë pays 5 € 🎉"));
	assert_string_equal(text_make_printable(TEXT("a\033[2J\n\xc2\x9b\xff é")), "a?[2J???? é");
	assert_false(text_is_printable("cut short \xe2\x82"));
}

static void addresses_need_a_host_and_a_port(void **state)
{
	static const char *const bad[] = { "",	      "host", "host:", ":1",	 "host:65536",
					   "host:-1", "[::1", "[::1]", "::1:80", "a\nb:1" };
	char **list = address_split_list(&test_arena, "a.example:1, [::1]:2");

	assert_string_equal(list[1], "[::1]:2");
	assert_null(list[2]);
	for (size_t i = 0; i < COUNT_OF(bad); i++)
		assert_int_equal(address_check(bad[i]), -1);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(amounts_as_people_type_them),
		cmocka_unit_test(doubtful_amounts_are_refused_by_cause),
		cmocka_unit_test(armor_survives_pasting_and_catches_every_typo),
		cmocka_unit_test(armor_ends_where_other_words_begin),
		cmocka_unit_test(armor_names_what_it_found_instead),
		cmocka_unit_test(settings_as_people_save_them),
		cmocka_unit_test(settings_copied_from_a_page_and_annotated),
		cmocka_unit_test(bad_settings_are_named_by_line),
		cmocka_unit_test(hostile_text_is_made_harmless),
		cmocka_unit_test(addresses_need_a_host_and_a_port),
	};

	scratch_enter();

	int failures = cmocka_run_group_tests(tests, NULL, NULL);
	scratch_leave();
	return failures;
}
