pufcash-ttp.ini(5)

; SPDX-License-Identifier: MIT

# NAME

pufcash-ttp.ini - settings of a PUF-Cash trusted third party

# DESCRIPTION

ttp.ini is in the TTP's directory, and has the syntax of *pufcash-bank.ini*(5).
Restart the service after a change.

# [ttp]

*device* = _spec_
	The PUF that the TTP was enrolled with: a device node, or for a test
	bank *emu:*_seed_. The default is /dev/helppuf.

*listen* = _address_
	Where to listen. The default is the address in the invitation, where
	wallets look for the TTP; *pufcash-admin ttp move* changes where they look.

*bank* = _address_
	Where the bank is. Repeat it for each bank process. The default is the
	invitation's list.

# [batch]

A user hides among the others in her batch, so lower values trade privacy for
speed.

*users* = _number_
	Close a batch once it holds this many users, up to 8192. The default is
	128.

*wait_ms* = _number_
	Otherwise, close it this long after a request arrives, up to 2000. A
	wallet that is in no hurry may ask for longer. The default is 250.

# [limits]

*connections* = _number_
	The most wallets at once. The default is 2000.

# [tangle]

*node* = _address_ _key_, *interval_ms* = _number_
	As in *pufcash-bank.ini*(5). A TTP posts its latest batch header.

# [metrics]

*listen* = _address_ | *off*
	As in *pufcash-bank.ini*(5).

# SEE ALSO

*pufcash-ttpd*(8)
