// SPDX-License-Identifier: MIT
#include "sim/report/plot.h"

#include <errno.h>
#include <math.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "sim/print.h"

#define MOST_POINTS 400
/* Characters that fit along the x axis. */
#define LABEL_ROOM 60
/* Up to here, a line shows its points and error bars; beyond, a band. */
#define FEW_POINTS 20

/* Okabe and Ito's colours, which colour-blind readers can tell apart. */
static const char *const colours[] = { "#0072b2", "#d55e00", "#009e73", "#cc79a7",
				       "#e69f00", "#56b4e9", "#000000", "#999999" };

static FILE *scratch_file(void)
{
	FILE *file = tmpfile();

	if (!file)
		fail("cannot make a temporary file: %s", strerror(errno));
	return file;
}

/* Closes @script, and returns gnuplot's output. */
static FILE *run_gnuplot(FILE *script)
{
	char *argv[] = { "gnuplot", "--default-settings", NULL };
	posix_spawn_file_actions_t actions;
	FILE *output = scratch_file();
	int error, status;
	pid_t pid;

	rewind(script);
	posix_spawn_file_actions_init(&actions);
	posix_spawn_file_actions_adddup2(&actions, fileno(script), STDIN_FILENO);
	posix_spawn_file_actions_adddup2(&actions, fileno(output), STDOUT_FILENO);
	error = posix_spawnp(&pid, argv[0], &actions, NULL, argv, environ);
	posix_spawn_file_actions_destroy(&actions);
	if (error)
		fail("cannot run gnuplot (%s); install it, on Debian as gnuplot-nox",
		     strerror(error));
	if (waitpid(pid, &status, 0) < 0 || status != 0)
		fail("gnuplot failed; the report needs version 5.2 or later");

	fclose(script);
	rewind(output);
	return output;
}

void plot_require_gnuplot(void)
{
	fclose(run_gnuplot(scratch_file()));
}

/* In single quotes gnuplot expands nothing, and a quote is doubled. */
static void put_quoted(FILE *script, const char *before, const char *text, const char *after)
{
	fprintf(script, "%s'", before);
	for (; text && *text; text++) {
		if (*text == '\'')
			fputc('\'', script);
		fputc(*text == '\n' ? ' ' : *text, script);
	}
	fprintf(script, "'%s", after);
}

static const char *colour(size_t index)
{
	return colours[index % ARRAY_SIZE(colours)];
}

static double scale_of(const struct table *table, size_t column)
{
	return table->columns[column].unit == UNIT_SHARE ? 100 : 1;
}

/* Each row is x, then the value and its interval's two ends for each column. */
static void put_data(FILE *script, const struct table *table, const struct plot *plot)
{
	size_t rows = table_rows(table), stride = 1 + (rows - 1) / MOST_POINTS;

	fputs("$data << END\n", script);
	for (size_t row = 0; row < rows; row += stride) {
		fprintf(script, "%g",
			plot->kind == PLOT_BARS ?
				row :
				table_cell(table, row, 0)->value * scale_of(table, 0));
		for (size_t i = plot->first; i < plot->first + plot->count; i++) {
			const struct cell *cell = table_cell(table, row, i);
			double value = cell->value * scale_of(table, i);
			double error = cell->ci95 > 0 ? cell->ci95 * scale_of(table, i) : 0;
			bool share = table->columns[i].unit == UNIT_SHARE && value <= 100;

			/* The interval of a few runs can reach values that cannot occur. */
			fprintf(script, " %g %g %g", value,
				fmax(value - error, plot->log_y ? value / 10 : 0),
				fmin(value + error, share ? 100 : INFINITY));
		}
		fputc('\n', script);
	}
	fputs("END\n", script);
}

static void put_axes(FILE *script, const struct table *table, const struct plot *plot)
{
	/* Element ids must differ between the plots of one page. */
	static unsigned int serial;
	bool shares = table->columns[plot->first].unit == UNIT_SHARE;

	fprintf(script,
		"set encoding utf8\n"
		"set terminal svg size 560,400 dynamic noenhanced font 'sans-serif,13' name 'plot%u'\n"
		"set border 3 linecolor '#555555'\n"
		"set tics nomirror out scale 0.5\n"
		"set grid ytics linecolor '#dddddd' linetype 1\n"
		"set key %s\n"
		"set pointintervalbox 0.001\n"
		"set format y '%%.8g%s'\n",
		++serial,
		plot->count > 1 ? "tmargin left horizontal Left reverse samplen 2" : "off",
		shares ? "%%" : "");
	put_quoted(script, "set ylabel ", plot->y_label, "\n");
	if (plot->log_x)
		fputs("set logscale x\nset autoscale xfix\n", script);
	/* A linear axis includes zero, so that small differences look small. */
	fputs(plot->log_y ? "set logscale y\n" : "set yrange [0:1e-9<*]\n", script);
}

static void put_lines(FILE *script, const struct table *table, const struct plot *plot)
{
	bool few = table_rows(table) <= FEW_POINTS;

	put_quoted(script, "set xlabel ", table->columns[0].heading, "\n");
	if (table->columns[0].unit == UNIT_SHARE)
		fputs("set format x '%g%%'\n", script);
	fputs("plot ", script);
	for (unsigned int i = 0, at = 2; i < plot->count; i++, at += 3) {
		if (few)
			fprintf(script,
				"$data using 1:%u:%u:%u with yerrorbars pointtype 7 pointsize 0.5",
				at, at + 1, at + 2);
		else
			fprintf(script,
				"$data using 1:%u:%u with filledcurves fillstyle transparent solid 0.2 noborder",
				at + 1, at + 2);
		/* Earlier lines are wider, so that they show under later ones. */
		fprintf(script,
			" linecolor '%s' notitle, $data using 1:%u with lines linewidth %g dashtype %zu linecolor '%s'",
			colour(i), at, fmax(4 - 0.6 * i, 1.5), 1 + i / ARRAY_SIZE(colours),
			colour(i));
		put_quoted(script, " title ", table->columns[plot->first + i].heading, ", ");
	}
	fputc('\n', script);
}

static void put_bars(FILE *script, const struct table *table, const struct plot *plot)
{
	size_t rows = table_rows(table), longest = 0;
	double width = 0.7 / plot->count;

	fputs("set xtics (", script);
	for (size_t row = 0; row < rows; row++) {
		char buffer[CELL_TEXT_SIZE];
		const char *label =
			cell_text(table_cell(table, row, 0), table->columns[0].unit, buffer);

		put_quoted(script, row ? ", " : "", label, "");
		fprintf(script, " %zu", row);
		longest = strlen(label) > longest ? strlen(label) : longest;
	}
	fputs(")\n", script);
	if (longest * rows > LABEL_ROOM)
		fputs("set xtics rotate by 35 right\n", script);
	else
		put_quoted(script, "set xlabel ", table->columns[0].heading, "\n");

	fprintf(script, "set xrange [-0.6:%g]\nset boxwidth %g\nplot ", rows - 0.4, width);
	for (unsigned int i = 0, at = 2; i < plot->count; i++, at += 3) {
		double shift = width * (i - (plot->count - 1) / 2.0);

		fprintf(script,
			"$data using ($1 + %g):%u with boxes fillstyle solid noborder linecolor '%s'",
			shift, at, colour(i));
		put_quoted(script, " title ", table->columns[plot->first + i].heading, ", ");
		fprintf(script,
			"$data using ($1 + %g):($%u > $%u ? $%u : NaN):%u:%u with yerrorbars pointtype 0 linecolor '#000000' notitle, ",
			shift, at + 2, at + 1, at, at + 1, at + 2);
	}
	fputc('\n', script);
}

void plot_write(FILE *page, const struct table *table, const struct plot *plot)
{
	FILE *script = scratch_file(), *svg;
	struct plot drawn = *plot;
	bool inside = false;
	char *line = NULL;
	size_t size = 0;

	if (!drawn.first)
		drawn.first = 1;
	if (!drawn.count)
		drawn.count = table->column_count - drawn.first;

	put_axes(script, table, &drawn);
	put_data(script, table, &drawn);
	(drawn.kind == PLOT_BARS ? put_bars : put_lines)(script, table, &drawn);

	/* HTML has no place for the XML declaration. */
	svg = run_gnuplot(script);
	while (getline(&line, &size, svg) > 0) {
		inside |= strncmp(line, "<svg", 4) == 0;
		if (inside)
			fputs(line, page);
	}
	free(line);
	fclose(svg);
}
