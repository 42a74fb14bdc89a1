// SPDX-License-Identifier: MIT
#include "fuzz/local_sockets.h"

#include <event2/listener.h>
#include <fcntl.h>
#include <sys/syscall.h>
#include <sys/un.h>
#include <unistd.h>

#include "fuzz/fuzz.h"

#define STREAM (SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC)

static struct sockaddr_un listening;
static socklen_t listening_size;
static span prepared;
static bool is_prepared;
static int far_end;

void local_sockets_prepare(span answer)
{
	prepared = answer;
	is_prepared = true;
}

int connect(int fd, __CONST_SOCKADDR_ARG addr, socklen_t len)
{
	int ends[2];

	fuzz_require(!socketpair(AF_UNIX, STREAM, 0, ends) && dup3(ends[0], fd, O_CLOEXEC) == fd);
	close(ends[0]);
	far_end = ends[1];
	if (is_prepared)
		fuzz_require(write(far_end, prepared.data, prepared.len) == (ssize_t)prepared.len &&
			     !shutdown(far_end, SHUT_WR));
	is_prepared = false;
	return 0;
}

int local_sockets_answer(void)
{
	return far_end;
}

struct evconnlistener *evconnlistener_new_bind(struct event_base *base, evconnlistener_cb cb,
					       void *ptr, unsigned int flags, int backlog,
					       const struct sockaddr *sa, int socklen)
{
	int fd = socket(AF_UNIX, STREAM, 0);

	/* Given the family alone, the kernel picks an unused name. */
	listening.sun_family = AF_UNIX;
	listening_size = sizeof(listening);
	fuzz_require(!bind(fd, (struct sockaddr *)&listening, sizeof(listening.sun_family)) &&
		     !getsockname(fd, (struct sockaddr *)&listening, &listening_size));
	return evconnlistener_new(base, cb, ptr, flags, backlog, fd);
}

int local_sockets_call(void)
{
	int fd = socket(AF_UNIX, STREAM, 0);

	fuzz_require(!syscall(SYS_connect, fd, &listening, listening_size));
	return fd;
}
