// SPDX-License-Identifier: MIT
#include "sim/print.h"

#include <json.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define NOTE_WIDTH 100
#define JSON_FORMAT_VERSION 1
/* Text leaves out an interval that is less than this part of its value. */
#define NEGLIGIBLE_INTERVAL 1e-4

/* Enough to show @digits significant digits. */
static int decimals_for(double value, int digits)
{
	int decimals = 0;

	while (value != 0 && decimals < 6 &&
	       fabs(value) * pow(10, decimals) < 0.9995 * pow(10, digits - 1))
		decimals++;
	return decimals;
}

const char *cell_text(const struct cell *cell, enum unit unit, char buffer[CELL_TEXT_SIZE])
{
	double scale = unit == UNIT_SHARE ? 100 : 1, value = cell->value * scale;
	const char *suffix = unit == UNIT_SHARE ? "%" : "";
	double interval = cell->ci95 * scale;
	int decimals;

	if (cell->text)
		return cell->text;
	if (!isfinite(value))
		return "-";

	decimals = decimals_for(value, 3);
	if (interval > NEGLIGIBLE_INTERVAL * fabs(value)) {
		/* The interval shows one digit or two. */
		decimals =
			fmax(fmin(decimals, decimals_for(interval, 2)), decimals_for(interval, 1));
		snprintf(buffer, CELL_TEXT_SIZE, "%.*f%s ± %.*f", decimals, value, suffix, decimals,
			 interval);
	} else {
		snprintf(buffer, CELL_TEXT_SIZE, "%.*f%s", value == floor(value) ? 0 : decimals,
			 value, suffix);
	}
	return buffer;
}

/* Our UTF-8 holds only characters that are one column wide. */
static int text_width(const char *text)
{
	int width = 0;

	for (; *text; text++)
		width += (*text & 0xc0) != 0x80;
	return width;
}

/* Row 0 is the headings. */
static const char *grid_text(const struct table *table, size_t row, size_t column, char *buffer)
{
	if (row == 0)
		return table->columns[column].heading;
	return cell_text(table_cell(table, row - 1, column), table->columns[column].unit, buffer);
}

static void print_table(const struct table *table)
{
	int *widths = allocate(table->column_count, sizeof(*widths));
	size_t rows = table_rows(table);
	char buffer[CELL_TEXT_SIZE];

	for (size_t row = 0; row <= rows; row++)
		for (size_t i = 0; i < table->column_count; i++)
			widths[i] = fmax(widths[i], text_width(grid_text(table, row, i, buffer)));

	printf("%s\n", table->title);
	for (size_t row = 0; row <= rows; row++) {
		for (size_t i = 0; i < table->column_count; i++) {
			const char *text = grid_text(table, row, i, buffer);
			int padding = widths[i] - text_width(text);

			printf("  %*s%s%*s", i ? padding : 0, "", text, i ? 0 : padding, "");
		}
		putchar('\n');
	}
	free(widths);
}

static void print_figures(const struct table *figures)
{
	char buffer[CELL_TEXT_SIZE];
	int width = 0;

	for (size_t i = 0; i < figures->column_count; i++)
		width = fmax(width, text_width(figures->columns[i].heading));
	for (size_t i = 0; i < figures->column_count; i++) {
		const char *label = figures->columns[i].heading;

		printf("%s%*s  %s\n", label, width - text_width(label), "",
		       grid_text(figures, 1, i, buffer));
	}
}

static void print_note(const struct note *note)
{
	const char *text = note->text;

	while (!note->verbatim && strlen(text) > NOTE_WIDTH) {
		const char *space = memrchr(text, ' ', NOTE_WIDTH + 1);

		if (!space)
			break;
		printf("%.*s\n", (int)(space - text), text);
		text = space + 1;
	}
	printf("%s%s", text, *text && text[strlen(text) - 1] == '\n' ? "" : "\n");
}

void print_text(const struct results *results)
{
	bool started = results->figures.column_count > 0;

	print_figures(&results->figures);
	for (const struct table *table = results->tables; table; table = table->next) {
		if (table->series)
			continue;
		fputs(started ? "\n" : "", stdout);
		print_table(table);
		started = true;
	}
	for (const struct note *note = results->notes; note; note = note->next) {
		fputs(started ? "\n" : "", stdout);
		print_note(note);
		started = true;
	}
}

static struct json_object *json_number(double value)
{
	char text[32];

	snprintf(text, sizeof(text), "%.10g", value);
	return isfinite(value) ? json_object_new_double_s(value, text) : NULL;
}

static void add_json_row(struct json_object *object, const struct table *table, size_t row)
{
	for (size_t i = 0; i < table->column_count; i++) {
		const struct cell *cell = table_cell(table, row, i);
		const char *key = table->columns[i].key;
		char interval_key[128];

		json_object_object_add(object, key,
				       cell->text ? json_object_new_string(cell->text) :
						    json_number(cell->value));
		if (isnan(cell->ci95))
			continue;
		snprintf(interval_key, sizeof(interval_key), "%s_ci95", key);
		json_object_object_add(object, interval_key, json_number(cell->ci95));
	}
}

void print_json(const struct results *results)
{
	struct json_object *root = json_object_new_object();

	json_object_object_add(root, "format", json_object_new_int(JSON_FORMAT_VERSION));
	add_json_row(root, &results->figures, 0);
	for (const struct table *table = results->tables; table; table = table->next) {
		struct json_object *rows;

		if (table->series)
			continue;
		rows = json_object_new_array();
		for (size_t row = 0; row < table_rows(table); row++) {
			struct json_object *object = json_object_new_object();

			add_json_row(object, table, row);
			json_object_array_add(rows, object);
		}
		json_object_object_add(root, table->key, rows);
	}
	puts(json_object_to_json_string_ext(root, JSON_C_TO_STRING_PRETTY |
							  JSON_C_TO_STRING_SPACED |
							  JSON_C_TO_STRING_NOSLASHESCAPE));
	json_object_put(root);
}

static const struct table *find_table(const struct results *results, const char *key)
{
	char known[1024] = "";
	size_t used = 0;

	for (const struct table *table = results->tables; table; table = table->next) {
		if (key ? strcmp(key, table->key) == 0 : table->series)
			return table;
		if (used < sizeof(known))
			used += snprintf(known + used, sizeof(known) - used, " %s", table->key);
	}
	if (key)
		fail_usage("there is no table '%s'; these flags give:%s", key, known);
	return results->tables ? results->tables : &results->figures;
}

static void print_csv_number(double value)
{
	if (isfinite(value))
		printf("%.10g", value);
}

static void print_csv_text(const char *text)
{
	putchar('"');
	for (; *text; text++) {
		if (*text == '"')
			putchar('"');
		putchar(*text);
	}
	putchar('"');
}

void print_csv(const struct results *results, const char *key)
{
	const struct table *table = find_table(results, key);
	size_t columns = table->column_count;
	bool *has_interval = allocate(columns, sizeof(*has_interval));

	for (size_t i = 0; i < columns; i++) {
		for (size_t row = 0; row < table_rows(table); row++)
			has_interval[i] |= !isnan(table_cell(table, row, i)->ci95);
		fputs(table->columns[i].key, stdout);
		if (has_interval[i])
			printf(",%s_ci95", table->columns[i].key);
		putchar(i + 1 < columns ? ',' : '\n');
	}
	for (size_t row = 0; row < table_rows(table); row++) {
		for (size_t i = 0; i < columns; i++) {
			const struct cell *cell = table_cell(table, row, i);

			if (cell->text)
				print_csv_text(cell->text);
			else
				print_csv_number(cell->value);
			if (has_interval[i]) {
				putchar(',');
				print_csv_number(cell->ci95);
			}
			putchar(i + 1 < columns ? ',' : '\n');
		}
	}
	free(has_interval);
}
