/* SPDX-License-Identifier: MIT */
#ifndef COMMON_CONFIG_H
#define COMMON_CONFIG_H

#include "common/memory.h"

/* One line of an INI file. Exactly one target is set, and holds the default. */
struct setting {
	const char *section, *name;
	const char **text;
	bool *flag;
	int64_t *cents; /* an amount of money, or 0 */
	int64_t *number;
	int64_t least, most; /* of a number */
	bool repeats; /* text that may be given again; the values are joined by spaces */
	bool verbatim; /* a name, in which " # " and a no-break space may be meant */
};

/* @settings ends with an empty entry. Unknown, repeated and invalid lines are errors. */
int config_load(struct arena *arena, const char *path, const struct setting *settings);

#endif
