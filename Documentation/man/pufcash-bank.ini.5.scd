pufcash-bank.ini(5)

; SPDX-License-Identifier: MIT

# NAME

pufcash-bank.ini - settings of the PUF-Cash bank

# DESCRIPTION

bank.ini, in the bank's directory, has _name_ = _value_ lines of up to 198
characters, under [_section_] headings. A line that starts with # or ; is a
comment. So is the rest of a line after a space and ; or, unless the value is a
name or a database, after a # between spaces. Case, indentation and line endings
do not matter, and a heading may repeat. An unknown setting, or one that is set
twice, is an error. Restart the service after a change.

An address is _host_:_port_, with an IPv6 host in brackets.

# [bank]

*listen* = _address_
	Where to listen. The default is 127.0.0.1:7400.

*address* = _address_
	Where devices reach the bank, as written into invitations. Repeat it for
	each bank process; clients try them in order. The default is *listen*.

*database* = _file_ | _url_
	A SQLite file, relative to the directory, or a libpq URL:
	postgresql://_user_:_password_@_host_,_standby_/_name_. The default is
	bank.db. Change it with *pufcash-admin migrate*.

*commit_interval_ms* = _number_
	The least time between commits while the bank is busy, from 0 to 1000.
	An idle bank commits at once. The default is 20.

*cache_mb* = _number_
	The most memory for unspent tokens, at least 16. A million take 6 MB,
	or 17 MB if they came in batches of 2,048 or fewer. A deposit from a
	batch that does not fit reads all of that batch. The default is 704.
	With a thousand clients, the bank needs about 250 MB besides.

# [limits]

*connections* = _number_
	The most clients at once. The default is 10000.

*quota_interval_s* = _number_
	The interval of the TTPs' quotas, up to 31 days. The default is 3600.

# [tangle]

*node* = _address_ _key_
	A tangle node to which the bank posts its signed totals, with the key
	that *pufcash-tangle key* prints there. Repeat it to post to several. By
	default nothing is posted.

*interval_ms* = _number_
	The time between posts, from 20 to 86400000. The default is 10000.

# [metrics]

*listen* = _address_ | *off*
	Where to serve /metrics and /health, without authentication. The default
	is 127.0.0.1 at the service's port plus 2000, or else at a free port.

# EXAMPLE

```
[bank]
listen = 0.0.0.0:7400
address = bank1.example:7400
address = bank2.example:7400
database = postgresql://pufcash:PASSWORD@db1,db2/pufcash?sslmode=require
```

# SEE ALSO

*pufcash-bankd*(8), *pufcash-admin*(8)
