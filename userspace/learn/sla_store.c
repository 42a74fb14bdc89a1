// SPDX-License-Identifier: MIT
/* "PSLA", a version byte and a count byte, then nine little-endian words for each TTP. */
#include <endian.h>
#include <string.h>

#include "learn/sla.h"

#define HEADER "PSLA\1"
#define COUNT_AT (sizeof(HEADER) - 1)
#define RECORDS_AT (COUNT_AT + 1)
#define REALS 7
#define LARGEST_REAL 1e16f

enum {
	HEARD = 1,
	FAVOURITE = 2,
	FAILING = 4,
	SERVED = 8
};

struct record {
	uint32_t id, reals[REALS];
	uint8_t age, recheck_in, backoff, flags;
};

_Static_assert(RECORDS_AT + SLA_MAX_TTPS * sizeof(struct record) == SLA_MAX_SAVED, "no padding");

static const size_t real_offsets[REALS] = {
	offsetof(struct sla_ttp, probability), offsetof(struct sla_ttp, weight),
	offsetof(struct sla_ttp, rtt),	       offsetof(struct sla_ttp, overrun),
	offsetof(struct sla_ttp, credibility), offsetof(struct sla_ttp, share),
	offsetof(struct sla_ttp, speed),
};

static struct record encode(const struct sla_ttp *ttp)
{
	struct record record = {
		.id = htole32(ttp->id),
		.age = ttp->age,
		.recheck_in = ttp->recheck_in,
		.backoff = ttp->backoff,
		.flags = ttp->heard * HEARD | ttp->favourite * FAVOURITE | ttp->failing * FAILING |
			 ttp->served * SERVED,
	};

	for (int i = 0; i < REALS; i++) {
		memcpy(&record.reals[i], (const char *)ttp + real_offsets[i], sizeof(float));
		record.reals[i] = htole32(record.reals[i]);
	}
	return record;
}

static bool decode(const struct record *record, struct sla_ttp *ttp)
{
	*ttp = (struct sla_ttp){
		.id = le32toh(record->id),
		.age = record->age,
		.recheck_in = record->recheck_in,
		.backoff = record->backoff,
		.heard = record->flags & HEARD,
		.favourite = record->flags & FAVOURITE,
		.failing = record->flags & FAILING,
		.served = record->flags & SERVED,
	};

	for (int i = 0; i < REALS; i++) {
		uint32_t word = le32toh(record->reals[i]);
		float real;

		memcpy(&real, &word, sizeof(real));
		if (!(real >= 0 && real <= LARGEST_REAL))
			return false;
		memcpy((char *)ttp + real_offsets[i], &real, sizeof(real));
	}
	return ttp->probability <= 1 && ttp->credibility <= 1 && ttp->weight > 0 &&
	       (!ttp->failing || (ttp->backoff && !ttp->favourite));
}

size_t sla_save(const struct sla *sla, uint8_t bytes[SLA_MAX_SAVED])
{
	memcpy(bytes, HEADER, COUNT_AT);
	bytes[COUNT_AT] = sla->count;
	for (unsigned int i = 0; i < sla->count; i++) {
		struct record record = encode(&sla->ttp[i]);

		memcpy(bytes + RECORDS_AT + i * sizeof(record), &record, sizeof(record));
	}
	return RECORDS_AT + sla->count * sizeof(struct record);
}

bool sla_load(struct sla *sla, const uint8_t *bytes, size_t length)
{
	struct sla loaded = { .config = sla->config };
	struct record record;

	if (length < RECORDS_AT || length > SLA_MAX_SAVED || memcmp(bytes, HEADER, COUNT_AT) != 0 ||
	    length != RECORDS_AT + bytes[COUNT_AT] * sizeof(record))
		return false;

	for (; loaded.count < bytes[COUNT_AT]; loaded.count++) {
		struct sla_ttp *ttp = &loaded.ttp[loaded.count];

		memcpy(&record, bytes + RECORDS_AT + loaded.count * sizeof(record), sizeof(record));
		if (!decode(&record, ttp) || sla_find(&loaded, ttp->id))
			return false;
	}
	*sla = loaded;
	return true;
}
