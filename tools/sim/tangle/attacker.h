/* SPDX-License-Identifier: MIT */
/*
 * An attacker in a simulated tangle. It spends twice: a payment, and a rival to it. It sees
 * every transaction at once, and its own reach each other without delay.
 */
#ifndef SIM_TANGLE_ATTACKER_H
#define SIM_TANGLE_ATTACKER_H

#include "sim/tangle/players.h"

enum attack_kind {
	ATTACK_PARASITE,
	ATTACK_SPLITTING,
	ATTACK_LAZY,
	ATTACK_SPAM,
	ATTACK_KINDS
};

/* Honest transactions alone fill this many delays first. */
#define ATTACK_START 30.0

struct attack {
	enum attack_kind kind;
	/* Of all transactions, while it lasts. */
	double share;
	/* How long a parasite chain or a burst of spam is withheld. */
	double secrecy;
	/* The share of honest issuers that get the rival first, if it comes within h. */
	double misled;
	/* Honest ones, in the whole run. */
	unsigned int transactions;
};

struct attack_outcome {
	/*
	 * The share of honest transactions, once the rival is out, that approve it directly or not.
	 * A splitting attacker owns both branches; the one that counts is the lighter at the end.
	 */
	double branch_approval;
	/* The share of their parents that are the attacker's. */
	double attacker_parents;
	/* The rival ended heavier; for splitting, the lighter branch still had half the other's
	 * weight. */
	bool succeeded;
	/* Members of M, and the honest ones among them. */
	double suspects, honest_suspects;
};

struct attack_outcome attack_run(const struct attack *attack, const struct player *player,
				 uint64_t seed, uint64_t run);

#endif
