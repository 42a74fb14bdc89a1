// SPDX-License-Identifier: MIT
/* A wallet's saved automata are refused, or they choose, learn, and can be saved and read again. */
#include "learn/sla.h"

#include <math.h>

#include "fuzz/fuzz.h"

#define CONVERSIONS 8

static void convert(struct sla *sla, struct rng *rng)
{
	struct sla_pick picks[SLA_MAX_TTPS];
	unsigned int count = sla_choose(sla, NULL, 0, rng, picks);
	double total = 0;

	fuzz_require(!count == !sla->count);
	for (unsigned int i = 0; i < count; i++) {
		fuzz_require(picks[i].fraction > 0 && sla_find(sla, picks[i].id));
		total += picks[i].fraction;
		if (rng_below(rng, 4))
			sla_observe(
				sla, picks[i].id,
				&(struct sla_observation){ 0.01, 1e6, 10, 1e4, 300, 0.3, 0.25 });
		else
			sla_failed(sla, picks[i].id);
	}
	fuzz_require(!count || fabs(total - 1) < 1e-3);
}

static span play(struct sla *sla, uint8_t *saved)
{
	struct rng rng;

	rng_seed(&rng, 1, 0);
	for (int i = 0; i < CONVERSIONS; i++)
		convert(sla, &rng);
	return SPAN_AT(saved, sla_save(sla, saved));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	uint8_t room[SLA_MAX_SAVED];
	struct sla sla;

	sla_init(&sla, &sla_default_config);
	if (!sla_load(&sla, data, size))
		return 0;

	span saved = play(&sla, room);
	fuzz_require(sla_load(&sla, saved.data, saved.len));
	return 0;
}

void fuzz_make_seeds(void)
{
	static const uint32_t ids[] = { 1, 2, 3, 4, 5, 6, 7, 8, 9 };
	uint8_t room[SLA_MAX_SAVED];
	struct sla sla;

	for (size_t count = 1; count <= COUNT_OF(ids); count++) {
		sla_init(&sla, &sla_default_config);
		sla_set_ttps(&sla, ids, count);
		fuzz_seed(play(&sla, room));
	}
}
