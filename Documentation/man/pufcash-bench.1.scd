pufcash-bench(1)

; SPDX-License-Identifier: MIT

# NAME

pufcash-bench - measure whole PUF-Cash payments

# SYNOPSIS

*pufcash-bench* [_option_...]

# DESCRIPTION

*pufcash-bench* starts a test network of its own with a bank and six TTPs, enrols
many wallets, and has each pay the next for as long as a scenario lasts. A
payment is the whole cycle: withdraw, blind through three TTPs, deliver to the
payee, deposit. The services keep their default settings, TLS and durable
commits. Only the TTPs' quotas are raised.

The run ends with an audit. If it does not balance, or any payment fails, no
figure is printed.

The generator keeps no wallet on disk, withdraws the exact price, and stays
logged in to the bank and the TTPs. Byte counts leave out TCP/IP headers.

# SCENARIOS

*standard*
	Payments of $10, over a standing connection to the payee.

*new_payee*
	The same, with a new TLS connection to the payee for each payment.

*paper_load*
	Amounts drawn evenly from 100 to 20,000 tokens.

*full_bank*
	As *standard*, once the tokens of *--unspent* are in the bank.

*old_tokens*
	As *full_bank*, but each payment spends a random $10 of those tokens and
	leaves its new ones in their place.

# OPTIONS

*--seconds* _n_
	How long each scenario runs. The default is 10.

*--wallets* _n_
	How many are enrolled. The default is 1000.

*--at-once* _n_
	How many of them are paying at any moment. The default is 640.

*--generators* _n_
	The processes that play the wallets. The default is 2.

*--unspent* _n_
	Blind this many tokens, $10 at a time, and add the last two scenarios.
	A million take about 25 MB of disk.

*--only* _scenario_
	Run just that one.

*--directory* _dir_
	Where the network's directory is made. The default is /var/tmp. On a
	tmpfs, commits cost nothing and the figures are too good.

*--database* _url_
	An empty PostgreSQL database for the bank. That server's CPU time and
	memory are not counted.

*--keep*
	Keep the stopped network's directory, and say where it is.

*--json*
	Print JSON.

# JSON

The keys of *standard* are below. Those of another scenario begin with its name,
as in *paper_load_payments_per_s*.

*payments*, *payments_per_s*, *tokens_per_s*
	From the first request to the last answer.

*p50_ms*, *p99_ms*
	From the start of a withdrawal to the payee's acknowledgement.

*server_cpu_ms*, *bank_cpu_ms*, *ttp_cpu_ms*, *generator_cpu_ms*
	User and kernel time for each payment. The first is the sum of the next
	two.

*bdhke_ms*, *rsa_ms*
	What a mint of that design spends on cryptography alone for the same
	amounts.

*bytes_per_payment*
	On every connection, both ways, with TLS.

*bank_peak_mb*, *ttp_peak_mb*
	Peak resident memory since the start, of the bank and of the largest TTP.

# EXIT STATUS

0 if the audit balanced, 1 if anything failed, 2 for wrong usage.

# SEE ALSO

*pufcash-devnet*(1), *pufcash-sim*(1)
