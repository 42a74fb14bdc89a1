// SPDX-License-Identifier: MIT
#include "common/config.h"

#include <ctype.h>
#include <ini.h>
#include <strings.h>

#include "common/amount.h"
#include "common/error.h"
#include "common/file.h"
#include "common/log.h"
#include "common/text.h"

#define MAX_FILE_SIZE (256 << 10)
#define MAX_SETTINGS 128
/* What a web page has for a space. */
#define NO_BREAK_SPACE "\xc2\xa0"

struct parser {
	struct arena *arena;
	const struct setting *settings;
	const char *rest; /* of the file */
	int line, failed_line;
	bool seen[MAX_SETTINGS];
};

static int parse_flag(const char *value, bool *flag)
{
	static const char *const words[] = { "no", "yes", "false", "true", "off", "on", "0", "1" };

	for (size_t i = 0; i < COUNT_OF(words); i++) {
		if (!strcasecmp(value, words[i])) {
			*flag = i % 2;
			return 0;
		}
	}
	return fail("\"%.40s\" is neither yes nor no", value);
}

static void fold_spaces(char *text, size_t length)
{
	for (char *at = text; (at = memmem(at, text + length - at, NO_BREAK_SPACE, 2));)
		memset(at, ' ', 2);
}

static bool is_quoted(const char *value)
{
	size_t length = strlen(value);

	return length >= 2 && value[0] == '"' && value[length - 1] == '"';
}

/* Drops a comment that starts with "# ", and no-break spaces. inih knows only ";". */
static const char *tidy(struct arena *arena, const char *value)
{
	char *start = arena_text(arena, " %s ", value), *end = start + 1;

	fold_spaces(start, strlen(start));
	while (*end && !(*end == '#' && isblank((uint8_t)end[-1]) && isblank((uint8_t)end[1])))
		end++;
	while (end > start && isblank((uint8_t)end[-1]))
		end--;
	*end = '\0';
	return start + strspn(start, " \t");
}

static const char *unwrap(struct arena *arena, const struct setting *setting, const char *value)
{
	const char *tidied = is_quoted(value) ? value : tidy(arena, value);

	if (!setting->verbatim)
		value = tidied;
	else if (strcmp(value, tidied))
		log_warning(
			"the value of %s includes a # or a no-break space; start a comment with ; or put the value in quotes",
			setting->name);
	return is_quoted(value) ? arena_text(arena, "%.*s", (int)strlen(value) - 2, value + 1) :
				  value;
}

static int assign(struct arena *arena, const struct setting *setting, const char *value, bool again)
{
	value = unwrap(arena, setting, value);
	if (again && !setting->repeats)
		return fail("%s is set twice", setting->name);
	if (setting->flag)
		return parse_flag(value, setting->flag);
	if (setting->number)
		return text_parse_number(value, setting->least, setting->most, setting->number);
	if (setting->cents) {
		*setting->cents = 0;
		return !strcmp(value, "0") ? 0 : amount_parse(value, setting->cents);
	}
	*setting->text = again ? arena_text(arena, "%s %s", *setting->text, value) :
				 arena_text(arena, "%s", value);
	return 0;
}

static int apply(struct parser *parser, const char *section, const char *name, const char *value)
{
	for (size_t i = 0; i < MAX_SETTINGS && parser->settings[i].name; i++) {
		const struct setting *setting = &parser->settings[i];
		bool again = parser->seen[i];

		if (strcasecmp(section, setting->section) || strcasecmp(name, setting->name))
			continue;
		parser->seen[i] = true;
		return assign(parser->arena, setting, value, again);
	}
	return fail("there is no setting \"%.40s\" in [%.40s]", name, section);
}

static int on_setting(void *context, const char *section, const char *name, const char *value)
{
	struct parser *parser = context;

	if (!parser->failed_line && apply(parser, section, name, value))
		parser->failed_line = parser->line;
	return !parser->failed_line;
}

/* Left to itself, inih cuts long lines short and takes an indented one as a continuation. */
static char *next_line(char *line, int capacity, void *context)
{
	struct parser *parser = context;
	const char *start = parser->rest + strspn(parser->rest, " \t");
	size_t length = strcspn(start, "\r\n");

	if (!*start || parser->failed_line)
		return NULL;
	parser->line++;
	parser->rest = start + length + (strncmp(start + length, "\r\n", 2) ? !!start[length] : 2);
	if (*start == '#' || *start == ';')
		length = 0;
	if (length + 2 > (size_t)capacity) {
		error_set("the line is longer than %d characters", capacity - 2);
		parser->failed_line = parser->line;
		return NULL;
	}
	memcpy(line, start, length);
	line[length] = '\0';
	fold_spaces(line, strcspn(line, "=:"));
	memmove(line, line + strspn(line, " \t"), length + 1 - strspn(line, " \t"));
	return line;
}

int config_load(struct arena *arena, const char *path, const struct setting *settings)
{
	struct parser parser = { .arena = arena, .settings = settings };

	parser.rest = file_read_text(arena, path, MAX_FILE_SIZE);
	if (!parser.rest)
		return -1;

	int line = ini_parse_stream(next_line, &parser, on_setting, &parser);
	if (line && line != parser.failed_line)
		return fail("%s:%d: expected [section] or name = value", path, line);
	return parser.failed_line ? fail("%s:%d: %s", path, parser.failed_line, error_text()) : 0;
}
