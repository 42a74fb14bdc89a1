pufcash-sim(1)

; SPDX-License-Identifier: MIT

# NAME

pufcash-sim - rerun the PUF-Cash and Biased TS papers

# SYNOPSIS

*pufcash-sim* _command_ [_flag_...]

# DESCRIPTION

*pufcash-sim* runs each paper's algorithms as published (*paper*) beside the
code that the PUF-Cash services run (*default*), and the papers' baselines.
Every parameter is a flag. *pufcash-sim* _command_ *--help* lists them all, with
their defaults.

A figure after ± is half of a 95% confidence interval over *--runs* independent
runs.

# COMMANDS

*sla* [*--variant* _name_] [*--equal*] [*--slowdown* _factor_]
	Users learn which TTPs to use, and in what fractions. Without
	*--variant*, all are compared. *--equal* gives every TTP one capability.
	*--slowdown* slows one TTP and restores it. JSON has *iterations*,
	*converged*, *reward_vs_random* and *reward_vs_best* for the choice of
	TTPs, and keys that start with *fraction\_* for the fractions.

*privacy* [*--policy* *exact*|*empty*|*default*] [*--rate* _payments_]
	A curious bank links deposits to withdrawals. JSON has *named*, the share
	of payers that it names.

*tangle* [*--policy* _name_] [*--lambda* _rate_] [*--transactions* _n_]
	Builds tangles with each tip-selection policy, or with one. JSON then has
	*left_behind*, *mean_tips* and *non_walk_share*. *--policy-file* loads a
	tree from *train*.

*train* [*--policy* *default*|*paper*] [*-o* _file_]
	Grows a tip-selection tree and prints it as rules.

*attack* [*--attack* *parasite*|*splitting*|*lazy*|*spam*] [*--share* _fraction_]
	Attacks tip selection with a share of all transactions. *--secrecy* sets
	how many delays a parasite chain or a burst of spam is withheld. *--misled*
	is the share of issuers that get the second spend first, when the two are
	less than a delay apart: by default half for *splitting*, and otherwise none.

*regret* [*--means* _list_] [*--budget* _sum_]
	Compares Biased TS with Gaussian TS, UCB1, ε-greedy and Beta TS, while an
	attacker adds to the rewards of the worse arms.

*report* [*-o* _file_] [*--only* _command_] [*--runs* _n_]
	Runs the other commands and writes one self-contained HTML page, by
	default _pufcash-report.html_. It needs *gnuplot*(1).

# OPTIONS

*--seed* _n_
	The same seed gives the same results, apart from measured times. The
	default is 1.

*--json*
	Print JSON. Shares are fractions, and the interval of _key_ is
	_key_\_ci95.

*--csv*
	Print per-iteration data as CSV.

*--table* _name_
	Print the named table or series as CSV.

*--quiet*
	Show no progress. Otherwise it appears on standard error after two
	seconds.

*--help*, *--version*
	Print the usage or the version.

# EXIT STATUS

0 when done, 1 on failure, 2 for wrong usage.

# EXAMPLES

```
pufcash-sim sla --variant default --ttps 12 --subset 4 --json
pufcash-sim privacy --rate 100 --batch-wait 1
pufcash-sim tangle --policy default --lambda 50 --runs 20
pufcash-sim report -o report.html
```

# SEE ALSO

*pufcash*(1), *pufcash-tangle*(1), and _simulator.md_, _learning.md_ and
_tip-selection.md_ in the manual.
